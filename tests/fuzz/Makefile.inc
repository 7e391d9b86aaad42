# `make check` replays each target's seeds. scripts/fuzz links the same targets with libFuzzer.
EXTRA_DIST += scripts/fuzz tests/fuzz/seeds
fuzz_target = tests/fuzz/target.c tests/fuzz/target.h
# The first has main(), which needs the suite in the second.
fuzz_libs = tests/libsupport.la tests/fuzz/libreplay.la $(test_libs)

check_LTLIBRARIES += tests/fuzz/libreplay.la
tests_fuzz_libreplay_la_SOURCES = tests/fuzz/replay.c $(fuzz_target)
tests_fuzz_libreplay_la_CPPFLAGS = $(test_cppflags)

check_PROGRAMS += tests/fuzz/cache
tests_fuzz_cache_SOURCES = tests/fuzz/cache.c
tests_fuzz_cache_CPPFLAGS = $(test_cppflags)
tests_fuzz_cache_LDADD = $(fuzz_libs)

check_PROGRAMS += tests/fuzz/model
tests_fuzz_model_SOURCES = tests/fuzz/model.c
tests_fuzz_model_CPPFLAGS = $(test_cppflags)
tests_fuzz_model_LDADD = $(fuzz_libs)

check_PROGRAMS += tests/fuzz/npy
tests_fuzz_npy_SOURCES = tests/fuzz/npy.c
tests_fuzz_npy_CPPFLAGS = $(test_cppflags)
tests_fuzz_npy_LDADD = $(fuzz_libs)

check_PROGRAMS += tests/fuzz/pipeline
tests_fuzz_pipeline_SOURCES = tests/fuzz/pipeline.c
tests_fuzz_pipeline_CPPFLAGS = $(test_cppflags)
tests_fuzz_pipeline_LDADD = $(fuzz_libs)

check_PROGRAMS += tests/fuzz/table
tests_fuzz_table_SOURCES = tests/fuzz/table.c
tests_fuzz_table_CPPFLAGS = $(test_cppflags)
tests_fuzz_table_LDADD = $(fuzz_libs)

# `make fuzzer TARGET=table` gives fuzz-table.
EXTRA_DIST += tests/fuzz/libfuzzer.c
fuzzer: core/libmicrotome.la
	$(AM_V_GEN)$(LIBTOOL) --quiet --tag=CC --mode=link $(CC) $(DEFS) -I. $(test_cppflags) \
	  $(AM_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -no-install -o fuzz-$(TARGET) \
	  $(srcdir)/tests/fuzz/$(TARGET).c $(srcdir)/tests/fuzz/target.c \
	  $(srcdir)/tests/fuzz/libfuzzer.c core/libmicrotome.la $(CORE_LIBS)
.PHONY: fuzzer
