# DDR's h, p and q chosen by 10-fold cross-validation inside each training part, as the
# Fisher-vector paper chose them.
#
#   microtome run fisher-paper/tuned IMAGES --out results
pipeline:
  - compare: [dsift, dbn]
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - ddr:
      dims: {tune: [auto, 16, 8]}
      percentile: {tune: [80, 60, 40]}
      neighbours: {tune: [[3, 5], [3], [5]]}
  - svm: {kernel: linear, cost: 10}
evaluate:
  folds: 4
  validation: 10
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
