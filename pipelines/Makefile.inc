# Installed under $(pkgdatadir)/pipelines.
nobase_dist_pkgdata_DATA += \
	pipelines/cells.yaml pipelines/table.yaml pipelines/tissue.yaml \
	pipelines/candidates/cells.yaml pipelines/candidates/tissue.yaml \
	pipelines/demo.yaml pipelines/fisher.yaml \
	pipelines/fisher-paper/ablations.yaml pipelines/fisher-paper/encodings.yaml \
	pipelines/fisher-paper/kernels.yaml pipelines/fisher-paper/open-choices.yaml \
	pipelines/fisher-paper/reducers.yaml pipelines/fisher-paper/tuned.yaml \
	pipelines/hep2-paper/protocol-1.yaml pipelines/hep2-paper/protocol-2.yaml
