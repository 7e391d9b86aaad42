plugin_LTLIBRARIES += plugins/columns.la
plugins_columns_la_SOURCES = plugins/reducers/columns.c
plugins_columns_la_CFLAGS = $(plugin_cflags)
plugins_columns_la_LDFLAGS = $(module_ldflags)
plugins_columns_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/pca.la
plugins_pca_la_SOURCES = plugins/reducers/pca.c \
	plugins/reducers/projection.c plugins/reducers/projection.h
plugins_pca_la_CFLAGS = $(plugin_cflags)
plugins_pca_la_LDFLAGS = $(module_ldflags)
plugins_pca_la_LIBADD = $(numeric_libs)
