include_HEADERS = core/include/microtome.h
pkginclude_HEADERS = \
	core/include/microtome/base.h core/include/microtome/image.h \
	core/include/microtome/matrix.h core/include/microtome/node.h \
	core/include/microtome/param.h core/include/microtome/plugin.h \
	core/include/microtome/random.h core/include/microtome/reader.h \
	core/include/microtome/state.h core/include/microtome/training.h

lib_LTLIBRARIES = core/libmicrotome.la
core_libmicrotome_la_CPPFLAGS = $(core_cppflags)
core_libmicrotome_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
core_libmicrotome_la_LDFLAGS = -Wl,-z,defs
core_libmicrotome_la_LIBADD = $(CORE_LIBS) -lcsv -lm
core_libmicrotome_la_SOURCES = $(core_sources)

core_sources = \
	core/base/cpu.c core/base/cpu.h core/base/digest.c core/base/digest.h core/base/error.c \
	core/base/folds.c core/base/folds.h core/base/image.c core/base/matrix.c \
	core/base/memory.c core/base/memory.h \
	core/base/pool.c core/base/pool.h core/base/random.c core/base/text.c core/base/text.h \
	core/base/yaml.c core/base/yaml.h core/base/yaml-read.c \
	core/plugin/config.c core/plugin/config.h core/plugin/node.c core/plugin/node.h \
	core/plugin/params.c core/plugin/params.h core/plugin/registry.c core/plugin/registry.h \
	core/plugin/state.c core/plugin/state.h core/plugin/training.c \
	core/spec/expand.c core/spec/expand.h core/spec/override.c core/spec/override.h \
	core/spec/resolved.c core/spec/spec.c core/spec/spec.h \
	core/spec/variants.c core/spec/variants.h \
	core/evaluate/clusters.c core/evaluate/clusters.h core/evaluate/results.c \
	core/evaluate/results.h core/evaluate/splits.c core/evaluate/splits.h

include core/data/Makefile.inc
include core/report/Makefile.inc
