# mRMR against the built-in selectors, on a feature table. In this folder, after make:
#
#   MICROTOME_PLUGIN_PATH=. microtome run pipeline.yaml TABLE.csv
pipeline:
  - compare:
      - mrmr: {keep: 10}
      - anova: {keep: 10}
      - info-gain: {keep: 10}
      - forest-importance: {keep: 10}
  - svm: {kernel: rbf}
