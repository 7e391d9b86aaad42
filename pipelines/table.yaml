# A table of measurements: start here. It compares four methods that suit different tables.
#
#   microtome run table TABLE.csv --set data.group=COLUMN
pipeline:
  - compare:
      linear: {svm: {weights: balanced, cost: {tune: [0.01, 0.1, 1]}}}
      rbf: {svm: {kernel: rbf, weights: balanced, cost: {tune: [1, 10, 100]}}}
      forest: forest
      # For a few telling columns among many.
      selected: [forest-importance, svm: {kernel: rbf}]
