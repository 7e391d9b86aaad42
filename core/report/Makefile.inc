core_sources += \
	core/evaluate/analysis.c core/evaluate/analysis.h core/evaluate/bootstrap.c \
	core/evaluate/bootstrap.h core/evaluate/cases.c core/evaluate/cases.h \
	core/evaluate/classes.c core/evaluate/classes.h core/evaluate/inference.c \
	core/evaluate/inference.h core/evaluate/metrics.c core/evaluate/metrics.h \
	core/evaluate/roc.c core/evaluate/roc.h core/evaluate/significance.c \
	core/evaluate/significance.h core/report/across.c core/report/csv-files.c \
	core/report/files.h core/report/json.c core/report/output.c core/report/output.h \
	core/report/ranking.c core/report/ranking.h core/report/report.c core/report/report.h \
	core/report/stored.c core/report/stored.h core/report/table.c core/report/table.h \
	core/report/terminal.c core/report/text.c core/report/text.h core/report/words.c \
	core/report/words.h
