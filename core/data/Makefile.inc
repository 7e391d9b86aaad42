core_sources += \
	core/data/canvas.c core/data/canvas.h core/data/columns.c core/data/columns.h \
	core/data/csv.c core/data/csv.h core/data/dataset.c core/data/dataset.h \
	core/data/decode.c core/data/decode.h core/data/feed.c core/data/feed.h core/data/folder.c \
	core/data/findings.c core/data/findings.h \
	core/data/form.c core/data/form.h core/data/join.c core/data/key.c core/data/key.h core/data/listing.c core/data/listing.h \
	core/data/load.c core/data/load.h core/data/masks.c core/data/number.c core/data/number.h \
	core/data/objects.c core/data/objects.h core/data/picture.c core/data/picture.h \
	core/data/rows.c core/data/scan.c core/data/scan.h core/data/sheet.c core/data/sheet.h \
	core/data/source.c core/data/source.h core/data/store.c core/data/store.h core/data/table.c \
	core/data/text-file.c core/data/text-file.h core/data/tiles.c core/data/tiles.h \
	core/data/tissue.c core/data/tissue.h
