/* A kernel is written once, in a file listed in kernel_sources, and built for each level:
 *
 *   MT_KERNEL_DECLARE (void, scale, (float *x, size_t n));    in a header
 *   void MT_KERNEL (scale) (float *x, size_t n) { ... }       in the kernel's file
 *   MT_CALL (scale) (x, n);                                   anywhere else
 */
#pragma once

#include <microtome.h>

/* Floats in the widest vector of any level. */
#define MT_MOST_LANES 16

#ifdef MT_X86_KERNELS
#define MT_KERNEL_DECLARE(type, name, arguments)                                                   \
  type name##_base arguments, name##_avx2 arguments, name##_avx512 arguments, name##_vnni arguments
#define MT_CALL(name)                                                                              \
  ((__typeof__ (&name##_base)[]){ name##_base, name##_avx2, name##_avx512,                         \
                                  name##_vnni })[mt_cpu_level ()]
#else
#define MT_KERNEL_DECLARE(type, name, arguments) type name##_base arguments
#define MT_CALL(name) name##_base
#endif
