common_sources += plugins/extractors/grid.c plugins/extractors/grid.h

plugin_LTLIBRARIES += plugins/dsift.la
plugins_dsift_la_SOURCES = plugins/extractors/dsift.c plugins/extractors/dsift.h
plugins_dsift_la_CFLAGS = $(plugin_cflags)
plugins_dsift_la_LDFLAGS = $(module_ldflags)
plugins_dsift_la_LIBADD = $(numeric_libs)
kernel_sources += plugins/extractors/dsift-kernel.c plugins/extractors/dsift-planes-kernel.c

plugin_LTLIBRARIES += plugins/intensity.la
plugins_intensity_la_SOURCES = plugins/extractors/intensity.c
plugins_intensity_la_CFLAGS = $(plugin_cflags)
plugins_intensity_la_LDFLAGS = $(module_ldflags)
plugins_intensity_la_LIBADD = $(numeric_libs)

common_sources += plugins/extractors/patches.c plugins/extractors/patches.h
common_sources += plugins/extractors/rbm.c plugins/extractors/rbm.h
kernel_sources += plugins/extractors/patches-kernel.c plugins/extractors/rbm-kernel.c

plugin_LTLIBRARIES += plugins/dbn.la
plugins_dbn_la_SOURCES = plugins/extractors/dbn.c
plugins_dbn_la_CFLAGS = $(plugin_cflags)
plugins_dbn_la_LDFLAGS = $(module_ldflags)
plugins_dbn_la_LIBADD = $(numeric_libs)
