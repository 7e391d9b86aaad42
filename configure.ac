AC_INIT([microtome], [0.1.0])
AC_CONFIG_SRCDIR([core/include/microtome.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([build-config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.74])
PKG_CHECK_MODULES([CORE], [gmodule-no-export-2.0 json-glib-1.0 yaml-0.1 libxxhash libpng zlib])
PKG_CHECK_MODULES([BLAS], [openblas lapacke])
PKG_CHECK_MODULES([PNG], [libpng])
PKG_CHECK_MODULES([TIFF], [libtiff-4])
PKG_CHECK_MODULES([JPEG], [libjpeg])
AC_CHECK_LIB([csv], [csv_parse], [:], [AC_MSG_ERROR([libcsv is missing (Debian: libcsv-dev)])])

MT_OPTIONAL([OPENSLIDE], [openslide], [openslide], [whole slides], [libopenslide-dev])
MT_OPTIONAL([HDF5], [hdf5], [hdf5], [descriptors in HDF5 files], [libhdf5-dev])
MT_OPTIONAL([PANGO], [pango], [pangocairo], [heatmaps], [libpango1.0-dev])

dnl The tests compare with VLFeat and libsvm; the product links neither.
missing_for_tests=
PKG_CHECK_MODULES([CHECK], [check], [], [missing_for_tests="$missing_for_tests check"])
AC_CHECK_HEADER([vl/dsift.h], [], [missing_for_tests="$missing_for_tests libvlfeat-dev"])
AC_CHECK_HEADER([libsvm/svm.h], [], [missing_for_tests="$missing_for_tests libsvm-dev"])
AS_IF([test -n "$missing_for_tests"], [AC_MSG_WARN([make check needs:$missing_for_tests])])

MT_X86_KERNELS

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
WARNINGS="$WARNINGS -Wno-unused-parameter -Wno-missing-field-initializers"
dnl clang calls a g_autoptr() variable unused where freeing is all that it is for.
AC_CHECK_DECL([__clang__], [WARNINGS="$WARNINGS -Wno-unused-variable"])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
