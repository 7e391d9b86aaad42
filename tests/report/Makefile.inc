report_study = tests/report/study.c tests/report/study.h

check_PROGRAMS += tests/report/statistics
tests_report_statistics_SOURCES = tests/report/statistics.c $(report_study)
tests_report_statistics_CPPFLAGS = $(test_cppflags)
tests_report_statistics_LDADD = $(test_libs)

check_PROGRAMS += tests/report/files
tests_report_files_SOURCES = tests/report/files.c $(report_study)
tests_report_files_CPPFLAGS = $(test_cppflags)
tests_report_files_LDADD = $(test_libs)
