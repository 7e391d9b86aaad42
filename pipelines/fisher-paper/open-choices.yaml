# What the Fisher-vector paper leaves open, chosen inside each training part: the start and the
# length of DDR's descent, the SVM's cost, and whether SIFT is square-rooted.
#
#   microtome run fisher-paper/open-choices IMAGES --out results
pipeline:
  - compare:
      dsift: dsift
      rootsift: {dsift: {root: true}}
      dbn: dbn
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - compare:
      - none
      - ddr:
          whiten: {tune: [true, false]}
          rate: {tune: [0.25, 0.025]}
          epochs: {tune: [100, 1]}
  - svm: {kernel: linear, cost: {tune: [10, 1, 100]}}
evaluate:
  folds: 4
  validation: 10
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
