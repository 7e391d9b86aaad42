check_LTLIBRARIES += tests/extractors/libimages.la
tests_extractors_libimages_la_SOURCES = tests/extractors/images.c tests/extractors/images.h
tests_extractors_libimages_la_CPPFLAGS = $(test_cppflags)
extractor_test_libs = tests/extractors/libimages.la $(test_libs)

check_PROGRAMS += tests/extractors/dsift
tests_extractors_dsift_SOURCES = tests/extractors/dsift.c
tests_extractors_dsift_CPPFLAGS = $(test_cppflags)
tests_extractors_dsift_LDADD = $(extractor_test_libs) -lvl

check_PROGRAMS += tests/extractors/intensity
tests_extractors_intensity_SOURCES = tests/extractors/intensity.c
tests_extractors_intensity_CPPFLAGS = $(test_cppflags)
tests_extractors_intensity_LDADD = $(extractor_test_libs)

check_PROGRAMS += tests/extractors/rbm
tests_extractors_rbm_SOURCES = tests/extractors/rbm.c
tests_extractors_rbm_CPPFLAGS = $(test_cppflags)
tests_extractors_rbm_LDADD = plugins/common/libcommon.la $(extractor_test_libs) $(BLAS_LIBS)

check_PROGRAMS += tests/extractors/dbn
tests_extractors_dbn_SOURCES = tests/extractors/dbn.c
tests_extractors_dbn_CPPFLAGS = $(test_cppflags)
tests_extractors_dbn_LDADD = plugins/common/libcommon.la $(extractor_test_libs) $(BLAS_LIBS)

check_PROGRAMS += tests/extractors/cell
tests_extractors_cell_SOURCES = tests/extractors/cell.c \
	tests/extractors/plain-cell.c tests/extractors/plain-cell.h
tests_extractors_cell_CPPFLAGS = $(test_cppflags)
tests_extractors_cell_LDADD = $(extractor_test_libs)

check_PROGRAMS += tests/extractors/views
tests_extractors_views_SOURCES = tests/extractors/views.c tests/extractors/images.c \
	tests/encoders/encoding.c
tests_extractors_views_CPPFLAGS = $(test_cppflags)
tests_extractors_views_LDADD = $(test_libs)
