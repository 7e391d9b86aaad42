/* Messages and notes that name many files, rows or columns. */
#pragma once

#include <microtome/base.h>

/* A list is an array of texts that it owns. */
GPtrArray *mt_listing_new (void);
void mt_listing_add (GPtrArray *list, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The first few items with commas between, and how many more there are. */
char *mt_listing_text (const GPtrArray *list);

/* TRUE if @list is empty. Otherwise refuses with the heading and, a line each, the first items. */
gboolean mt_listing_check (const GPtrArray *list, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Unless @list is empty, adds "heading (count): items" to @notes. */
void mt_listing_note (const GPtrArray *list, GPtrArray *notes, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
