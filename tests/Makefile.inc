# A test program defines test_suite(); the support library has main().
test_cppflags = $(core_cppflags) -I$(srcdir)/tests -I$(srcdir)/plugins $(CHECK_CFLAGS) \
	$(BLAS_CFLAGS) -DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
test_libs = tests/libsupport.la core/libmicrotome.la $(CHECK_LIBS) $(CORE_LIBS) -lm

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/command.c tests/support/command.h tests/support/support.c tests/support/support.h
tests_libsupport_la_CPPFLAGS = $(test_cppflags)

include tests/core/Makefile.inc
include tests/data/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/report/Makefile.inc
include tests/models/Makefile.inc
include tests/extractors/Makefile.inc
include tests/encoders/Makefile.inc
include tests/reducers/Makefile.inc
include tests/classifiers/Makefile.inc
include tests/selectors/Makefile.inc
include tests/plugins/Makefile.inc
