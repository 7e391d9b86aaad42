/* One folder, manifest or table as it was listed, before its images are read. */
#pragma once

#include "data/dataset.h"
#include "data/sheet.h"

typedef struct {
  MtSample sample;
  char *label, *group, *fold; /* NULL where there is none */
} MtEntry;

typedef struct {
  const MtDataSpec *spec;
  const char *path;
  gboolean needs_labels;
  gboolean outside;
  const char *const *training_columns; /* what an outside table must have */
  GPtrArray *notes;

  GArray *entries; /* MtEntry */
  MtMatrix *table; /* a row an entry; NULL for images */
  GStrv columns;
} MtSource;

/* Which columns of a sheet say what a row is; -1 where there is none. */
typedef struct {
  int image, mask, label, group, fold, id;
} MtRoles;

#define MT_STEM "{stem}"

/* Lists source->path. Images come sorted by name, and names are unique. */
gboolean mt_source_read (MtSource *source, GError **error);
void mt_source_clear (MtSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtSource, mt_source_clear)

/* @unwanted has a flag for each entry. The rest keep their order. */
void mt_entries_remove (GArray *entries, const gboolean *unwanted);

static inline MtEntry *
mt_entry (const GArray *entries, size_t index)
{
  return &g_array_index (entries, MtEntry, index);
}

/* Each fills in entries, and for a table also table and columns. */
gboolean mt_folder_list (MtSource *source, GError **error);
gboolean mt_rows_list (MtSource *source, GError **error);

/* Of entries that hold every image file of a folder, makes the masks their images' masks. */
gboolean mt_masks_pair (MtSource *source, GError **error);
/* Where a data.mask with MT_STEM puts the mask of @image. */
char *mt_mask_path (const char *pattern, const char *image);

gboolean mt_table_read (MtSource *source, const MtSheet *sheet, const MtRoles *roles,
                        GError **error);

static inline gboolean
mt_has_role (const MtRoles *roles, int column)
{
  return column == roles->image || column == roles->mask || column == roles->label ||
         column == roles->group || column == roles->fold || column == roles->id;
}
