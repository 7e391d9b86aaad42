/* One folder, manifest or table as it was listed, before its images are read. */
#pragma once

#include "data/dataset.h"
#include "data/sheet.h"

typedef struct {
  MtSample sample;
  char *label, *group, *fold, *batch; /* NULL where there is none */
} MtEntry;

typedef struct {
  const MtDataSpec *spec;
  const char *path;
  gboolean needs_labels;
  gboolean outside;
  const char *const *training_columns; /* what an outside table must have */
  gboolean for_model;                  /* new data: faults of single samples wait for the scan */
  gboolean typed;                      /* its names are paths from the command line */
  gboolean descriptors;                /* its files hold descriptors; listing it can set this */
  const MtSheet *labels;               /* data.labels, or NULL */
  const char *mask_guess;              /* as in MtDataRequest */
  GPtrArray *notes;

  GArray *entries; /* MtEntry */
  MtMatrix *table; /* a row an entry; NULL for images */
  GStrv columns;
  gboolean numbered; /* the names are only the numbers of rows */
  guint cell_kinds;  /* a bit for each MtCellKind among the features, in earlier pieces too */
} MtSource;

/* Which columns of a sheet say what a row is; -1 where there is none. */
typedef struct {
  int image, mask, label, group, fold, id, batch;
} MtRoles;

#define MT_STEM "{stem}"

/* Lists source->path. Images come sorted by name, and names are unique. */
gboolean mt_source_read (MtSource *source, GError **error);
void mt_source_clear (MtSource *source);
void mt_source_start (MtSource *source);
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
gboolean mt_rows_list (MtSource *source, const MtSheet *sheet, GError **error);

/* See mt_sheet_read(). */
MtSheet *mt_rows_open (const MtSource *source, size_t piece, GError **error);

/* Gives each entry the group or batch that data.group or data.batch finds in its name. */
gboolean mt_entries_match_names (MtSource *source, GError **error);

/* The sheet that data.labels names. One that is @for_model may give groups alone. */
MtSheet *mt_labels_open (const MtDataSpec *spec, gboolean for_model, GError **error);
/* Whether source->labels has the column that data.group names, so that the data need not. */
gboolean mt_labels_have_groups (const MtSource *source);
/* Gives the entries their labels, and any groups, from source->labels. */
gboolean mt_labels_join (MtSource *source, GError **error);

/* Warns that a column seems to hold groups, if it does. */
gboolean mt_note_likely_group (const MtSource *source, const char *column);

/* Takes the source's entries and table, and its notes. */
MtDataset *mt_dataset_new (MtSource *source, const MtDataRequest *request, GError **error);

/* Of entries that hold every image file of a folder, makes the masks their images' masks. */
gboolean mt_masks_pair (MtSource *source, GError **error);
/* Where a data.mask with MT_STEM puts the mask of @image. */
char *mt_mask_path (const char *pattern, const char *image);

/* The data.mask that finds every one of these samples' masks, or NULL. */
char *mt_mask_pattern (const MtDataset *data);

gboolean mt_table_read (MtSource *source, const MtSheet *sheet, const MtRoles *roles,
                        GError **error);

static inline gboolean
mt_has_role (const MtRoles *roles, int column)
{
  return column == roles->image || column == roles->mask || column == roles->label ||
         column == roles->group || column == roles->fold || column == roles->id ||
         column == roles->batch;
}
