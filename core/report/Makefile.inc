core_sources += \
	core/evaluate/analysis.c core/evaluate/analysis.h core/evaluate/cases.c \
	core/evaluate/cases.h core/evaluate/metrics.c core/evaluate/metrics.h \
	core/evaluate/roc.c core/evaluate/roc.h core/report/csv-files.c \
	core/report/files.h core/report/output.c core/report/output.h \
	core/report/report.c core/report/report.h
