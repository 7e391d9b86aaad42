data: {path: images, group: 'p(\d+)', mask: "{stem}_mask.png", channels: [dapi, none], tile: 256}
pipeline:
  - resize: {scale: 0.5}
  - concat:
      - [dsift: {bins: [4, 6], root: true}, pca: {dims: 8}, fisher: {modes: {tune: [2, 4]}}]
      - [intensity]
  - svm: {kernel: {compare: [linear, rbf]}, cost: 1e-1}
evaluate: {split: [3, 1, 1], metric: auc, unit: group}
