# Protocol 2 of the HEp-2 paper: five folds, with a fifth of each training part for validation.
#
#   microtome run hep2-paper/protocol-2 CELLS --out results
#
# For the 932 texture features, put texture in place of class-specific. To keep each specimen on one
# side of the splits, add --set evaluate.groups=honour.
pipeline:
  - class-specific
  - compare:
      all features: &svm {svm: {kernel: rbf, cost: 10}}
      chi2: [chi2, *svm]
      anova: [anova, *svm]
      info-gain: [info-gain, *svm]
      dependency: [dependency, *svm]
      hybrid: [hybrid, *svm]
      rms-hybrid: [rms-hybrid, *svm]
      sfs: [sfs, *svm]
      rsfs: [rsfs, *svm]
      forest: [forest-importance: {step: 10}, forest]
      uniform-forest: [uniform-forest-importance: {step: 10}, uniform-forest]
      inffs: [inffs, *svm]
      udfs: [udfs, *svm]
      mcfs: [mcfs, *svm]
evaluate:
  folds: 5
  validation: 0.2
  metric: accuracy
  groups: ignore
  baseline: all features
