# The candidates from which tissue.yaml was chosen. Its own is `all three`.
pipeline:
  - compare:
      structure: &structure
        - dsift: {bins: [2, 4, 6], step: 3, root: true, align: true}
        - pca: {dims: 64}
        - fisher: {modes: 32}
      nuclei: &nuclei
        - stain: {output: haematoxylin, vectors: fixed}
        - *structure
      colour: &colour
        - augment: {copies: 3, turn: false, gamma: 0.25, colour: 0.1}
        - patches: {size: 5, step: 3, colour: true, align: true}
        - pca: {dims: 32}
        - fisher: {modes: 32}
      structure and colour: {concat: [*structure, *colour]}
      nuclei and colour: {concat: [*nuclei, *colour]}
      all three: {concat: [*structure, *nuclei, *colour]}
  - svm: {weights: balanced, cost: {compare: [0.3, 10]}}
