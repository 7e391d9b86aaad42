# Compares the new selector with a built-in one. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run table.yaml TABLE.csv
pipeline:
  - compare: [my-method, anova]
  - svm
