noinst_LTLIBRARIES += plugins/reducers/libreducers.la
plugins_reducers_libreducers_la_SOURCES = \
	plugins/reducers/algebra.c plugins/reducers/algebra.h \
	plugins/reducers/components.c plugins/reducers/components.h \
	plugins/reducers/constraints.c plugins/reducers/constraints.h \
	plugins/reducers/discriminant.c plugins/reducers/discriminant.h \
	plugins/reducers/lanczos.c plugins/reducers/lanczos.h \
	plugins/reducers/projection.c plugins/reducers/projection.h
plugins_reducers_libreducers_la_CFLAGS = $(plugin_cflags)
reducer_libs = plugins/reducers/libreducers.la $(numeric_libs)

kernel_sources += plugins/reducers/ddr-kernel.c plugins/reducers/ddr-kernel.h

plugin_LTLIBRARIES += plugins/columns.la
plugins_columns_la_SOURCES = plugins/reducers/columns.c
plugins_columns_la_CFLAGS = $(plugin_cflags)
plugins_columns_la_LDFLAGS = $(module_ldflags)
plugins_columns_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/pca.la
plugins_pca_la_SOURCES = plugins/reducers/pca.c
plugins_pca_la_CFLAGS = $(plugin_cflags)
plugins_pca_la_LDFLAGS = $(module_ldflags)
plugins_pca_la_LIBADD = $(reducer_libs)

plugin_LTLIBRARIES += plugins/lda.la
plugins_lda_la_SOURCES = plugins/reducers/lda.c
plugins_lda_la_CFLAGS = $(plugin_cflags)
plugins_lda_la_LDFLAGS = $(module_ldflags)
plugins_lda_la_LIBADD = $(reducer_libs)

plugin_LTLIBRARIES += plugins/gda.la
plugins_gda_la_SOURCES = plugins/reducers/gda.c
plugins_gda_la_CFLAGS = $(plugin_cflags)
plugins_gda_la_LDFLAGS = $(module_ldflags)
plugins_gda_la_LIBADD = $(reducer_libs)

plugin_LTLIBRARIES += plugins/ddr.la
plugins_ddr_la_SOURCES = plugins/reducers/ddr.c
plugins_ddr_la_CFLAGS = $(plugin_cflags)
plugins_ddr_la_LDFLAGS = $(module_ldflags)
plugins_ddr_la_LIBADD = $(reducer_libs)

plugin_LTLIBRARIES += plugins/nuisance.la
plugins_nuisance_la_SOURCES = plugins/reducers/nuisance.c
plugins_nuisance_la_CFLAGS = $(plugin_cflags)
plugins_nuisance_la_LDFLAGS = $(module_ldflags)
plugins_nuisance_la_LIBADD = $(reducer_libs)
