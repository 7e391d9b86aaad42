/* report.html while it is written, and its sections. A section with nothing to show adds nothing.
 */
#pragma once

#include "report/chart.h"
#include "report/output.h"
#include "report/table.h"
#include "report/words.h"

/* So many of the best variants get figures of their own. */
enum { MT_DETAILED = 20 };

typedef struct {
  const MtAnalysis *analysis;
  MtOutput *output;
  GString *body, *contents;
} MtPage;

/* The next heading, which the table of contents also lists. */
void mt_page_section (MtPage *page, const char *title);
void mt_page_element (MtPage *page, const char *tag, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Takes @svg, shows it, and saves it as figures/@name.svg. */
void mt_page_figure (MtPage *page, GString *svg, const char *name, const char *caption_format, ...)
    G_GNUC_PRINTF (4, 5);

/* Writes the page as the file @name, under a title made of @prefix and the spec's files. */
void mt_page_write (MtPage *page, const char *prefix, const MtSpec *spec, const char *name);

void mt_show_ranking (MtPage *page);
void mt_show_spread (MtPage *page);
void mt_show_tuning (MtPage *page);
void mt_show_selection (MtPage *page);
void mt_show_variants (MtPage *page);
void mt_show_mistakes (MtPage *page);
void mt_show_exhibits (MtPage *page);
void mt_show_pipeline (MtPage *page);
void mt_show_times (MtPage *page);
void mt_show_methods (MtPage *page);

/* Part of a variant's details. */
void mt_show_kept_features (MtPage *page, const MtEntry *entry);

static inline size_t
mt_rank_of (const MtAnalysis *analysis, const MtEntry *entry)
{
  return (size_t) (entry - analysis->entries) + 1;
}

static inline gboolean
mt_is_detailed (const MtAnalysis *analysis, const MtEntry *entry)
{
  return mt_rank_of (analysis, entry) <= MT_DETAILED || entry == analysis->baseline;
}

static inline MtAxis
mt_score_axis (const MtAnalysis *analysis)
{
  return mt_axis (mt_metric_words (analysis->metric), analysis->metric != MT_AUC);
}
