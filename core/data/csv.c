#include "data/csv.h"
#include <string.h>

#define GUARD '\''

static gboolean
is_negative_number (const char *text)
{
  char *end;

  if (text[0] != '-' || text[strspn (text, "0123456789.eE+-")] != '\0')
    return FALSE;
  g_ascii_strtod (text, &end);
  return *end == '\0';
}

/* Text that already looks guarded is guarded again, so that undoing the guard is exact. */
static gboolean
needs_guard (const char *text)
{
  text += strspn (text, "' ");
  return *text && strchr ("=+-@\t\r", *text) && !is_negative_number (text);
}

void
mt_csv_append_text (GString *line, const char *text)
{
  /* Some spreadsheets split at semicolons or tabs, and readers trim spaces outside quotes. */
  gboolean quoted = strpbrk (text, ",;\"\t\r\n") || *text == ' ' || g_str_has_suffix (text, " ");

  if (quoted)
    g_string_append_c (line, '"');
  if (needs_guard (text))
    g_string_append_c (line, GUARD);
  for (const char *c = text; *c; c++) {
    if (*c == '"')
      g_string_append_c (line, '"');
    g_string_append_c (line, *c);
  }
  if (quoted)
    g_string_append_c (line, '"');
}

const char *
mt_csv_unguard (const char *cell)
{
  return cell + (*cell == GUARD && needs_guard (cell + 1));
}
