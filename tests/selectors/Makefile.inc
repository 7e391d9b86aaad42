check_PROGRAMS += tests/selectors/rankings
tests_selectors_rankings_SOURCES = tests/selectors/rankings.c
tests_selectors_rankings_CPPFLAGS = $(test_cppflags)
tests_selectors_rankings_LDADD = $(test_libs)

check_PROGRAMS += tests/selectors/searches
tests_selectors_searches_SOURCES = tests/selectors/searches.c $(classifier_samples)
tests_selectors_searches_CPPFLAGS = $(test_cppflags)
tests_selectors_searches_LDADD = $(test_libs)
