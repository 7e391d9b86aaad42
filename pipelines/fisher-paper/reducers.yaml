# Figure 3 of the Fisher-vector paper: ways to reduce Fisher vectors.
#
#   microtome run fisher-paper/reducers IMAGES --out results
pipeline:
  - compare: [dsift, dbn]
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - compare: [none, pca, lda, gda, ddr]
  - svm: {kernel: linear, cost: 10}
evaluate:
  folds: 4
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
