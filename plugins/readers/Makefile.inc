plugin_LTLIBRARIES += plugins/png.la
plugins_png_la_SOURCES = plugins/readers/png.c plugins/readers/pixels.h
plugins_png_la_CFLAGS = $(plugin_cflags)
plugins_png_la_LDFLAGS = $(module_ldflags)
plugins_png_la_LIBADD = $(module_libs) $(PNG_LIBS)

plugin_LTLIBRARIES += plugins/jpeg.la
plugins_jpeg_la_SOURCES = plugins/readers/jpeg.c plugins/readers/pixels.h
plugins_jpeg_la_CFLAGS = $(plugin_cflags)
plugins_jpeg_la_LDFLAGS = $(module_ldflags)
plugins_jpeg_la_LIBADD = $(module_libs) $(JPEG_LIBS)

plugin_LTLIBRARIES += plugins/tiff.la
plugins_tiff_la_SOURCES = plugins/readers/tiff.c plugins/readers/pixels.h \
	plugins/readers/tiff-page.c plugins/readers/tiff-page.h
plugins_tiff_la_CFLAGS = $(plugin_cflags)
plugins_tiff_la_LDFLAGS = $(module_ldflags)
plugins_tiff_la_LIBADD = $(module_libs) $(TIFF_LIBS)
