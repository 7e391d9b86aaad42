core_sources += \
	core/data/columns.c core/data/columns.h core/data/csv.c core/data/csv.h \
	core/data/dataset.c core/data/dataset.h core/data/folder.c core/data/listing.c \
	core/data/listing.h core/data/masks.c core/data/number.c core/data/number.h \
	core/data/picture.c core/data/picture.h core/data/rows.c core/data/scan.c \
	core/data/scan.h core/data/sheet.c core/data/sheet.h core/data/source.c \
	core/data/source.h core/data/store.c core/data/store.h core/data/table.c
