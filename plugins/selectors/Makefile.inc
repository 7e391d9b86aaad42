common_sources += \
	plugins/selectors/eigen.c plugins/selectors/lasso.c plugins/selectors/lasso.h \
	plugins/selectors/unlabelled.c plugins/selectors/unlabelled.h

plugin_LTLIBRARIES += plugins/filters.la
plugins_filters_la_SOURCES = plugins/selectors/filters.c
plugins_filters_la_CFLAGS = $(plugin_cflags)
plugins_filters_la_LDFLAGS = $(module_ldflags)
plugins_filters_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/hybrid.la
plugins_hybrid_la_SOURCES = plugins/selectors/hybrid.c
plugins_hybrid_la_CFLAGS = $(plugin_cflags)
plugins_hybrid_la_LDFLAGS = $(module_ldflags)
plugins_hybrid_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/sfs.la
plugins_sfs_la_SOURCES = plugins/selectors/sfs.c
plugins_sfs_la_CFLAGS = $(plugin_cflags)
plugins_sfs_la_LDFLAGS = $(module_ldflags)
plugins_sfs_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/rsfs.la
plugins_rsfs_la_SOURCES = plugins/selectors/rsfs.c
plugins_rsfs_la_CFLAGS = $(plugin_cflags)
plugins_rsfs_la_LDFLAGS = $(module_ldflags)
plugins_rsfs_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/inffs.la
plugins_inffs_la_SOURCES = plugins/selectors/inffs.c
plugins_inffs_la_CFLAGS = $(plugin_cflags)
plugins_inffs_la_LDFLAGS = $(module_ldflags)
plugins_inffs_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/udfs.la
plugins_udfs_la_SOURCES = plugins/selectors/udfs.c
plugins_udfs_la_CFLAGS = $(plugin_cflags)
plugins_udfs_la_LDFLAGS = $(module_ldflags)
plugins_udfs_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/mcfs.la
plugins_mcfs_la_SOURCES = plugins/selectors/mcfs.c
plugins_mcfs_la_CFLAGS = $(plugin_cflags)
plugins_mcfs_la_LDFLAGS = $(module_ldflags)
plugins_mcfs_la_LIBADD = $(numeric_libs)
