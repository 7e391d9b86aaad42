#include "data/csv.h"
#include <math.h>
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

void
mt_csv_add_number (GString *line, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_c (line, ',');
  if (!isnan (value))
    g_string_append (line, g_ascii_formatd (text, sizeof text, "%.9g", value));
}

/* Nine digits tell any two floats apart, so the file gives the same choices and scores. There can
 * be millions, and printf() would take most of the report's time. */
void
mt_csv_add_probability (GString *line, float value)
{
  if (!(value >= 0 && value <= 1)) {
    mt_csv_add_number (line, value);
    return;
  }
  if (value == 0 || value == 1) {
    g_string_append_len (line, value == 0 ? ",0" : ",1", 2);
    return;
  }
  char text[24] = ",0.", *end = text + 3;
  double scaled = value;
  int zeros = 0;

  for (; scaled < 0.1; zeros++)
    scaled *= 10;
  guint32 digits = MIN ((guint32) llrint (scaled * 1e9), 999999999);
  gboolean scientific = zeros > 3;

  if (scientific)
    text[1] = (char) ('0' + digits / 100000000);
  for (int i = 0; !scientific && i < zeros; i++)
    *end++ = '0';
  for (int i = 9 - scientific; i-- > 0; digits /= 10)
    end[i] = (char) ('0' + digits % 10);
  for (end += 9 - scientific; end[-1] == '0' && end[-2] != '.';)
    end--;
  if (scientific) {
    end = stpcpy (end, "e-");
    *end++ = (char) ('0' + (zeros + 1) / 10);
    *end++ = (char) ('0' + (zeros + 1) % 10);
  }
  g_string_append_len (line, text, end - text);
}

void
mt_csv_add_text (GString *line, const char *text)
{
  g_string_append_c (line, ',');
  mt_csv_append_text (line, text);
}

void
mt_csv_add_point (GString *line, MtPoint point)
{
  mt_csv_add_number (line, round (100.0 * point.x) / 100);
  mt_csv_add_number (line, round (100.0 * point.y) / 100);
}

void
mt_csv_add_class_headings (GString *line, GStrv classes)
{
  for (; *classes; classes++) {
    g_autofree char *heading = g_strconcat ("p_", *classes, NULL);

    mt_csv_add_text (line, heading);
  }
}
