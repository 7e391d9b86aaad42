# Table 1 of the Fisher-vector paper: two local descriptors, each with three encodings.
#
#   microtome run fisher-paper/encodings IMAGES --out results
pipeline:
  - compare: [dsift, dbn]
  - pca: {dims: 64}
  - compare:
      bow: [bow]
      fisher: [fisher: {modes: 64}]
      fisher + ddr: [fisher: {modes: 64}, ddr]
  - svm: {kernel: linear, cost: 10}
evaluate:
  folds: 4
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
