#include "report/text.h"
#include <math.h>

enum { LINE_WIDTH = 100 };

char *
mt_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *out = g_string_new (NULL);

  for (const char *c = valid; *c; c = g_utf8_next_char (c)) {
    gunichar letter = g_utf8_get_char (c);
    gboolean barred = g_unichar_iscntrl (letter) || letter == 0xfffe || letter == 0xffff;

    g_string_append_unichar (out, barred ? ' ' : letter);
  }
  return g_string_free (out, FALSE);
}

static size_t
letter_width (const char *at)
{
  gunichar letter = g_utf8_get_char (at);

  if (letter < 0x80)
    return 1;
  return g_unichar_iszerowidth (letter) ? 0 : 1 + g_unichar_iswide (letter);
}

size_t
mt_text_width (const char *text)
{
  size_t width = 0;

  for (; *text; text = g_utf8_next_char (text))
    width += letter_width (text);
  return width;
}

char *
mt_shorten (const char *text, size_t width)
{
  g_autofree char *whole = mt_printable (text);
  size_t all = mt_text_width (whole), passed = 0;

  if (all <= width)
    return g_steal_pointer (&whole);
  const char *cut = whole, *rest = whole;

  for (; all - passed > width / 2; rest = g_utf8_next_char (rest)) {
    if (passed <= (width - 1) / 2)
      cut = rest;
    passed += letter_width (rest);
  }
  return g_strdup_printf ("%.*s…%s", (int) (cut - whole), whole, rest);
}

void
mt_append_markup (GString *out, const char *text)
{
  g_autofree char *printable = mt_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  g_string_append (out, escaped);
}

void
mt_append_latex (GString *out, const char *text)
{
  static const char *const commands[128] = {
    ['\\'] = "textbackslash", ['~'] = "textasciitilde", ['^'] = "textasciicircum",
    ['<'] = "textless",       ['>'] = "textgreater",    ['|'] = "textbar",
  };
  g_autofree char *printable = mt_printable (text);

  for (const char *c = printable; *c; c++)
    if ((guchar) *c < G_N_ELEMENTS (commands) && commands[(guchar) *c])
      g_string_append_printf (out, "\\%s{}", commands[(guchar) *c]);
    else if (strchr ("#$%&_{}", *c))
      g_string_append_printf (out, "\\%c", *c);
    else if (strchr ("[*`", *c) || (*c == '-' && c[1] == '-'))
      g_string_append_printf (out, "{%c}", *c); /* no argument of \\, and no ligature */
    else
      g_string_append_c (out, *c);
}

void
mt_append_wrapped (GString *out, const char *paragraph)
{
  g_autofree char *printable = mt_printable (paragraph);
  g_auto (GStrv) words = g_strsplit (printable, " ", -1);
  size_t used = 0;

  for (char **word = words; *word; word++) {
    size_t width = mt_text_width (*word);
    gboolean fits = used + 1 + width <= LINE_WIDTH;

    if (used)
      g_string_append_c (out, fits ? ' ' : '\n');
    used = used && fits ? used + 1 + width : width;
    g_string_append (out, *word);
  }
  g_string_append_c (out, '\n');
}

void
mt_append_list (GString *out, const GPtrArray *texts, const char *last, size_t most)
{
  size_t shown = texts->len > most ? most - 1 : texts->len;

  for (size_t i = 0; i < shown; i++) {
    if (i > 0 && i + 1 == texts->len)
      g_string_append_printf (out, " %s ", last);
    else if (i > 0)
      g_string_append (out, ", ");
    g_string_append (out, texts->pdata[i]);
  }
  if (shown < texts->len)
    g_string_append_printf (out, " %s %zu more", last, texts->len - shown);
}

guint
mt_add_distinct (GPtrArray *texts, char *text)
{
  guint place = texts->len;

  if (g_ptr_array_find_with_equal_func (texts, text, g_str_equal, &place))
    g_free (text);
  else
    g_ptr_array_add (texts, text);
  return place;
}

MtWord
mt_word (const char *format, ...)
{
  MtWord word;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (word.text, sizeof word.text, format, arguments);
  va_end (arguments);
  return word;
}

static MtWord
with_commas (size_t count)
{
  if (count < 1000)
    return mt_word ("%zu", count);
  return mt_word ("%s,%03zu", with_commas (count / 1000).text, count % 1000);
}

MtWord
mt_counted (size_t count, const char *noun)
{
  const char *plural = g_str_has_suffix (noun, "s") ? "es" : "s";

  if (!*noun)
    return with_commas (count);
  return mt_word ("%s %s%s", with_commas (count).text, noun, count == 1 ? "" : plural);
}

MtWord
mt_percent (double fraction)
{
  return isnan (fraction) ? mt_word ("-") : mt_word ("%.1f%%", round (1000 * fraction) / 10 + 0.0);
}

MtWord
mt_decimal (double value)
{
  return isnan (value) ? mt_word ("-") : mt_word ("%.3f", value);
}

MtWord
mt_p_value (double p)
{
  return p < 0.001 ? mt_word ("<0.001") : mt_decimal (p);
}
