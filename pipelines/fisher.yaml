# Dense SIFT, Fisher vectors and a linear SVM, with the settings of the Fisher-vector paper.
#
#   microtome run fisher IMAGES --out results
pipeline:
  - dsift: {bins: [4, 6, 8, 10, 12], step: 2}
  - pca: {dims: 64}
  - fisher: {modes: 64}
  - svm: {kernel: linear, cost: 10}
