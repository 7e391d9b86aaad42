core_sources += core/data/csv.c core/data/csv.h core/data/dataset.h
