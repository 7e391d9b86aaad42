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
