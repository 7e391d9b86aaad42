/* Scores read back from the results.json of this or an earlier release. */
#pragma once

#include <microtome/base.h>

typedef struct {
  char *name;
  double score; /* NaN if it failed */
} MtStoredVariant;

typedef struct {
  char *metric, *digest;
  GArray *variants; /* MtStoredVariant */
} MtStored;

/* @path is a result folder, or its results.json. */
MtStored *mt_stored_read (const char *path, GError **error);
void mt_stored_free (MtStored *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtStored, mt_stored_free)

/* NaN if the variant is absent or failed. */
double mt_stored_score (const MtStored *stored, const char *name);
