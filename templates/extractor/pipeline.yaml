# Compares the new extractor with a built-in one. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run pipeline.yaml IMAGES
pipeline:
  - compare: [my-method, intensity]
  - svm
