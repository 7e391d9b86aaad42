core_sources += core/data/csv.h core/data/dataset.h
