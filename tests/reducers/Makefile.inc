check_LTLIBRARIES += tests/reducers/libreference.la
tests_reducers_libreference_la_SOURCES = tests/reducers/reference.c tests/reducers/reference.h
tests_reducers_libreference_la_CPPFLAGS = $(test_cppflags)
reducer_test_libs = tests/reducers/libreference.la $(test_libs)

check_PROGRAMS += tests/reducers/columns
tests_reducers_columns_SOURCES = tests/reducers/columns.c
tests_reducers_columns_CPPFLAGS = $(test_cppflags)
tests_reducers_columns_LDADD = $(reducer_test_libs)

check_PROGRAMS += tests/reducers/pca
tests_reducers_pca_SOURCES = tests/reducers/pca.c
tests_reducers_pca_CPPFLAGS = $(test_cppflags)
tests_reducers_pca_LDADD = $(reducer_test_libs)

check_PROGRAMS += tests/reducers/discriminants
tests_reducers_discriminants_SOURCES = tests/reducers/discriminants.c
tests_reducers_discriminants_CPPFLAGS = $(test_cppflags)
tests_reducers_discriminants_LDADD = $(reducer_test_libs)

check_PROGRAMS += tests/reducers/ddr
tests_reducers_ddr_SOURCES = tests/reducers/ddr.c plugins/reducers/constraints.c
tests_reducers_ddr_CPPFLAGS = $(test_cppflags)
tests_reducers_ddr_LDADD = $(reducer_test_libs)

check_PROGRAMS += tests/reducers/properties
tests_reducers_properties_SOURCES = tests/reducers/properties.c
tests_reducers_properties_CPPFLAGS = $(test_cppflags)
tests_reducers_properties_LDADD = $(reducer_test_libs)
