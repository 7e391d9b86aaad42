/* Users' text and numbers, made fit to show. */
#pragma once

#include <microtome/base.h>

/* Valid UTF-8 on one line: a control character becomes a space. */
char *mt_printable (const char *text);
/* In the columns of a terminal. */
size_t mt_text_width (const char *text);
/* At most @width columns, with the middle left out. */
char *mt_shorten (const char *text, size_t width);

/* Each keeps @text as text: in HTML or SVG, and in LaTeX. */
void mt_append_markup (GString *out, const char *text);
void mt_append_latex (GString *out, const char *text);

/* Breaks lines between words, and ends the last. */
void mt_append_wrapped (GString *out, const char *paragraph);

/* "a, b and c" with @last as "and"; past @most, "a, b and 7 more". */
void mt_append_list (GString *out, const GPtrArray *texts, const char *last, size_t most);

/* Adds @text to @texts, which own it, unless it is there. Returns its place. */
guint mt_add_distinct (GPtrArray *texts, char *text);

/* A short text by value, for use within the expression that asks for it. */
typedef struct {
  char text[64];
} MtWord;

MtWord mt_word (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* "1 sample", "1,200 samples". An empty @noun gives the bare number. */
MtWord mt_counted (size_t count, const char *noun);
/* These give "-" for NaN. */
MtWord mt_percent (double fraction);
MtWord mt_decimal (double value);
MtWord mt_p_value (double p);
