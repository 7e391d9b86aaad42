check_LTLIBRARIES += tests/data/libfiles.la
tests_data_libfiles_la_SOURCES = \
	tests/data/opening.c tests/data/opening.h tests/data/saving.c tests/data/saving.h
tests_data_libfiles_la_CPPFLAGS = $(data_cppflags)
data_cppflags = $(test_cppflags) $(TIFF_CFLAGS)
data_libs = tests/data/libfiles.la $(test_libs) $(TIFF_LIBS)

check_PROGRAMS += tests/data/awkward
tests_data_awkward_SOURCES = tests/data/awkward.c
tests_data_awkward_CPPFLAGS = $(data_cppflags)
tests_data_awkward_LDADD = $(data_libs)

check_PROGRAMS += tests/data/descriptors
tests_data_descriptors_SOURCES = tests/data/descriptors.c
tests_data_descriptors_CPPFLAGS = $(data_cppflags) $(HDF5_CFLAGS)
tests_data_descriptors_LDADD = $(data_libs) $(HDF5_LIBS)

check_PROGRAMS += tests/data/images
tests_data_images_SOURCES = tests/data/images.c
tests_data_images_CPPFLAGS = $(data_cppflags)
tests_data_images_LDADD = $(data_libs)

check_PROGRAMS += tests/data/labels
tests_data_labels_SOURCES = tests/data/labels.c
tests_data_labels_CPPFLAGS = $(data_cppflags)
tests_data_labels_LDADD = $(data_libs)

check_PROGRAMS += tests/data/limits
tests_data_limits_SOURCES = tests/data/limits.c
tests_data_limits_CPPFLAGS = $(data_cppflags)
tests_data_limits_LDADD = $(data_libs)

check_PROGRAMS += tests/data/masks
tests_data_masks_SOURCES = tests/data/masks.c
tests_data_masks_CPPFLAGS = $(data_cppflags)
tests_data_masks_LDADD = $(data_libs)

check_PROGRAMS += tests/data/pixels
tests_data_pixels_SOURCES = tests/data/pixels.c
tests_data_pixels_CPPFLAGS = $(data_cppflags)
tests_data_pixels_LDADD = $(data_libs)

check_PROGRAMS += tests/data/predict
tests_data_predict_SOURCES = tests/data/predict.c
tests_data_predict_CPPFLAGS = $(data_cppflags)
tests_data_predict_LDADD = $(data_libs)

check_PROGRAMS += tests/data/tables
tests_data_tables_SOURCES = tests/data/tables.c
tests_data_tables_CPPFLAGS = $(data_cppflags)
tests_data_tables_LDADD = $(data_libs)
