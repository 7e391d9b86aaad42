common_sources += plugins/encoders/kmeans.c plugins/encoders/kmeans.h \
	plugins/encoders/nearest.c plugins/encoders/nearest.h plugins/encoders/normalise.h \
	plugins/encoders/scoring.c plugins/encoders/scoring.h plugins/encoders/scoring-tile.h \
	plugins/encoders/sums.h

kernel_sources += plugins/encoders/mixture-kernel.c plugins/encoders/nearest-kernel.c \
	plugins/encoders/normalise-kernel.c

plugin_LTLIBRARIES += plugins/fisher.la
plugins_fisher_la_SOURCES = plugins/encoders/fisher.c plugins/encoders/gmm.c \
	plugins/encoders/gmm.h plugins/encoders/mixture.c plugins/encoders/mixture.h \
	plugins/encoders/pyramid.c plugins/encoders/pyramid.h
plugins_fisher_la_CFLAGS = $(plugin_cflags)
plugins_fisher_la_LDFLAGS = $(module_ldflags)
plugins_fisher_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/codebook.la
plugins_codebook_la_SOURCES = plugins/encoders/codebook.c
plugins_codebook_la_CFLAGS = $(plugin_cflags)
plugins_codebook_la_LDFLAGS = $(module_ldflags)
plugins_codebook_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/pool.la
plugins_pool_la_SOURCES = plugins/encoders/pool.c
plugins_pool_la_CFLAGS = $(plugin_cflags)
plugins_pool_la_LDFLAGS = $(module_ldflags)
plugins_pool_la_LIBADD = $(module_libs)
