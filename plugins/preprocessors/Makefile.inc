plugin_LTLIBRARIES += plugins/channel.la
plugins_channel_la_SOURCES = plugins/preprocessors/channel.c
plugins_channel_la_CFLAGS = $(plugin_cflags)
plugins_channel_la_LDFLAGS = $(module_ldflags)
plugins_channel_la_LIBADD = $(module_libs)

plugin_LTLIBRARIES += plugins/resize.la
plugins_resize_la_SOURCES = plugins/preprocessors/resize.c
plugins_resize_la_CFLAGS = $(plugin_cflags)
plugins_resize_la_LDFLAGS = $(module_ldflags)
plugins_resize_la_LIBADD = $(module_libs)

plugin_LTLIBRARIES += plugins/stain.la
plugins_stain_la_SOURCES = plugins/preprocessors/stain.c
plugins_stain_la_CFLAGS = $(plugin_cflags)
plugins_stain_la_LDFLAGS = $(module_ldflags)
plugins_stain_la_LIBADD = $(numeric_libs)

plugin_LTLIBRARIES += plugins/augment.la
plugins_augment_la_SOURCES = plugins/preprocessors/augment.c
plugins_augment_la_CFLAGS = $(plugin_cflags)
plugins_augment_la_LDFLAGS = $(module_ldflags)
plugins_augment_la_LIBADD = $(module_libs)
