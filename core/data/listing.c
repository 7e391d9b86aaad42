#include "data/listing.h"

enum { MOST_ITEMS = 20 };

GPtrArray *
mt_listing_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

void
mt_listing_add (GPtrArray *list, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (list, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static char *
join (const GPtrArray *list, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (list->len, MOST_ITEMS); i++)
    g_string_append_printf (text, "%s%s", i ? separator : "", (char *) list->pdata[i]);
  if (list->len > MOST_ITEMS)
    g_string_append_printf (text, "%sand %u more", separator, list->len - MOST_ITEMS);
  return g_string_free (text, FALSE);
}

char *
mt_listing_text (const GPtrArray *list)
{
  return join (list, ", ");
}

gboolean
mt_listing_check (const GPtrArray *list, GError **error, const char *format, ...)
{
  va_list arguments;

  if (!list->len)
    return TRUE;
  va_start (arguments, format);
  g_autofree char *heading = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *items = join (list, "\n  ");

  return mt_refuse (error, "%s:\n  %s", heading, items);
}

void
mt_listing_note (const GPtrArray *list, GPtrArray *notes, const char *format, ...)
{
  va_list arguments;

  if (!list->len)
    return;
  va_start (arguments, format);
  g_autofree char *heading = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *items = mt_listing_text (list);

  mt_listing_add (notes, "%s (%u): %s", heading, list->len, items);
}
