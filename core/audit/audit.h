/* Controls that tell how much of a score is real. docs/audit.md has each one's rule. */
#pragma once

#include "evaluate/analysis.h"
#include "run/run.h"

typedef enum { MT_PASSED, MT_NOTED, MT_ALARM, MT_SKIPPED } MtConcern;

typedef struct {
  const char *key, *title;
  double score; /* NaN where it could not be had */
  MtInterval interval;
  double chance;
} MtMeasure;

typedef struct {
  const char *key;
  double value;
} MtFigure;

typedef struct {
  guint32 first, second; /* samples */
  double likeness;       /* 1 for identical ones */
} MtTwins;

typedef struct {
  const char *key, *title;
  MtConcern concern;
  GString *verdict; /* plain sentences */
  GArray *measures, *figures, *twins;
} MtFinding;

typedef struct {
  const MtSpec *spec;
  const MtDataset *data;
  const MtVariant *variant;
  MtCache *cache;
  size_t memory;
  int shuffles;
  const char *choice; /* a sentence on how the variant was chosen; empty if there was no other */

  /* With groups honoured wherever the data allows that. */
  MtEvaluateSpec evaluate;
  MtSplits *splits;
  MtMeasure score;

  GPtrArray *findings; /* MtFinding */
} MtAudit;

/* @audit has its first seven members. */
gboolean mt_audit (MtAudit *audit, GError **error);
void mt_audit_clear (MtAudit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtAudit, mt_audit_clear)

/* Before any work. */
gboolean mt_audit_check_folder (const char *folder, GError **error);

/* Writes audit.json and audit.html, and adds what the terminal shows to @text. */
gboolean mt_audit_write (const MtAudit *audit, const char *folder, GString *text, GError **error);
