#include "support/support.h"
#include <ftw.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>

static char *scratch;
static char *data_folder;
static GPtrArray *kept;

static void *
keep (void *memory)
{
  g_ptr_array_add (kept, memory);
  return memory;
}

static void
enter_empty_folder (void)
{
  g_autofree char *folder = g_build_filename (scratch, "XXXXXX", NULL);

  ck_assert (g_mkdtemp (folder) && g_chdir (folder) == 0);
}

TCase *
test_case (Suite *suite, const char *name)
{
  TCase *tcase = tcase_create (name);

  tcase_set_timeout (tcase, 600);
  tcase_add_checked_fixture (tcase, enter_empty_folder, NULL);
  suite_add_tcase (suite, tcase);
  return tcase;
}

gboolean
have_real_data (void)
{
  return data_folder != NULL;
}

char *
real_data (const char *relative_path)
{
  return g_build_filename (data_folder, relative_path, NULL);
}

void
assert_contains (const char *text, const char *part)
{
  ck_assert_msg (strstr (text, part), "no '%s' in: %.3000s", part, text);
}

void
assert_refused (const GError *error, const char *part)
{
  ck_assert_msg (error != NULL, "no error; expected '%s'", part);
  assert_contains (error->message, part);
  ck_assert (g_error_matches (error, MT_ERROR, MT_ERROR_INPUT));
}

const MtConfig *
config_of (const char *step)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MtYaml) tree = mt_yaml_parse (step, step, &error);
  const MtYaml *settings = NULL;
  const MtNodeClass *class = tree ? mt_config_read_step (tree, &settings, &error) : NULL;
  MtConfig *config = class ? mt_config_new (class, settings, &error) : NULL;

  assert_no_error (error);
  return keep (config);
}

MtTraining *
training_of (MtFlow flow, const MtMatrix *x, const guint32 *labels)
{
  MtTraining *training = keep (g_new (MtTraining, 1));
  guint32 *groups = keep (g_new (guint32, x->rows));
  float *weights = keep (g_new (float, x->rows));
  g_autofree size_t *counts = g_new0 (size_t, x->rows);
  size_t classes = 0;

  for (size_t i = 0; i < x->rows; i++)
    groups[i] = i;
  for (size_t i = 0; labels && i < x->rows; i++) {
    classes = MAX (classes, labels[i] + 1);
    counts[labels[i]]++;
  }
  for (size_t i = 0; labels && i < x->rows; i++)
    weights[i] = (float) x->rows / (float) (classes * counts[labels[i]]);
  *training = (MtTraining){ .size = sizeof *training,
                            .shape = { flow, x->cols, NULL, classes },
                            .rows = x->rows,
                            .x = x,
                            .labels = labels,
                            .weights = labels ? weights : NULL,
                            .groups = groups,
                            .seed = 1 };
  return training;
}

MtNode *
fit_node (const char *step, const MtTraining *training)
{
  g_autoptr (GError) error = NULL;
  MtNode *node = mt_node_fit (config_of (step), training, &error);

  assert_no_error (error);
  return node;
}

MtMatrix *
apply_node (const MtNode *node, const MtMatrix *in)
{
  g_autoptr (GError) error = NULL;
  MtMatrix *out = mt_node_apply (node, in, &error);

  assert_no_error (error);
  return out;
}

void
write_text (const char *path, const char *text)
{
  g_autofree char *folder = g_path_get_dirname (path);

  ck_assert_int_eq (g_mkdir_with_parents (folder, 0777), 0);
  g_unlink (path);
  ck_assert (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

char *
read_text (const char *path)
{
  char *text = NULL;

  ck_assert_msg (g_file_get_contents (path, &text, NULL, NULL), "cannot read %s", path);
  return text;
}

MtMatrix *
random_matrix (size_t rows, size_t cols, guint64 seed)
{
  MtMatrix *matrix = mt_matrix_new (rows, cols);
  MtRandom random = mt_random_stream (seed, 0);

  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < cols; j++)
      matrix->row[i][j] = (float) mt_random_normal (&random);
  return matrix;
}

double
cosine (const float *a, const float *b, size_t count)
{
  double ab = 0, aa = 0, bb = 0;

  for (size_t i = 0; i < count; i++) {
    ab += (double) a[i] * b[i];
    aa += (double) a[i] * a[i];
    bb += (double) b[i] * b[i];
  }
  return ab / sqrt (aa * bb);
}

gboolean
same_bits (const MtMatrix *a, const MtMatrix *b)
{
  if (a->rows != b->rows || a->cols != b->cols)
    return FALSE;
  for (size_t i = 0; i < a->rows; i++)
    if (memcmp ((const void *) a->row[i], (const void *) b->row[i], a->cols * sizeof (float)) != 0)
      return FALSE;
  return TRUE;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return g_remove (path);
}

int
main (void)
{
  const char *data = g_getenv ("MICROTOME_DATA");

  if (data && *data)
    data_folder = g_canonicalize_filename (data, NULL);
  kept = g_ptr_array_new ();
  scratch = g_dir_make_tmp ("microtome-test-XXXXXX", NULL);
  g_autofree char *cache = g_build_filename (scratch, "cache", NULL);
  g_setenv ("XDG_CACHE_HOME", cache, TRUE);
  g_setenv ("XDG_DATA_HOME", scratch, TRUE);
  g_unsetenv ("MICROTOME_CACHE");

  SRunner *runner = srunner_create (test_suite ());
  srunner_run_all (runner, CK_ENV);
  int failed = srunner_ntests_failed (runner);
  srunner_free (runner);
  nftw (scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
