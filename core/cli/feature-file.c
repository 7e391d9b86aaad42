#include "cli/feature-file.h"
#include "cli/interrupt.h"
#include "data/csv.h"
#include "plugin/node.h"
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { NPY_HEADER_BYTES = 128, NPY_PREFIX_BYTES = 10 };

struct MtFeatureFile {
  char *path, *temporary;
  FILE *stream;
  gboolean npy;
  size_t rows, cols;
  guint32 sample; /* whose descriptors came last */
  size_t first_row_of_sample;
  int failure; /* the first errno */
};

MtFeatureFile *
mt_feature_file_open (const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autofree char *temporary = g_strconcat (path, ".XXXXXX", NULL);

  if (!g_str_has_suffix (lower, ".csv") && !g_str_has_suffix (lower, ".npy")) {
    mt_refuse (error, "--out %s: the name must end in .csv or .npy", path);
    return NULL;
  }

  int descriptor = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    mt_refuse (error, "%s cannot be written: %s", path, g_strerror (errno));
    return NULL;
  }

  MtFeatureFile *file = g_new (MtFeatureFile, 1);
  *file = (MtFeatureFile){ g_strdup (path), g_steal_pointer (&temporary), fdopen (descriptor, "wb"),
                           g_str_has_suffix (lower, ".npy") };
  mt_interrupt_removes (file->temporary);
  return file;
}

static void
check (MtFeatureFile *file, gboolean succeeded)
{
  if (!succeeded && !file->failure)
    file->failure = errno;
}

static void
put (MtFeatureFile *file, const void *bytes, size_t size)
{
  check (file, file->failure || fwrite (bytes, 1, size, file->stream) == size);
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

  put (file, prefix, sizeof prefix);
  put (file, text, NPY_HEADER_BYTES - NPY_PREFIX_BYTES);
}

static void
put_csv_header (MtFeatureFile *file, const MtDataset *data, const MtExported *rows)
{
  g_autoptr (GString) line = g_string_new ("id");

  g_string_append (line, data->n_classes ? ",label" : "");
  g_string_append (line, data->n_groups || rows->centres ? ",group" : "");
  g_string_append (line, data->n_folds ? ",fold" : "");
  g_string_append (line, rows->centres ? ",Metadata_x,Metadata_y" : "");
  for (size_t j = 0; j < file->cols; j++) {
    g_autofree char *name = mt_column_name (rows->names, j);

    g_string_append_c (line, ',');
    mt_csv_append_text (line, name);
  }
  g_string_append_c (line, '\n');
  put (file, line->str, line->len);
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

/* Nine digits give any float back exactly. */
static void
append_number (GString *line, float value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_c (line, ',');
  g_string_append (line, g_ascii_formatd (text, sizeof text, "%.9g", value));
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
  if (rows->centres) {
    append_number (line, rows->centres[row].x);
    append_number (line, rows->centres[row].y);
  }
  for (size_t j = 0; j < rows->values->cols; j++)
    append_number (line, rows->values->row[row][j]);
  g_string_append_c (line, '\n');
}

static void
put_csv_rows (MtFeatureFile *file, const MtDataset *data, const MtExported *rows)
{
  Batch batch = { file, data, rows };

  for (; batch.first < rows->values->rows && !file->failure; batch.first += MT_BLOCK_ROWS) {
    size_t count = MIN (MT_BLOCK_ROWS, rows->values->rows - batch.first);

    mt_parallel_for (count, format_line, &batch);
    for (size_t i = 0; i < count; i++) {
      put (file, batch.lines[i]->str, batch.lines[i]->len);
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
    put (file, rows->values->row[i], file->cols * sizeof (float));
  if (!file->npy)
    put_csv_rows (file, data, rows);
  file->rows += rows->values->rows;
}

gboolean
mt_feature_file_commit (MtFeatureFile *file, size_t *rows, size_t *cols, GError **error)
{
  if (file->npy) {
    check (file, fseek (file->stream, 0, SEEK_SET) == 0);
    put_npy_header (file);
  }
  check (file, fflush (file->stream) == 0);
  /* An earlier file is replaced only by one that is on the disk. */
  if (g_file_test (file->path, G_FILE_TEST_EXISTS))
    check (file, fsync (fileno (file->stream)) == 0);
  check (file, fclose (g_steal_pointer (&file->stream)) == 0);
  check (file, file->failure || g_rename (file->temporary, file->path) == 0);
  *rows = file->rows;
  *cols = file->cols;
  return !file->failure ||
         mt_fail (error, "%s cannot be written: %s", file->path, g_strerror (file->failure));
}

void
mt_feature_file_free (MtFeatureFile *file)
{
  if (file->stream)
    (void) fclose (file->stream);
  g_unlink (file->temporary);
  mt_interrupt_removes (NULL);
  g_free (file->temporary);
  g_free (file->path);
  g_free (file);
}
