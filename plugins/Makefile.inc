# Each folder adds its modules to plugin_LTLIBRARIES as plugins/NAME.la, code that several share
# to common_sources, and code that is built once for each instruction set to kernel_sources.
plugindir = $(libdir)/microtome
plugin_LTLIBRARIES =
common_sources = plugins/common/dispatch.h plugins/common/simd.h
kernel_sources =

# Every module carries its own copy of the shared code that it uses, so that the digest of its
# file covers all that it computes.
plugin_cflags = $(AM_CFLAGS) -fvisibility=hidden -ffunction-sections -fdata-sections
module_ldflags = -module -avoid-version -shared -Wl,-z,defs -Wl,--gc-sections
module_libs = core/libmicrotome.la $(GLIB_LIBS) -lm
numeric_libs = plugins/common/libcommon.la $(module_libs) $(BLAS_LIBS)
kernel_cflags = $(plugin_cflags) -ffp-contract=fast -fno-trapping-math

noinst_LTLIBRARIES += plugins/common/libcommon.la plugins/common/libbase.la
plugins_common_libcommon_la_SOURCES = $(common_sources)
plugins_common_libcommon_la_CFLAGS = $(plugin_cflags)
plugins_common_libcommon_la_LIBADD = plugins/common/libbase.la
plugins_common_libbase_la_SOURCES = $(kernel_sources)
plugins_common_libbase_la_CFLAGS = $(kernel_cflags)

if X86_KERNELS
x86_kernels = plugins/common/libavx2.la plugins/common/libavx512.la plugins/common/libvnni.la
avx512_cflags = $(kernel_cflags) -march=x86-64-v4 -mprefer-vector-width=512 -DMT_LANES=16
noinst_LTLIBRARIES += $(x86_kernels)
plugins_common_libcommon_la_LIBADD += $(x86_kernels)
plugins_common_libavx2_la_SOURCES = $(kernel_sources)
plugins_common_libavx2_la_CFLAGS = $(kernel_cflags) -march=x86-64-v3 -DMT_LANES=8 -DMT_LEVEL=_avx2
plugins_common_libavx512_la_SOURCES = $(kernel_sources)
plugins_common_libavx512_la_CFLAGS = $(avx512_cflags) -DMT_LEVEL=_avx512
plugins_common_libvnni_la_SOURCES = $(kernel_sources)
plugins_common_libvnni_la_CFLAGS = $(avx512_cflags) -mavx512vnni -DMT_LEVEL=_vnni
endif

include plugins/common/Makefile.inc
include plugins/helpers/Makefile.inc
include plugins/readers/Makefile.inc
include plugins/preprocessors/Makefile.inc
include plugins/extractors/Makefile.inc
include plugins/encoders/Makefile.inc
include plugins/reducers/Makefile.inc
include plugins/selectors/Makefile.inc
include plugins/classifiers/Makefile.inc
include plugins/forests/Makefile.inc
include plugins/command/Makefile.inc

# The library looks for plugins in the folder `microtome` beside it, in the build tree too.
all-local: core/.libs/microtome core/.libs/microtome-source core/.libs/pkgconfig/microtome.pc
core/.libs/microtome: core/libmicrotome.la
	$(AM_V_at)$(MKDIR_P) plugins/.libs && rm -f $@ && $(LN_S) ../../plugins/.libs $@
