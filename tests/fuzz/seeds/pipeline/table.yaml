data: {path: t.csv, ignore: [a*, "no"], labels: ~/l.csv}
pipeline:
  - compare:
      plain: []
      'few, "best"': [anova: &few {keep: 5}]
      more: [chi2: {<<: *few, bins: 4}, lda]
  - compare: [knn, forest]
evaluate:
  folds: groups
  repeats: 010
