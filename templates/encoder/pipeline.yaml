# Compares the new encoder with a built-in one. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run pipeline.yaml IMAGES
pipeline:
  - dsift: {bins: 4, step: 4}
  - compare: [my-method, bow: {words: 64}]
  - svm
