EXTRA_DIST += debian/control debian/rules debian/source/format scripts/check-install scripts/package

EXTRA_DIST += \
	scripts/count-tests.awk scripts/demo scripts/lint scripts/setup.sh scripts/slurm scripts/test \
	.clang-format .clang-tidy mypy.ini ruff.toml tests/leaks.supp tests/glib-locks.c scripts/races

EXTRA_DIST += \
	bench/run bench/__init__.py bench/__main__.py bench/harness.py bench/machine.py \
	bench/peers/__init__.py bench/peers/common.py bench/peers/fisher.py \
	bench/peers/grid_search.py bench/peers/mixture.py bench/peers/nodes.py \
	bench/peers/vlfeat.py bench/suites/__init__.py bench/suites/fisher.py \
	bench/suites/nodes.py bench/suites/reducers.py bench/suites/scaling.py \
	bench/suites/sharing.py bench/suites/tuning.py bench/peers/cell_features.py \
	bench/peers/ranger.R bench/peers/tabular.py bench/suites/cells.py bench/suites/selection.py \
	bench/mosaic.py bench/peers/read_table.py bench/suites/models.py \
	bench/peers/every_encoder.py bench/peers/every_node.py bench/suites/everywhere.py bench/suites/tenfold.py

noinst_PROGRAMS += scripts/demo-images
scripts_demo_images_SOURCES = scripts/demo-images.c
scripts_demo_images_LDADD = $(PNG_LIBS) $(GLIB_LIBS) -lm

# The installed program must find its library, plugins and pipelines by itself, and a plugin must
# build from the installed files alone.
installed = MICROTOME_PLUGIN_PATH=installcheck/mrmr '$(bindir)/microtome'
installcheck-local: scripts/demo-images$(EXEEXT)
	rm -rf installcheck
	scripts/demo-images installcheck/images
	cp -r '$(docdir)/examples/mrmr' installcheck/
	PKG_CONFIG_PATH='$(pkgconfigdir)' $(MAKE) -C installcheck/mrmr
	$(installed) plugin check installcheck/mrmr/mrmr.so
	$(installed) run demo installcheck/images --no-cache \
	  --set evaluate.folds=2 --set evaluate.repeats=1 --out installcheck/results
	test -s installcheck/results/report.html
	echo 'pipeline: [intensity]' >installcheck/measure.yaml
	$(installed) features installcheck/measure.yaml installcheck/images --no-cache \
	  --out installcheck/table.csv
	$(installed) run installcheck/mrmr/pipeline.yaml installcheck/table.csv --no-cache \
	  --out installcheck/selectors
	grep -q '^mrmr' installcheck/selectors/summary.csv
	rm -rf installcheck

# `make tidy FILE=core/base/pool.c`, for scripts/lint. A kernel is checked at the widest level.
# The analyser gets its shallow mode's budget of states for a function; loops use up any budget.
if X86_KERNELS
tidy_kernel_flags = -march=x86-64-v4 -mavx512vnni -DMT_LANES=16 -DMT_LEVEL=_vnni
endif
tidy:
	case ' $(kernel_sources) ' in *' $(FILE) '*) level='$(tidy_kernel_flags)' ;; *) level= ;; esac; \
	clang-tidy --quiet '$(srcdir)/$(FILE)' -- -std=gnu11 -fno-caret-diagnostics $$level \
	  -Xclang -analyzer-config -Xclang max-nodes=75000 \
	  $(DEFS) -I. $(AM_CPPFLAGS) $(microtome_CPPFLAGS) $(test_cppflags) \
	  $(OPENSLIDE_CFLAGS) $(HDF5_CFLAGS) $(PANGO_CFLAGS)
.PHONY: tidy
