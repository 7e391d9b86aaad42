# Protocol 1 of the HEp-2 paper: 40% training, 30% validation and 30% test, in four random trials.
#
#   microtome run hep2-paper/protocol-1 CELLS --out results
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
  split: [40, 30, 30]
  repeats: 4
  metric: accuracy
  groups: ignore
  baseline: all features
