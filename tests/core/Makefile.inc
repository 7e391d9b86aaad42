# -rpath makes libtool build a shared object, which is never installed.
check_LTLIBRARIES += tests/core/spy.la
tests_core_spy_la_SOURCES = tests/core/spy.c
tests_core_spy_la_LDFLAGS = $(module_ldflags) -rpath /nowhere
tests_core_spy_la_LIBADD = $(module_libs)

check_PROGRAMS += tests/core/audit
tests_core_audit_SOURCES = tests/core/audit.c
tests_core_audit_CPPFLAGS = $(test_cppflags)
tests_core_audit_LDADD = $(test_libs)

check_PROGRAMS += tests/core/caching
tests_core_caching_SOURCES = tests/core/caching.c
tests_core_caching_CPPFLAGS = $(test_cppflags)
tests_core_caching_LDADD = $(test_libs)

check_PROGRAMS += tests/core/commands
tests_core_commands_SOURCES = tests/core/commands.c
tests_core_commands_CPPFLAGS = $(test_cppflags)
tests_core_commands_LDADD = $(test_libs)

check_PROGRAMS += tests/core/leaks
tests_core_leaks_SOURCES = tests/core/leaks.c
tests_core_leaks_CPPFLAGS = $(test_cppflags)
tests_core_leaks_LDADD = $(test_libs)

check_PROGRAMS += tests/core/protocols
tests_core_protocols_SOURCES = tests/core/protocols.c
tests_core_protocols_CPPFLAGS = $(test_cppflags)
tests_core_protocols_LDADD = $(test_libs)

check_PROGRAMS += tests/core/real
tests_core_real_SOURCES = tests/core/real.c
tests_core_real_CPPFLAGS = $(test_cppflags)
tests_core_real_LDADD = $(test_libs)

check_PROGRAMS += tests/core/refusals
tests_core_refusals_SOURCES = tests/core/refusals.c
tests_core_refusals_CPPFLAGS = $(test_cppflags)
tests_core_refusals_LDADD = $(test_libs)

check_PROGRAMS += tests/core/slurm
tests_core_slurm_SOURCES = tests/core/slurm.c
tests_core_slurm_CPPFLAGS = $(test_cppflags)
tests_core_slurm_LDADD = $(test_libs)
