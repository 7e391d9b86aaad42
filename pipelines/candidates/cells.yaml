# The candidates from which cells.yaml was chosen. Its own is `coarse and fine`.
pipeline:
  - augment: {copies: 2, scale: 0.2, gamma: 0.6, noise: 0.1}
  - compare:
      coarse: &coarse
        - patches: {size: 7, step: 1, scales: [2, 3, 4], align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 16, regions: rings, rings: [0, 0.25, 0.55]}
      fine: &fine
        - patches: {size: 5, step: 1, colour: true, contrast: log, align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 32, regions: rings, rings: 0.1}
      coarse and fine: {concat: [*coarse, *fine]}
  - svm: {weights: balanced, cost: {compare: [0.03, 0.1, 0.5]}}
