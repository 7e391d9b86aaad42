# What `microtome plugin new` copies: the folder common, and that of the kind.
nobase_dist_pkgdata_DATA += \
	templates/common/Makefile \
	templates/preprocessor/my-method.c templates/preprocessor/pipeline.yaml \
	templates/extractor/my-method.c templates/extractor/pipeline.yaml \
	templates/encoder/my-method.c templates/encoder/pipeline.yaml \
	templates/reducer/my-method.c templates/reducer/pipeline.yaml \
	templates/selector/my-method.c templates/selector/pipeline.yaml \
	templates/classifier/my-method.c templates/classifier/pipeline.yaml \
	templates/reducer/table.yaml templates/selector/table.yaml templates/classifier/table.yaml
