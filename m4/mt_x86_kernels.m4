dnl Builds the AVX2 and AVX-512 kernels where the compiler has them. They are chosen at run time.
AC_DEFUN([MT_X86_KERNELS], [
  AC_ARG_ENABLE([x86-kernels],
    [AS_HELP_STRING([--disable-x86-kernels], [build the portable kernels alone])])
  AC_MSG_CHECKING([whether to build the x86 kernels])
  AS_IF([test "$enable_x86_kernels" != no], [
    mt_saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -march=x86-64-v4 -mavx512vnni"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[return __builtin_cpu_supports ("avx512vnni");]])],
      [enable_x86_kernels=yes], [enable_x86_kernels=no])
    CFLAGS=$mt_saved_CFLAGS])
  AC_MSG_RESULT([$enable_x86_kernels])
  AM_CONDITIONAL([X86_KERNELS], [test "$enable_x86_kernels" = yes])
])
