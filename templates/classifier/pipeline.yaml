# Compares the new classifier with a built-in one. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run pipeline.yaml IMAGES
pipeline:
  - intensity
  - compare: [my-method, knn]
