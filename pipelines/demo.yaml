# The comparison that scripts/demo runs on its synthetic images: four ways to describe a tile,
# each with two classifiers. The codebooks are small, to suit small tiles and a short wait.
data:
  path: ../demo/images
  group: 'patient-(\d+)'       # no patient stands on both sides of a split
pipeline:
  - compare:
      intensity: [intensity]
      bow:
        - dsift: &sift {bins: [3, 5], step: 3}
        - pca: &pca {dims: 32}
        - bow: {words: 64}
      vlad:
        - dsift: *sift
        - pca: *pca
        - vlad: {words: 16}
      fisher:
        - dsift: *sift
        - pca: *pca
        - fisher: {modes: 16}
  - compare:
      - svm: {kernel: linear}
      - knn
evaluate:
  folds: 4
  repeats: 3
