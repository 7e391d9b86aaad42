/* A linear machine for the problems on which SMO crawls: classes that overlap, few columns and a
 * high cost. */
#pragma once

#include "classifiers/problem.h"

/* Past this, the columns x columns system is too slow to factor. */
#define MT_INTERIOR_COLS 2048

/* Weights on the centred columns and then the bias, for @rows of two classes, of which @first is
 * positive. @tolerance is the duality gap as a share of the objective. Free with g_free(). */
double *mt_interior_solve (const MtProblem *problem, MtRows rows, guint32 first, double tolerance);
