/* The rows of a manifest or feature table as entries. */
#include "base/text.h"
#include "data/columns.h"
#include "data/decode.h"
#include "data/listing.h"
#include "data/number.h"
#include "data/source.h"
#include <math.h>

static gboolean
mask_is_pattern (const MtDataSpec *spec)
{
  return spec->mask && strstr (spec->mask, MT_STEM);
}

/* The column that data.@role names, else the one called @role. */
static gboolean
find_role (const MtSheet *sheet, const char *role, const char *setting, gboolean needed,
           int *column, GError **error)
{
  const char *name = setting ? setting : role;

  *column = mt_sheet_find (sheet, name);
  if (*column < 0 && !needed)
    *column = mt_sheet_find (sheet, role);
  for (guint j = 0; *column >= 0 && j < sheet->width; j++)
    if ((int) j != *column && g_ascii_strcasecmp (sheet->names[j], name) == 0 && !setting)
      return mt_refuse (error, "%s has both '%s' and '%s' as columns; rename one", sheet->path,
                        sheet->names[*column], sheet->names[j]);
  if (*column >= 0 || !needed)
    return TRUE;

  g_autofree char *hint = mt_suggest (name, (const char *const *) sheet->names);

  return mt_refuse (error, "%s has no column '%s'; set data.%s to the name of one: %s", sheet->path,
                    name, role, hint);
}

/* Exports often name each row's image; a setting can say that it is not to be read. */
static gboolean
is_spoken_for (const MtSource *source, const MtSheet *sheet, const MtRoles *roles, int column)
{
  const MtList *ignore = &source->spec->ignore;

  for (size_t i = 0; i < ignore->count; i++)
    if (mt_column_matches (sheet, column, ignore->texts[i]))
      return TRUE;
  return column == roles->id || column == roles->group || column == roles->label;
}

static gboolean
find_images (const MtSource *source, const MtSheet *sheet, MtRoles *roles, GError **error)
{
  const char *name = source->spec->image;
  gboolean needed = source->for_model ? !source->descriptors : name != NULL;

  if (source->for_model && name && mt_sheet_find (sheet, name) < 0 &&
      mt_sheet_find (sheet, "image") >= 0)
    name = NULL;
  if (!find_role (sheet, "image", name, needed, &roles->image, error))
    return FALSE;
  if (roles->image >= 0 && !needed && is_spoken_for (source, sheet, roles, roles->image))
    roles->image = -1;
  return TRUE;
}

/* A table may have a feature of that name. */
static gboolean
find_descriptors (MtSource *source, const MtSheet *sheet, MtRoles *roles, GError **error)
{
  const char *name = source->spec->descriptors;
  gboolean needed = name || source->for_model;
  float value;

  if (!find_role (sheet, "descriptors", name, needed, &roles->image, error))
    return FALSE;
  if (roles->image >= 0 && !needed &&
      (is_spoken_for (source, sheet, roles, roles->image) ||
       mt_cell_parse (mt_sheet_cell (sheet, 0, roles->image), &value) != MT_CELL_TEXT))
    roles->image = -1;
  source->descriptors = roles->image >= 0;
  return TRUE;
}

static gboolean
lists_descriptors (const MtSheet *sheet, int column)
{
  const char *first = mt_sheet_cell (sheet, 0, column);

  return !mt_name_is_readable (first, FALSE) && mt_name_is_readable (first, TRUE);
}

/* A column of images, or else of files of descriptors. */
static gboolean
find_files (MtSource *source, const MtSheet *sheet, MtRoles *roles, GError **error)
{
  const MtDataSpec *spec = source->spec;

  if (source->for_model && source->training_columns)
    return TRUE;
  if (!spec->descriptors && !(source->descriptors && mt_sheet_find (sheet, "descriptors") >= 0) &&
      !find_images (source, sheet, roles, error))
    return FALSE;
  if (roles->image < 0)
    return find_descriptors (source, sheet, roles, error);
  if (!source->for_model)
    source->descriptors = lists_descriptors (sheet, roles->image);
  return source->descriptors || mask_is_pattern (spec) || g_strcmp0 (spec->mask, MT_UNUSED) == 0 ||
         find_role (sheet, "mask", spec->mask, spec->mask && !source->for_model, &roles->mask,
                    error);
}

/* New data need not have the columns that a model's training data had. */
static gboolean
find_roles (MtSource *source, const MtSheet *sheet, MtRoles *roles, GError **error)
{
  const MtDataSpec *spec = source->spec;

  *roles = (MtRoles){ -1, -1, -1, -1, -1, -1, -1 };
  if (!find_role (sheet, "label", spec->label, source->needs_labels && !spec->labels, &roles->label,
                  error) ||
      !find_role (sheet, "group", spec->group,
                  spec->group && !source->for_model && !mt_labels_have_groups (source),
                  &roles->group, error) ||
      !find_role (sheet, "id", spec->id, spec->id && !source->for_model && !spec->labels,
                  &roles->id, error) ||
      !find_role (sheet, "fold", NULL, FALSE, &roles->fold, error) ||
      (spec->batch && !find_role (sheet, "batch", spec->batch, TRUE, &roles->batch, error)) ||
      !find_files (source, sheet, roles, error))
    return FALSE;
  if (roles->image < 0 && roles->id < 0 && !*sheet->names[0])
    roles->id = 0;
  return TRUE;
}

static gboolean
check_header (const MtSheet *sheet, GError **error)
{
  for (guint j = 0; j < sheet->width; j++) {
    float value;

    mt_cell_parse (sheet->names[j], &value);
    if (*sheet->names[j] && isnan (value))
      return TRUE;
  }
  return mt_refuse (error, "%s starts with numbers; add a row that names the columns", sheet->path);
}

/* pyradiomics can write a row for each feature. */
static gboolean
check_upright (const MtSheet *sheet, const MtDataSpec *spec, GError **error)
{
  const char *label = spec->label ? spec->label : "label";

  for (guint i = 0; i < sheet->rows->len; i++) {
    const char *first = mt_sheet_cell (sheet, i, 0);

    if (g_str_has_prefix (first, "diagnostics_") && !strpbrk (first, "./\\") &&
        mt_sheet_find (sheet, label) < 0)
      return mt_refuse (error,
                        "%s:%u: '%s' starts a row, so the table has a column for each sample; "
                        "transpose it",
                        sheet->path, mt_sheet_row (sheet, i)->line, first);
  }
  return TRUE;
}

/* NULL for an empty cell, or none. */
static char *
cell_text (const MtSheet *sheet, size_t row, int column)
{
  return column < 0 ? NULL : mt_sheet_trimmed (sheet, row, column);
}

static gboolean
check_filled (const MtSheet *sheet, int column, GError **error)
{
  g_autoptr (GPtrArray) lines = mt_listing_new ();

  if (column < 0)
    return TRUE;
  for (guint i = 0; i < sheet->rows->len; i++) {
    g_autofree char *text = cell_text (sheet, i, column);

    if (!text)
      mt_listing_add (lines, "line %u", mt_sheet_row (sheet, i)->line);
  }
  return mt_listing_check (lines, error,
                           "%s: column '%s' has empty cells; fill them in, or delete their rows",
                           sheet->path, sheet->names[column]);
}

static void
add_entries (MtSource *source, const MtSheet *sheet, const MtRoles *roles)
{
  source->numbered = roles->id < 0 && roles->image < 0;
  for (guint i = 0; i < sheet->rows->len; i++) {
    MtEntry entry = { .sample = { .name = cell_text (sheet, i, roles->id), .position = i },
                      .label = cell_text (sheet, i, roles->label),
                      .group = cell_text (sheet, i, roles->group),
                      .fold = source->outside ? NULL : cell_text (sheet, i, roles->fold),
                      .batch = cell_text (sheet, i, roles->batch) };

    if (!entry.sample.name && roles->image < 0)
      entry.sample.name = g_strdup_printf ("%zu", sheet->rows_before + i + 1);
    g_array_append_val (source->entries, entry);
  }
}

static char *
resolve (const char *folder, const char *path)
{
  return !path || g_path_is_absolute (path) ? g_strdup (path)
                                            : g_build_filename (folder, path, NULL);
}

/* With forward slashes; NULL for an empty cell. Where no file is called exactly that, one may be
 * without the spaces around it, or with its accents spelled the other way, as macOS does. */
static char *
cell_path (const MtSheet *sheet, size_t row, int column, const char *folder)
{
  g_autofree char *path = cell_text (sheet, row, column);

  if (!path)
    return NULL;

  const char *typed = mt_sheet_cell (sheet, row, column);

  for (int i = 0; i < 3 && (strlen (path) < strlen (typed) || !g_str_is_ascii (path)); i++) {
    g_autofree char *other =
        i ? g_utf8_normalize (path, -1, i == 1 ? G_NORMALIZE_NFC : G_NORMALIZE_NFD)
          : g_strdup (typed);
    g_autofree char *whole = resolve (folder, g_strdelimit (other, "\\", '/'));

    if (g_file_test (whole, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&other);
  }
  return g_strdelimit (g_steal_pointer (&path), "\\", '/');
}

static gboolean
add_files (MtSource *source, const MtSheet *sheet, const MtRoles *roles, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (sheet->path);
  g_autoptr (GPtrArray) absent = mt_listing_new ();
  g_autoptr (GPtrArray) unmasked = mt_listing_new ();
  guint found = 0;

  for (guint i = 0; i < sheet->rows->len; i++) {
    MtSample *sample = &mt_entry (source->entries, i)->sample;
    g_autofree char *image = cell_path (sheet, i, roles->image, folder);
    g_autofree char *mask = cell_path (sheet, i, roles->mask, folder);
    guint line = mt_sheet_row (sheet, i)->line;

    sample->image = resolve (folder, image);
    sample->mask = mask_is_pattern (source->spec) && !source->descriptors
                       ? mt_mask_path (source->spec->mask, sample->image)
                       : resolve (folder, mask);
    if (g_file_test (sample->image, G_FILE_TEST_EXISTS))
      found++;
    else
      mt_listing_add (absent, "line %u: %s", line, image);
    if (sample->mask && !g_file_test (sample->mask, G_FILE_TEST_EXISTS))
      mt_listing_add (absent, "line %u: %s", line, mask ? mask : sample->mask);
    if (roles->mask >= 0 && !mask)
      mt_listing_add (unmasked, "%s", image);
    if (!sample->name)
      sample->name = g_steal_pointer (&image);
  }
  if (source->for_model)
    return TRUE;
  mt_listing_note (unmasked, source->notes, "images without a mask, which are used whole");
  return mt_listing_check (
      absent, error, "%s names files that do not exist; paths start from %s%s", sheet->path, folder,
      found ? "" : " (for a feature table, put the image column in data.ignore)");
}

static void
note_unused (MtSource *source, const MtSheet *sheet, const MtRoles *roles)
{
  g_autoptr (GPtrArray) unused = mt_listing_new ();

  for (guint j = 0; j < sheet->width; j++) {
    const char *name = sheet->names[j];

    if (mt_has_role (roles, (int) j) || !*name)
      continue;
    if (!(roles->group < 0 && !source->spec->group && mt_note_likely_group (source, name)) &&
        roles->image >= 0)
      mt_listing_add (unused, "%s", name);
  }
  mt_listing_note (unused, source->notes, "columns of the manifest that are not used");
}

/* Spreadsheets put them below the samples. */
static void
note_summary_row (const MtSource *source, const MtSheet *sheet)
{
  guint last = sheet->rows->len - 1;
  const char *first = mt_sheet_cell (sheet, last, 0);

  if (g_regex_match_simple ("^(total|sum|mean|average):?$", first, G_REGEX_CASELESS, 0))
    mt_listing_add (
        source->notes,
        "%s:%u: the row '%s' is taken for a sample; if it sums up the others, delete it",
        sheet->path, mt_sheet_row (sheet, last)->line, first);
}

MtSheet *
mt_rows_open (const MtSource *source, size_t piece, GError **error)
{
  const MtDataSpec *spec = source->spec;
  const char *keys[] = { spec->label ? spec->label : "label", spec->image ? spec->image : "image",
                         spec->descriptors ? spec->descriptors : "descriptors",
                         source->training_columns ? source->training_columns[0] : NULL, NULL };
  gboolean required = source->for_model || (source->needs_labels && !spec->labels);

  return mt_sheet_read (source->path, (MtSheetKeys){ keys, required }, piece, error);
}

gboolean
mt_rows_list (MtSource *source, const MtSheet *sheet, GError **error)
{
  MtRoles roles;

  if (!check_header (sheet, error) || !check_upright (sheet, source->spec, error) ||
      !find_roles (source, sheet, &roles, error) || !check_filled (sheet, roles.image, error))
    return FALSE;
  if (source->needs_labels &&
      !((source->spec->labels || check_filled (sheet, roles.label, error)) &&
        check_filled (sheet, roles.group, error) && check_filled (sheet, roles.batch, error) &&
        (source->outside || check_filled (sheet, roles.fold, error))))
    return FALSE;
  if (source->outside && (roles.image < 0) != (source->training_columns != NULL))
    return mt_refuse (error,
                      "%s is a %s, unlike the training data; evaluate.test must be of the "
                      "same kind",
                      source->path, roles.image < 0 ? "feature table" : "list of images");
  add_entries (source, sheet, &roles);
  if (roles.label != 0)
    note_summary_row (source, sheet);
  if (!source->outside)
    note_unused (source, sheet, &roles);
  return roles.image >= 0 ? add_files (source, sheet, &roles, error)
                          : mt_table_read (source, sheet, &roles, error);
}
