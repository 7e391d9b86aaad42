/* What all test programs share. */
#pragma once

#include "base/cpu.h"
#include "base/pool.h"
#include "plugin/node.h"
#include "plugin/state.h"
#include <check.h>
#include <microtome.h>

/* Each test program defines it. */
Suite *test_suite (void);

/* A case whose tests may take minutes under the sanitizers, each in an empty working folder. */
TCase *test_case (Suite *suite, const char *name);

/* Whether MICROTOME_DATA is set; add the real-data tests only then. */
gboolean have_real_data (void);
char *real_data (const char *relative_path);

#define assert_no_error(error) ck_assert_msg (!(error), "%s", (error) ? (error)->message : "")
void assert_contains (const char *text, const char *part);
/* An MT_ERROR_INPUT whose message contains @part. */
void assert_refused (const GError *error, const char *part);

/* From a step such as "svm: {cost: 1}". It lives as long as the process. */
const MtConfig *config_of (const char *step);

/* Rows that are each their own group, with seed 1; @labels may be NULL. It lives as long as the
 * process. */
MtTraining *training_of (MtFlow flow, const MtMatrix *x, const guint32 *labels);

/* These must succeed. */
MtNode *fit_node (const char *step, const MtTraining *training);
MtMatrix *apply_node (const MtNode *node, const MtMatrix *in);
/* Makes any missing folders. */
void write_text (const char *path, const char *text);
char *read_text (const char *path);

/* Standard normal values. */
MtMatrix *random_matrix (size_t rows, size_t cols, guint64 seed);
double cosine (const float *a, const float *b, size_t count);
gboolean same_bits (const MtMatrix *a, const MtMatrix *b);
