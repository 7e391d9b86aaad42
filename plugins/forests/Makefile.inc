kernel_sources += plugins/forests/uniform-kernel.c

plugin_LTLIBRARIES += plugins/forests.la
plugins_forests_la_SOURCES = \
	plugins/forests/forest.c plugins/forests/forest.h plugins/forests/gini.c \
	plugins/forests/nodes.c plugins/forests/tree.c plugins/forests/tree.h \
	plugins/forests/uniform.c plugins/forests/uniform.h
plugins_forests_la_CFLAGS = $(plugin_cflags)
plugins_forests_la_LDFLAGS = $(module_ldflags)
plugins_forests_la_LIBADD = $(numeric_libs)
