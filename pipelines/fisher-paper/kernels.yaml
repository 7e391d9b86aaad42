# The Fisher-vector paper finds a linear SVM better than other kernels after DDR.
#
#   microtome run fisher-paper/kernels IMAGES --out results
pipeline:
  - compare: [dsift, dbn]
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - ddr
  - svm: {kernel: {compare: [linear, polynomial, rbf]}, cost: 10}
evaluate:
  folds: 4
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
