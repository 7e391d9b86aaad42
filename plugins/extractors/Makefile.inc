common_sources += plugins/extractors/grid.c plugins/extractors/grid.h
common_sources += plugins/extractors/views.c plugins/extractors/views.h
kernel_sources += plugins/extractors/views-kernel.c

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

common_sources += \
	plugins/extractors/cell/components.c plugins/extractors/cell/plane.c \
	plugins/extractors/cell/plane.h plugins/extractors/cell/sets.c plugins/extractors/cell/sets.h
kernel_sources += plugins/extractors/cell/plane-kernel.c

plugin_LTLIBRARIES += plugins/class-specific.la
plugins_class_specific_la_SOURCES = plugins/extractors/cell/class-specific.c
plugins_class_specific_la_CFLAGS = $(plugin_cflags)
plugins_class_specific_la_LDFLAGS = $(module_ldflags)
plugins_class_specific_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/texture.la
plugins_texture_la_SOURCES = plugins/extractors/cell/texture.c
plugins_texture_la_CFLAGS = $(plugin_cflags)
plugins_texture_la_LDFLAGS = $(module_ldflags)
plugins_texture_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/precomputed.la
plugins_precomputed_la_SOURCES = plugins/extractors/precomputed.c
plugins_precomputed_la_CFLAGS = $(plugin_cflags)
plugins_precomputed_la_LDFLAGS = $(module_ldflags)
plugins_precomputed_la_LIBADD = $(module_libs)

plugin_LTLIBRARIES += plugins/patches.la
plugins_patches_la_SOURCES = plugins/extractors/pixel-patches.c
plugins_patches_la_CFLAGS = $(plugin_cflags)
plugins_patches_la_LDFLAGS = $(module_ldflags)
plugins_patches_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/lbp.la
plugins_lbp_la_SOURCES = plugins/extractors/lbp.c plugins/extractors/lbp.h
plugins_lbp_la_CFLAGS = $(plugin_cflags)
plugins_lbp_la_LDFLAGS = $(module_ldflags)
plugins_lbp_la_LIBADD = $(numeric_libs)
kernel_sources += plugins/extractors/lbp-kernel.c
