#include "base/text.h"
#include <stdio.h>
#include <string.h>

/* Levenshtein's distance, ignoring case. */
static size_t
edit_distance (const char *a, const char *b)
{
  size_t length = strlen (b);
  g_autofree size_t *row = g_new (size_t, length + 1);

  for (size_t j = 0; j <= length; j++)
    row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;

    for (size_t j = 1; j <= length; j++) {
      size_t replaced = diagonal + (g_ascii_tolower (*a) != g_ascii_tolower (b[j - 1]));

      diagonal = row[j];
      row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
    }
  }
  return row[length];
}

char *
mt_suggest (const char *word, const char *const *known)
{
  const char *nearest = NULL;
  size_t least = strlen (word) > 3 ? 3 : 2;

  if (!known[0])
    return g_strdup ("there are none to choose from");
  for (size_t i = 0; known[i]; i++) {
    size_t distance = edit_distance (word, known[i]);

    if (distance < least && distance < strlen (known[i])) {
      least = distance;
      nearest = known[i];
    }
  }
  if (nearest)
    return g_strdup_printf ("did you mean '%s'?", nearest);

  g_autofree char *all = g_strjoinv (", ", (char **) known);
  return g_strdup_printf ("choose from %s", all);
}

char *
mt_real_text (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, "%.15g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  return g_strdup (text);
}

void
mt_warn (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  (void) fprintf (stderr, "microtome: warning: %s\n", message);
}

int
mt_compare_texts (const void *a, const void *b)
{
  return g_strcmp0 (*(char *const *) a, *(char *const *) b);
}
