/* The kernel between some of a machine's rows and all of them. A support vector's coefficient moves
 * in every round, and on wide rows its values cost far more to work out again than to fetch. */
#pragma once

#include "classifiers/problem.h"

/* Rows are named by their places in @rows, which must outlive it. */
typedef struct MtRowCache MtRowCache;
MtRowCache *mt_row_cache_new (const MtProblem *problem, MtRows rows);
void mt_row_cache_free (MtRowCache *cache);

/* Takes in those of @wanted that fit, if need be in the place of rows whose @coef is zero. */
void mt_row_cache_fill (MtRowCache *cache, MtRows wanted, const double *coef);

/* As mt_kernel_sums(), for places. Free with g_free(). */
double *mt_row_cache_sums (const MtRowCache *cache, MtRows from, const double *coef, MtRows to);
