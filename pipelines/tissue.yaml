# Tissue stained with haematoxylin and eosin, as tiles, fields or whole slides: start here.
#
#   microtome run tissue IMAGES --set data.group=...
#
# Name each image's patient as its group, or the score will be far too high.
pipeline:
  - concat:
      # Structure, which staining hardly changes.
      - &structure
        - dsift: {bins: [2, 4, 6], step: 3, root: true, align: true}
        - pca: {dims: 64}
        - fisher: {modes: 32}
      # The same for the nuclei alone.
      - - stain: {output: haematoxylin, vectors: fixed}
        - *structure
      # Colour, with training copies that are stained a little differently.
      - - augment: {copies: 3, turn: false, gamma: 0.25, colour: 0.1}
        - patches: {size: 5, step: 3, colour: true, align: true}
        - pca: {dims: 32}
        - fisher: {modes: 32}
  - svm: {weights: balanced, cost: 0.3}
