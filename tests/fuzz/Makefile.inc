# `make check` replays each target's seeds. scripts/fuzz links the same targets with libFuzzer.
EXTRA_DIST += scripts/fuzz tests/fuzz/seeds
fuzz_replay = tests/fuzz/replay.c tests/fuzz/target.c tests/fuzz/target.h

check_PROGRAMS += tests/fuzz/cache
tests_fuzz_cache_SOURCES = tests/fuzz/cache.c $(fuzz_replay)
tests_fuzz_cache_CPPFLAGS = $(test_cppflags)
tests_fuzz_cache_LDADD = $(test_libs)

check_PROGRAMS += tests/fuzz/model
tests_fuzz_model_SOURCES = tests/fuzz/model.c $(fuzz_replay)
tests_fuzz_model_CPPFLAGS = $(test_cppflags)
tests_fuzz_model_LDADD = $(test_libs)

check_PROGRAMS += tests/fuzz/npy
tests_fuzz_npy_SOURCES = tests/fuzz/npy.c $(fuzz_replay)
tests_fuzz_npy_CPPFLAGS = $(test_cppflags)
tests_fuzz_npy_LDADD = $(test_libs)

check_PROGRAMS += tests/fuzz/pipeline
tests_fuzz_pipeline_SOURCES = tests/fuzz/pipeline.c $(fuzz_replay)
tests_fuzz_pipeline_CPPFLAGS = $(test_cppflags)
tests_fuzz_pipeline_LDADD = $(test_libs)

check_PROGRAMS += tests/fuzz/table
tests_fuzz_table_SOURCES = tests/fuzz/table.c $(fuzz_replay)
tests_fuzz_table_CPPFLAGS = $(test_cppflags)
tests_fuzz_table_LDADD = $(test_libs)

# `make fuzzer TARGET=table` gives fuzz-table.
EXTRA_DIST += tests/fuzz/libfuzzer.c
fuzzer: core/libmicrotome.la
	$(AM_V_GEN)$(LIBTOOL) --quiet --tag=CC --mode=link $(CC) $(DEFS) -I. $(test_cppflags) \
	  $(AM_CFLAGS) $(CFLAGS) -fsanitize=fuzzer -no-install -o fuzz-$(TARGET) \
	  $(srcdir)/tests/fuzz/$(TARGET).c $(srcdir)/tests/fuzz/target.c \
	  $(srcdir)/tests/fuzz/libfuzzer.c core/libmicrotome.la $(CORE_LIBS)
.PHONY: fuzzer
