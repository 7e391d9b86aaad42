#include "cli/feature-file.h"

#include "data/csv.h"
#include "plugin/node.h"

enum { NPY_HEADER_BYTES = 128, NPY_PREFIX_BYTES = 10 };

gboolean
mt_feature_file_choose (MtFeatureFile *file, const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  file->npy = g_str_has_suffix (lower, ".npy");
  return file->npy || g_str_has_suffix (lower, ".csv") ||
         mt_refuse (error, "--out %s: the name must end in .csv or .npy", path);
}

/* Version 1.0 of the format. It has a fixed length, so that it can be written again at the end. */
static void
put_npy_header (MtFeatureFile *file)
{
  g_autofree char *fields =
      g_strdup_printf ("{'descr': '%cf4', 'fortran_order': False, 'shape': (%zu, %zu), }",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', file->rows, file->cols);
  g_autofree char *text =
      g_strdup_printf ("%-*s\n", NPY_HEADER_BYTES - NPY_PREFIX_BYTES - 1, fields);
  const guint8 prefix[NPY_PREFIX_BYTES] = { 0x93, 'N', 'U',
                                            'M',  'P', 'Y',
                                            1,    0,   NPY_HEADER_BYTES - NPY_PREFIX_BYTES };

  mt_draft_write (file->draft, prefix, sizeof prefix);
  mt_draft_write (file->draft, text, NPY_HEADER_BYTES - NPY_PREFIX_BYTES);
}

static void
put_csv_header (MtFeatureFile *file, const MtDataset *data, const MtExported *rows)
{
  g_autoptr (GString) line = g_string_new ("id");

  g_string_append (line, data->n_classes ? ",label" : "");
  g_string_append (line, data->n_groups || rows->centres ? ",group" : "");
  g_string_append (line, data->n_folds ? ",fold" : "");
  g_string_append (line, rows->centres || data->samples->object ? ",Metadata_x,Metadata_y" : "");
  for (size_t j = 0; j < file->cols; j++) {
    g_autofree char *name = mt_column_name (rows->names, j);

    g_string_append_c (line, ',');
    mt_csv_append_text (line, name);
  }
  g_string_append_c (line, '\n');
  mt_draft_write (file->draft, line->str, line->len);
}

typedef struct {
  const MtFeatureFile *file;
  const MtDataset *data;
  const MtExported *rows;
  size_t first;
  GString *lines[MT_BLOCK_ROWS];
} Batch;

static void
append_name (GString *line, char *const *names, guint32 index)
{
  if (!names[0])
    return;
  g_string_append_c (line, ',');
  mt_csv_append_text (line, index == MT_NONE ? "" : names[index]);
}

static void
format_line (size_t index, void *data)
{
  Batch *batch = data;
  const MtExported *rows = batch->rows;
  size_t row = batch->first + index;
  const MtSample *sample = &batch->data->samples[rows->samples[rows->centres ? 0 : row]];
  GString *line = batch->lines[index] = g_string_new (NULL);
  g_autofree char *id =
      rows->centres
          ? g_strdup_printf ("%s#%zu", sample->name,
                             batch->file->rows - batch->file->first_row_of_sample + row + 1)
          : g_strdup (sample->name);

  mt_csv_append_text (line, id);
  append_name (line, batch->data->classes, sample->label);
  /* One image's descriptors must not stand on both sides of a split. */
  if (rows->centres && !batch->data->n_groups)
    append_name (line, &sample->name, 0);
  append_name (line, batch->data->groups, sample->group);
  append_name (line, batch->data->folds, sample->fold);
  if (rows->centres || sample->object) {
    mt_csv_add_number (line, rows->centres ? rows->centres[row].x + (float) sample->box.x
                                           : sample->centroid.x);
    mt_csv_add_number (line, rows->centres ? rows->centres[row].y + (float) sample->box.y
                                           : sample->centroid.y);
  }
  for (size_t j = 0; j < rows->values->cols; j++)
    mt_csv_add_number (line, rows->values->row[row][j]);
  g_string_append_c (line, '\n');
}

static void
put_csv_rows (MtFeatureFile *file, const MtDataset *data, const MtExported *rows)
{
  Batch batch = { file, data, rows };

  for (; batch.first < rows->values->rows && mt_draft_check (file->draft, NULL);
       batch.first += MT_BLOCK_ROWS) {
    size_t count = MIN (MT_BLOCK_ROWS, rows->values->rows - batch.first);

    mt_parallel_for (count, format_line, &batch);
    for (size_t i = 0; i < count; i++) {
      mt_draft_write (file->draft, batch.lines[i]->str, batch.lines[i]->len);
      g_string_free (batch.lines[i], TRUE);
    }
  }
}

void
mt_feature_file_write (MtFeatureFile *file, const MtDataset *data, const MtExported *rows)
{
  if (!file->cols) {
    file->cols = rows->values->cols;
    if (file->npy)
      put_npy_header (file);
    else
      put_csv_header (file, data, rows);
  }
  if (rows->samples[0] != file->sample) {
    file->sample = rows->samples[0];
    file->first_row_of_sample = file->rows;
  }
  for (size_t i = 0; file->npy && i < rows->values->rows; i++)
    mt_draft_write (file->draft, rows->values->row[i], file->cols * sizeof (float));
  if (!file->npy)
    put_csv_rows (file, data, rows);
  file->rows += rows->values->rows;
}

gboolean
mt_feature_file_commit (MtFeatureFile *file, GError **error)
{
  if (file->npy) {
    mt_draft_rewind (file->draft);
    put_npy_header (file);
  }
  return mt_draft_commit (file->draft, error);
}
