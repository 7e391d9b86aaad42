# Figure 4 of the Fisher-vector paper: what each part of DDR adds.
#
#   microtome run fisher-paper/ablations IMAGES --out results
pipeline:
  - compare: [dsift, dbn]
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - compare:
      FV: none
      all pairs: {ddr: {constraints: all-pairs}}
      Sim: {ddr: {constraints: similarity}}
      Rep: {ddr: {constraints: representation}}
      OneP: {ddr: {neighbours: [3]}}
      DDR: ddr
  - svm: {kernel: linear, cost: 10}
evaluate:
  folds: 4
  metric: accuracy
  groups: ignore               # as in the paper; remove it to keep each patient on one side
