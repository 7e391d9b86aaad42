if HAVE_PANGO
plugin_LTLIBRARIES += plugins/helper-lettering.la
plugins_helper_lettering_la_SOURCES = plugins/helpers/lettering.c
plugins_helper_lettering_la_CFLAGS = $(plugin_cflags) $(PANGO_CFLAGS)
plugins_helper_lettering_la_LDFLAGS = $(module_ldflags)
plugins_helper_lettering_la_LIBADD = $(PANGO_LIBS)
endif
