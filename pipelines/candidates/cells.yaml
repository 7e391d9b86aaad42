# The last candidates from which cells.yaml was chosen. Its own is `patches / cost=0.1`.
pipeline:
  - augment: {copies: 2, scale: 0.2, gamma: 0.6, noise: 0.1}
  - compare:
      patches:
        concat:
          - &coarse
            - patches: {size: 7, step: 1, scales: [2, 3, 4], align: true, everywhere: true}
            - pca: {dims: 16}
            - fisher: {modes: 16, regions: rings, rings: [0, 0.25, 0.55]}
          - &fine
            - patches: {size: 5, step: 1, colour: true, contrast: log, align: true, everywhere: true}
            - pca: {dims: 16}
            - fisher: {modes: 32, regions: rings, rings: 0.1}
      with sift:
        concat:
          - *coarse
          - *fine
          - - dsift: {bins: [2, 3, 4, 6], step: 2, root: true, align: true, everywhere: true}
            - pca: {dims: 32}
            - fisher: {modes: 16, regions: rings, rings: 0.1}
  - nuisance: {ridge: 0.3}
  - svm: {weights: balanced, cost: {compare: [0.1, 0.3]}}
