check_PROGRAMS += tests/encoders/product
tests_encoders_product_SOURCES = tests/encoders/product.c
tests_encoders_product_CPPFLAGS = $(test_cppflags)
tests_encoders_product_LDADD = plugins/common/libcommon.la $(test_libs) $(BLAS_LIBS)
