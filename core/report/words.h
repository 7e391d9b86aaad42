/* A run in plain sentences, the same in the terminal and in the report. */
#pragma once

#include "evaluate/analysis.h"
#include "report/text.h"

/* A percentage, or a decimal for the AUC. */
MtWord mt_score_word (MtMetric metric, double score);
/* "80.1% to 85.3%" */
MtWord mt_interval_word (MtMetric metric, MtInterval interval);
/* "sample" or "group" */
const char *mt_unit_key (MtUnit unit);
/* As in the result files. */
const char *mt_verdict_key (MtVerdict verdict, gboolean with_baseline);

/* "120 images in 3 classes from 12 groups" */
void mt_append_data_words (GString *out, const MtDataset *data);
/* "stratified 5-fold cross-validation, repeated 3 times" */
void mt_append_protocol_words (GString *out, const MtResults *results);
/* A sentence with both. */
char *mt_run_sentence (const MtAnalysis *analysis);
/* What the ranking's columns mean. */
char *mt_ranking_caption (const MtAnalysis *analysis);
/* What the cells of a confusion matrix count. */
MtWord mt_confusion_words (const MtAnalysis *analysis);

/* Paragraphs on which variant won, and how sure that is. */
GStrv mt_verdict (const MtAnalysis *analysis);
