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
	plugins/readers/tiff-page.c plugins/readers/tiff-page.h plugins/readers/tiff-file.c \
	plugins/readers/tiff-file.h plugins/readers/tiff-slide.c
plugins_tiff_la_CFLAGS = $(plugin_cflags)
plugins_tiff_la_LDFLAGS = $(module_ldflags)
plugins_tiff_la_LIBADD = $(module_libs) $(TIFF_LIBS)

plugin_LTLIBRARIES += plugins/npy.la
plugins_npy_la_SOURCES = plugins/readers/npy.c plugins/readers/pixels.h
plugins_npy_la_CFLAGS = $(plugin_cflags)
plugins_npy_la_LDFLAGS = $(module_ldflags)
plugins_npy_la_LIBADD = $(module_libs)

if HAVE_OPENSLIDE
plugin_LTLIBRARIES += plugins/lazy-openslide.la
plugins_lazy_openslide_la_SOURCES = plugins/readers/openslide.c plugins/readers/pixels.h
plugins_lazy_openslide_la_CFLAGS = $(plugin_cflags) $(OPENSLIDE_CFLAGS)
plugins_lazy_openslide_la_LDFLAGS = $(module_ldflags)
plugins_lazy_openslide_la_LIBADD = $(module_libs) $(OPENSLIDE_LIBS)
endif

if HAVE_HDF5
plugin_LTLIBRARIES += plugins/lazy-hdf5.la
plugins_lazy_hdf5_la_SOURCES = plugins/readers/hdf5.c plugins/readers/pixels.h
plugins_lazy_hdf5_la_CFLAGS = $(plugin_cflags) $(HDF5_CFLAGS)
plugins_lazy_hdf5_la_LDFLAGS = $(module_ldflags)
plugins_lazy_hdf5_la_LIBADD = $(module_libs) $(HDF5_LIBS)
endif
