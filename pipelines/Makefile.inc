# Installed under $(pkgdatadir)/pipelines.
nobase_dist_pkgdata_DATA = pipelines/demo.yaml pipelines/fisher.yaml
