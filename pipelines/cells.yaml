# Single fluorescence cells, best with masks: start here.
#
#   microtome run cells CELLS --set data.group=...
#
# Name each cell's specimen or patient as its group, or the score will be far too high.
pipeline:
  # Specimens differ in size, brightness and grain, so the training cells do too.
  - augment: {copies: 2, scale: 0.35, gamma: 1, noise: 0.2}
  - concat:
      # Coarse pattern, in four rings from the surroundings to the cell's middle.
      - - patches: {size: 7, step: 1, scales: [2, 3, 4], align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 16, regions: rings, rings: [0, 0.25, 0.55]}
      # Fine grain at its true contrast, outside the cell and inside.
      - - patches: {size: 5, step: 1, colour: true, contrast: log, align: true, everywhere: true}
        - pca: {dims: 16}
        - fisher: {modes: 32, regions: rings, rings: 0.1}
  # Lean less on what differs between specimens of one class.
  - nuisance: {ridge: 0.3}
  - svm: {kernel: rbf, weights: balanced, cost: 1}
