core_sources += core/evaluate/metrics.h core/report/report.h
