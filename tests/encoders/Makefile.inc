check_PROGRAMS += tests/encoders/product
tests_encoders_product_SOURCES = tests/encoders/product.c
tests_encoders_product_CPPFLAGS = $(test_cppflags)
tests_encoders_product_LDADD = plugins/common/libcommon.la $(test_libs) $(BLAS_LIBS)

check_LTLIBRARIES += tests/encoders/libencoding.la
tests_encoders_libencoding_la_SOURCES = tests/encoders/encoding.c tests/encoders/encoding.h
tests_encoders_libencoding_la_CPPFLAGS = $(test_cppflags)
encoder_test_libs = tests/encoders/libencoding.la $(extractor_test_libs)

check_PROGRAMS += tests/encoders/fisher
tests_encoders_fisher_SOURCES = tests/encoders/fisher.c
tests_encoders_fisher_CPPFLAGS = $(test_cppflags)
tests_encoders_fisher_LDADD = $(encoder_test_libs) -lvl

check_PROGRAMS += tests/encoders/codebook
tests_encoders_codebook_SOURCES = tests/encoders/codebook.c
tests_encoders_codebook_CPPFLAGS = $(test_cppflags)
tests_encoders_codebook_LDADD = $(encoder_test_libs)

check_PROGRAMS += tests/encoders/properties
tests_encoders_properties_SOURCES = tests/encoders/properties.c
tests_encoders_properties_CPPFLAGS = $(test_cppflags)
tests_encoders_properties_LDADD = $(encoder_test_libs)
