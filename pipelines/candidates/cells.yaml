# The last candidates from which cells.yaml was chosen. Its own is `narrow`.
pipeline:
  - augment: {copies: 2, scale: 0.35, gamma: 1, noise: 0.2}
  - concat:
      - - patches: {size: 7, step: 1, scales: [2, 3, 4], align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 16, regions: rings, rings: [0, 0.25, 0.55]}
      - - patches: {size: 5, step: 1, colour: true, contrast: log, align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 32, regions: rings, rings: 0.1}
  - nuisance: {ridge: 0.3}
  - compare:
      linear: {svm: {weights: balanced, cost: 0.1}}
      broad and soft: {svm: {kernel: rbf, weights: balanced, cost: 0.7, gamma: 0.3}}
      broad: {svm: {kernel: rbf, weights: balanced, cost: 2, gamma: 0.3}}
      narrow: {svm: {kernel: rbf, weights: balanced, cost: 1}}
