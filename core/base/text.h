/* Small helpers for messages. */
#pragma once

#include <microtome/base.h>

/* The end of a message about an unknown @word: "did you mean 'x'?" if one of the NULL-ended
 * @known is near, else "choose from a, b, c". */
char *mt_suggest (const char *word, const char *const *known);

/* The shortest text that reads back as @value, in any locale. */
char *mt_real_text (double value);

/* For sorting an array of texts. */
int mt_compare_texts (const void *a, const void *b);

/* Writes "microtome: warning: ..." to standard error. */
void mt_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);
