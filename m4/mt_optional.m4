# MT_OPTIONAL(VARIABLE, name, pkg-config module, what needs it, Debian package)
# Defines the conditional and macro HAVE_VARIABLE, and warns where the library is missing.
AC_DEFUN([MT_OPTIONAL], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $4])])
  have_$2=no
  AS_IF([test "$with_$2" != no], [PKG_CHECK_MODULES([$1], [$3], [have_$2=yes], [:])])
  AS_IF([test "$have_$2" = yes], [AC_DEFINE([HAVE_$1], [1], [Whether $3 is there.])],
        [test "$with_$2" = yes], [AC_MSG_ERROR([$3 is missing (Debian: $5)])],
        [test "$with_$2" != no],
        [AC_MSG_WARN([$3 is missing (Debian: $5), so this build lacks $4])])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$2" = yes])
])
