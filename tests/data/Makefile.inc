data_opening = tests/data/opening.c tests/data/opening.h

check_PROGRAMS += tests/data/images
tests_data_images_SOURCES = tests/data/images.c $(data_opening)
tests_data_images_CPPFLAGS = $(test_cppflags)
tests_data_images_LDADD = $(test_libs)

check_PROGRAMS += tests/data/tables
tests_data_tables_SOURCES = tests/data/tables.c $(data_opening)
tests_data_tables_CPPFLAGS = $(test_cppflags)
tests_data_tables_LDADD = $(test_libs)
