check_LTLIBRARIES += tests/plugins/faulty.la
tests_plugins_faulty_la_SOURCES = tests/plugins/faulty.c
tests_plugins_faulty_la_LDFLAGS = $(module_ldflags) -rpath /nowhere
tests_plugins_faulty_la_LIBADD = $(module_libs)

check_PROGRAMS += tests/plugins/checking
tests_plugins_checking_SOURCES = tests/plugins/checking.c
tests_plugins_checking_CPPFLAGS = $(test_cppflags)
tests_plugins_checking_LDADD = $(test_libs)

check_PROGRAMS += tests/plugins/programs
tests_plugins_programs_SOURCES = tests/plugins/programs.c
tests_plugins_programs_CPPFLAGS = $(test_cppflags)
tests_plugins_programs_LDADD = $(test_libs)

dist_check_SCRIPTS += \
	tests/plugins/built-in.sh tests/plugins/docs.sh tests/plugins/scaffolds.sh \
	tests/plugins/mrmr.sh tests/plugins/shipped.sh
EXTRA_DIST += tests/plugins/common.sh tests/plugins/schema.py
