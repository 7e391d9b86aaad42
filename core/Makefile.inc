include_HEADERS = core/include/microtome.h
pkginclude_HEADERS = \
	core/include/microtome/base.h core/include/microtome/image.h \
	core/include/microtome/matrix.h core/include/microtome/node.h \
	core/include/microtome/param.h core/include/microtome/plugin.h \
	core/include/microtome/random.h core/include/microtome/ranking.h \
	core/include/microtome/reader.h core/include/microtome/subset.h \
	core/include/microtome/state.h core/include/microtome/training.h

lib_LTLIBRARIES = core/libmicrotome.la
core_libmicrotome_la_CPPFLAGS = $(core_cppflags)
core_libmicrotome_la_CFLAGS = $(AM_CFLAGS) -fno-semantic-interposition
# Raise the first and last number when the public headers gain something. The soname changes only
# with MT_ABI_VERSION.
core_libmicrotome_la_LDFLAGS = -Wl,-z,defs -version-info 1:0:1
core_libmicrotome_la_LIBADD = $(CORE_LIBS) -lcsv -lm
core_libmicrotome_la_SOURCES = $(core_sources)

# In a folder such as /usr/local/lib, the loader finds a library only through its cache.
install-exec-hook:
	if test -z '$(DESTDIR)' && test -w /etc/ld.so.cache; then PATH="$$PATH:/sbin" ldconfig; fi

core_sources = \
	core/base/cpu.c core/base/cpu.h core/base/digest.c core/base/digest.h core/base/error.c \
	core/base/folds.c core/base/folds.h core/base/image.c core/base/matrix.c \
	core/base/team.c core/base/team.h \
	core/base/depth.c core/base/depth.h core/base/json.c core/base/json.h \
	core/base/memory.c core/base/memory.h core/base/resample.c \
	core/base/pool.c core/base/pool.h core/base/random.c core/base/text.c core/base/text.h \
	core/base/yaml.c core/base/yaml.h core/base/yaml-read.c \
	core/plugin/config.c core/plugin/config.h core/plugin/node.c core/plugin/node.h \
	core/plugin/class.c core/plugin/class.h core/plugin/module.c core/plugin/module.h \
	core/plugin/params.c core/plugin/params.h core/plugin/registry.c core/plugin/registry.h \
	core/plugin/selector.c core/plugin/selector.h core/plugin/subset.c core/plugin/subset.h \
	core/plugin/state.c core/plugin/state.h core/plugin/training.c \
	core/spec/expand.c core/spec/expand.h core/spec/override.c core/spec/override.h \
	core/spec/resolved.c core/spec/spec.c core/spec/spec.h \
	core/spec/variants.c core/spec/variants.h \
	core/evaluate/clusters.c core/evaluate/clusters.h core/evaluate/results.c \
	core/evaluate/results.h core/evaluate/splits.c core/evaluate/splits.h \
	core/evaluate/criterion.c core/evaluate/criterion.h

include core/data/Makefile.inc
include core/report/Makefile.inc
include core/audit/Makefile.inc

core_sources += \
	core/plan/flow.c core/plan/flow.h core/plan/graph.c core/plan/graph.h \
	core/plan/route.c core/plan/route.h core/plan/usable.c core/plan/usable.h \
	core/model/model.c core/model/model.h core/model/safetensors.c core/model/safetensors.h \
	core/run/describe.c core/run/describe.h core/run/draw.c core/run/draw.h \
	core/run/predict.c core/run/predict.h core/run/tiled.c core/run/tiled.h \
	core/run/train.c core/run/train.h core/run/view.c core/run/view.h \
	core/run/visit.c core/run/visit.h \
	core/run/cache.c core/run/cache.h core/run/compute.c core/run/compute.h \
	core/run/executor.c core/run/executor.h core/run/export.c core/run/export.h \
	core/run/pack.c core/run/pack.h \
	core/run/progress.c core/run/progress.h core/run/run.c core/run/run.h \
	core/run/sampling.c core/run/sampling.h core/run/search.c core/run/search.h \
	core/run/stream.c core/run/stream.h core/run/study.c core/run/study.h \
	core/run/tree.c core/run/tree.h core/run/values.c core/run/values.h

bin_PROGRAMS = microtome
microtome_CPPFLAGS = $(core_cppflags) -DPKGDATADIR='"$(pkgdatadir)"'
microtome_LDADD = core/libmicrotome.la $(CORE_LIBS) -lm
microtome_SOURCES = \
	core/cli/cache.c core/cli/check.c core/cli/cli.h core/cli/compare.c core/cli/features.c \
	core/cli/feature-file.c core/cli/feature-file.h core/cli/interrupt.c core/cli/interrupt.h \
	core/cli/array.c core/cli/array.h core/cli/sbatch.c core/cli/sbatch.h \
	core/cli/slurm.c core/cli/slurm.h \
	core/cli/draft.c core/cli/draft.h core/cli/heatmaps.c core/cli/heatmaps.h \
	core/cli/audit.c core/cli/predict.c core/cli/train.c \
	core/cli/pipelines.c core/cli/plugin.c core/cli/scaffold.c core/cli/scaffold.h \
	core/cli/schema.c core/cli/schema.h core/cli/shipped.c core/cli/shipped.h \
	core/cli/job.c core/cli/job.h core/cli/main.c core/cli/nodes.c core/cli/run.c

include core/check/Makefile.inc
