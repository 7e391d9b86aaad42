# Compares the new reducer with a built-in one. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run table.yaml TABLE.csv
pipeline:
  - compare: [my-method, pca]
  - svm
