core_sources += \
	core/evaluate/analysis.c core/evaluate/analysis.h core/evaluate/bootstrap.c \
	core/evaluate/bootstrap.h core/evaluate/cases.c core/evaluate/cases.h \
	core/evaluate/classes.c core/evaluate/classes.h core/evaluate/inference.c \
	core/evaluate/inference.h core/score/metrics.c core/score/metrics.h \
	core/score/roc.c core/score/roc.h core/evaluate/selection.c \
	core/evaluate/selection.h core/evaluate/significance.c core/evaluate/significance.h \
	core/report/across.c core/report/chart.c core/report/chart.h core/report/csv-files.c \
	core/report/files.h core/report/json.c core/report/output.c core/report/output.h \
	core/report/page.c core/report/page.h core/report/ranking.c core/report/ranking.h \
	core/report/report.c core/report/report.h core/report/show-exhibits.c \
	core/report/show-methods.c core/report/show-mistakes.c core/report/show-pipeline.c \
	core/report/show-scores.c core/report/show-selection.c core/report/show-variants.c \
	core/report/stored.c core/report/stored.h core/report/svg.c core/report/svg.h \
	core/report/table.c core/report/table.h core/report/terminal.c core/report/text.c \
	core/report/text.h core/report/words.c core/report/words.h

core_sources += \
	core/report/calls.c core/report/calls.h core/report/geojson.c core/report/heatmap.c \
	core/report/heatmap.h
