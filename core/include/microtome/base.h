/* Errors, memory, parallel loops and the processor. */
#pragma once

#include <glib.h>
#include <stddef.h>

#define MT_API __attribute__ ((visibility ("default")))

#define MT_ERROR (mt_error_quark ())
MT_API GQuark mt_error_quark (void);

typedef enum {
  MT_ERROR_INPUT,  /* the user can mend it: exit status 2 */
  MT_ERROR_FAILED, /* anything else: exit status 1 */
} MtErrorCode;

/* Set MT_ERROR_INPUT and MT_ERROR_FAILED, and return FALSE. Give the cause and the way out;
 * the host adds the node's name and its place in the pipeline file. */
MT_API gboolean mt_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
MT_API gboolean mt_fail (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For a parallel loop that keeps an error for each item: passes on the first, frees the others,
 * and returns whether there was none. */
MT_API gboolean mt_first_error (GError **errors, size_t count, GError **error);

/* Memory aligned to 64 bytes, on huge pages where it is large. Never NULL. Free with g_free(). */
MT_API void *mt_alloc (size_t count, size_t size) G_GNUC_MALLOC;
MT_API void *mt_alloc0 (size_t count, size_t size) G_GNUC_MALLOC;

/* Calls @body for 0 .. @count - 1, on this thread and on any idle worker, and returns when all
 * are done. Loops may nest. Cut the work by its size alone and add partial sums in index order,
 * so that the number of threads never changes a result. */
typedef void (*MtLoopBody) (size_t index, void *data);
MT_API void mt_parallel_for (size_t count, MtLoopBody body, void *data);

typedef enum {
  MT_CPU_BASE,
  MT_CPU_AVX2,   /* x86-64-v3 */
  MT_CPU_AVX512, /* x86-64-v4 */
  MT_CPU_VNNI,   /* x86-64-v4 with AVX-512 VNNI */
} MtCpuLevel;

/* The widest instructions that kernels may use: the processor's, capped by MICROTOME_CPU. */
MT_API MtCpuLevel mt_cpu_level (void);
