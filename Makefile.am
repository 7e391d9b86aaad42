ACLOCAL_AMFLAGS = -I m4

AM_CFLAGS = -std=gnu11 -fno-math-errno $(WARNINGS)
public_cppflags = -D_GNU_SOURCE -I$(srcdir)/core/include $(GLIB_CFLAGS)
if X86_KERNELS
public_cppflags += -DMT_X86_KERNELS
endif

# Plugins are the default target: they see the public headers and nothing else of core.
AM_CPPFLAGS = $(public_cppflags) -I$(srcdir)/plugins $(BLAS_CFLAGS) $(PNG_CFLAGS) \
	$(TIFF_CFLAGS) $(JPEG_CFLAGS)
core_cppflags = $(public_cppflags) -I$(srcdir)/core $(CORE_CFLAGS)

noinst_LTLIBRARIES =
noinst_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
dist_check_SCRIPTS =
nobase_dist_pkgdata_DATA =
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
EXTRA_DIST = autogen.sh CHANGELOG.md LICENSE README.md docs
CLEANFILES =

include core/Makefile.inc
include plugins/Makefile.inc
include pipelines/Makefile.inc
include templates/Makefile.inc
include share/Makefile.inc
include examples/Makefile.inc
include tests/Makefile.inc
include scripts/Makefile.inc
