# Python programs against built-in nodes. They need NumPy and Pillow.
#
#   microtome run pipeline.yaml IMAGES
pipeline:
  - compare:
      built-in: [intensity, anova: {keep: 4}]
      vector:
        - command: {program: [python3, embed.py]}
      descriptors:
        - command: {program: [python3, patches.py], gives: descriptors}
        - bow: {words: 16}
      scores:
        - intensity
        - command: {program: [python3, rank.py], gives: scores, keep: 4}
  - svm
