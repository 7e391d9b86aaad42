/* Every node through `train` and `predict`, and the models of earlier releases. */
#include "model/model.h"
#include "models/pictures.h"
#include "plugin/registry.h"
#include <glib/gstdio.h>

#define STORED SOURCE_DIR "/tests/models/stored/"

typedef enum { IMAGES, TABLE, DESCRIPTORS } Kind;

static const char *const folders[] = { "images", "table", "descriptors" };

/* To keep a new one for later releases, run this test with MICROTOME_KEEP_MODELS=1, and commit what
 * it adds. A stored model is never written again. */
static const struct {
  const char *name;
  Kind kind;
  const char *steps;
} cases[] = {
  { "fisher", IMAGES,
    "stain, dsift: {bins: 3, align: true}, pca: {dims: 4}, fisher: {modes: 2, regions: [1, "
    "rings]}, svm: {cost: {tune: [0.1, 10]}}" },
  { "vlad", IMAGES,
    "augment: {copies: 2, gamma: 0.2}, patches: {size: 3, colour: true, views: 2}, vlad: {words: "
    "2}, lda, svm: {weights: balanced}" },
  { "bow", IMAGES,
    "channel: {name: red}, resize: {scale: 0.8}, dbn: {size: 4, units: 6, patches: 400, epochs: "
    "2}, bow: {words: 6}, knn: {k: 3}" },
  { "measures", IMAGES, "concat: [[intensity], [lbp: {radii: 1}]], anova, svm: {kernel: rbf}" },
  { "cells", IMAGES,
    "concat: [[class-specific, chi2: {keep: 6}], [texture, info-gain: {keep: 6}]], svm" },
  { "pool", DESCRIPTORS,
    "pca: {dims: 3}, pool: {statistics: [mean, max]}, svm: {kernel: polynomial}" },
  { "kernels", TABLE, "concat: [[gda], [ddr]], forest: {trees: 5}" },
  { "filters", TABLE,
    "concat: [[dependency: {keep: 2}], [rms-hybrid: {keep: 2}], [inffs: {keep: 2}], [udfs: {keep: "
    "2}], [mcfs: {keep: 2}]], uniform-forest: {trees: 5}" },
  { "nuisance", TABLE, "nuisance: {least: 1}, svm" },
  { "wrappers", TABLE, "concat: [[sfs], [rsfs], [hybrid]], knn: {k: {tune: [1, 3]}}" },
  { "importance", TABLE,
    "uniform-forest-importance: {trees: 5, keep: 5}, forest-importance: {trees: 5, keep: match}, "
    "svm" },
};

static void
write_descriptors (const char *path, const MtMatrix *x)
{
  g_autofree char *header = g_strdup_printf (
      "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %zu), }", x->rows, x->cols);
  g_autoptr (GString) bytes = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (bytes, "%-117s\n", header);
  g_string_append_len (bytes, (const char *) x->row[0], x->rows * x->cols * sizeof (float));
  write_text (path, "");
  ck_assert (g_file_set_contents (path, bytes->str, bytes->len, NULL));
}

/* As all.csv in the kind's folder, with the fold last. */
static void
write_data (Kind kind)
{
  g_autoptr (GString) text =
      g_string_new (kind == TABLE ? "id,label,a,b,c,d,e,f,fold\n" : "descriptors,label,fold\n");
  g_autofree char *list = g_build_filename (folders[kind], "all.csv", NULL);

  for (size_t i = 0; kind != IMAGES && i < 36; i++) {
    g_autoptr (MtMatrix) x = random_matrix (kind == TABLE ? 1 : 8 + i % 5, 6, i);
    g_autofree char *path = g_strdup_printf ("descriptors/%02zu.npy", i);

    for (size_t row = 0; row < x->rows; row++)
      x->row[row][i % 3] += 2;
    if (kind == DESCRIPTORS)
      write_descriptors (path, x);
    g_string_append_printf (text, "%02zu%s,%c", i, kind == TABLE ? "th" : ".npy", "xyz"[i % 3]);
    /* The gap is in a test sample, and the model's training data has none. */
    for (size_t j = 0; kind == TABLE && j < x->cols; j++)
      g_string_append_printf (text, i == 1 && j == 4 ? ",NA" : ",%.4f", x->row[0][j]);
    g_string_append_printf (text, ",%zu\n", i / 3 % 3 + 1);
  }
  if (kind == IMAGES)
    write_tissue (folders[kind], 12, 32);
  else
    write_text (list, text->str);
}

static void
split_off_first_fold (const char *folder)
{
  g_autofree char *all = g_build_filename (folder, "all.csv", NULL), *text = read_text (all);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  for (int tests = FALSE; tests <= TRUE; tests++) {
    g_autofree char *path = g_build_filename (folder, tests ? "test.csv" : "train.csv", NULL);
    g_autoptr (GString) part = g_string_new (NULL);

    for (size_t i = 0; lines[i]; i++)
      if (i == 0 || g_str_has_suffix (lines[i], ",1") == tests)
        g_string_append_printf (part, "%s\n", lines[i]);
    write_text (path, part->str);
  }
}

/* For child processes. */
static void
use_decimal_commas (void)
{
  g_autofree char *here = g_get_current_dir ();
  int status = 0;

  ck_assert (g_spawn_command_line_sync ("localedef -i de_DE -f ISO-8859-1 ./de_DE", NULL, NULL,
                                        &status, NULL));
  g_setenv ("LOCPATH", here, TRUE);
  g_setenv ("LC_ALL", "de_DE", TRUE);

  g_autofree char *printed = NULL;

  ck_assert (g_spawn_command_line_sync ("printf %.1f 1", &printed, NULL, &status, NULL));
  ck_assert_str_eq (printed, "1,0");
}

static void
keep_for_later_releases (size_t i)
{
  g_autofree char *command = g_strdup_printf (
      "sh -c 'cp -n model \"$0/$1.safetensors\"; cp -n calls.csv \"$0/$1.csv\"; cd $2; mkdir -p "
      "\"$0/$2\"; "
      "cp -n --parents test.csv $(cut -d, -f1 test.csv | grep -F .) \"$0/$2\"' '%s' %s %s",
      STORED, cases[i].name, folders[cases[i].kind]);

  ck_assert (g_mkdir_with_parents (STORED, 0777) == 0 &&
             g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
}

START_TEST (a_model_gives_its_folds_predictions)
{
  const char *folder = folders[cases[_i].kind];
  g_autofree char *pipeline = g_strdup_printf ("pipeline: [%s]", cases[_i].steps);
  size_t found = 0;

  write_text ("p.yaml", pipeline);
  write_data (cases[_i].kind);
  split_off_first_fold (folder);
  microtome (0, "run p.yaml %s/all.csv --no-cache", folder);
  microtome (0, "train p.yaml %s/train.csv --no-cache --out model --jobs 1", folder);
  use_decimal_commas ();
  microtome (0, "predict model %s/test.csv --out calls.csv", folder);

  g_autofree char *ran = read_text ("results/predictions.csv"), *called = read_text ("calls.csv");
  g_auto (GStrv) calls = g_strsplit (g_strchomp (called), "\n", -1);

  for (char **call = calls + 1; *call; call++, found++) {
    g_auto (GStrv) cells = g_strsplit (*call, ",", 2);
    g_autofree char *pattern =
        g_strdup_printf (",1,1,\\Q%s\\E,[^,]*,[^,]*,\\Q%s\\E\n", cells[0], cells[1]);

    ck_assert_msg (g_regex_match_simple (pattern, ran, 0, 0), "%s: run has no %s", cases[_i].name,
                   *call);
  }
  ck_assert_uint_eq (found, cases[_i].kind == IMAGES ? 8 : 12);
  if (g_getenv ("MICROTOME_KEEP_MODELS"))
    keep_for_later_releases (_i);
}
END_TEST

/* Other instruction sets round differently. */
START_TEST (a_stored_model_still_gives_its_predictions)
{
  g_autofree char *expected = g_strconcat (STORED, cases[_i].name, ".csv", NULL);

  microtome (0, "predict '%s%s.safetensors' '%s%s/test.csv' --out calls.csv", STORED,
             cases[_i].name, STORED, folders[cases[_i].kind]);

  g_autofree char *now = read_text ("calls.csv"), *then = read_text (expected);
  g_auto (GStrv) cells = g_strsplit_set (now, ",\n", -1), kept = g_strsplit_set (then, ",\n", -1);

  ck_assert_uint_eq (g_strv_length (cells), g_strv_length (kept));
  for (size_t i = 0; cells[i]; i++) {
    char *end;
    double value = g_ascii_strtod (kept[i], &end);

    if (*end)
      ck_assert_str_eq (cells[i], kept[i]);
    else
      ck_assert_double_eq_tol (g_ascii_strtod (cells[i], NULL), value, 0.01);
  }
}
END_TEST

START_TEST (every_node_has_a_stored_model)
{
  g_autoptr (GHashTable) stored = g_hash_table_new (NULL, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_strconcat (STORED, cases[i].name, ".safetensors", NULL);
    g_autoptr (GError) error = NULL;
    g_autoptr (MtModel) model = mt_model_load (path, NULL, &error);

    assert_no_error (error);
    for (guint j = 0; j < model->fits->len; j++)
      g_hash_table_add (stored, (void *) g_array_index (model->fits, MtFitted, j).class);
  }
  for (const MtNodeClass *const *class = mt_registry_nodes (); *class; class ++)
    ck_assert_msg (g_hash_table_contains (stored, *class) || ((*class)->traits & MT_RUNS_COMMANDS),
                   "%s has none", (*class)->name);
}
END_TEST

START_TEST (train_takes_the_best_variant_or_the_named_one)
{
  write_table ("t.csv", (TableShape){ 60, 3, 5 });
  write_text ("p.yaml", "pipeline: [svm: {kernel: rbf, gamma: {compare: [1e4, 0.1, 1e5]}}]");
  assert_contains (microtome (0, "train p.yaml t.csv --out best"),
                   "Chose 'gamma=0.1', the best of 3");
  assert_contains (microtome (0, "train p.yaml t.csv --out named --variant gamma=0.1"),
                   "60 samples");

  g_autofree char *best = g_strdup (microtome (0, "predict best t.csv"));

  ck_assert_str_eq (best, microtome (0, "predict named t.csv"));
  assert_contains (microtome (2, "train p.yaml t.csv --out m --variant gamma=2"), "no variant");
  assert_contains (microtome (2, "train p.yaml t.csv --out t.csv"), "the data itself");
}
END_TEST

/* By the format's own description, with the standard library alone. */
START_TEST (python_opens_a_model)
{
  g_autofree char *printed = NULL;
  int status = 0;

  write_text (
      "read.py",
      "import array, json, struct, sys, zlib\n"
      "raw = open(sys.argv[1], 'rb').read()\n"
      "(n,) = struct.unpack('<Q', raw[:8])\n"
      "head = json.loads(raw[8:8 + n]); about = head.pop('__metadata__')\n"
      "assert all(isinstance(v, str) for v in about.values())\n"
      "assert '%08x' % zlib.crc32(raw.replace(about['crc32'].encode(), b'', 1)) == about['crc32']\n"
      "spans = sorted(t['data_offsets'] for t in head.values())\n"
      "assert [s[0] for s in spans] == [0] + [s[1] for s in spans[:-1]] and 8 + n + spans[-1][1] "
      "== len(raw)\n"
      "a, b = head['3.fisher.weights']['data_offsets']\n"
      "print(json.loads(about['classes']), round(sum(array.array('f', raw[8 + n + a:8 + n + b])), "
      "3))\n");
  ck_assert (g_spawn_command_line_sync ("python3 read.py '" STORED "fisher.safetensors'", &printed,
                                        NULL, &status, NULL));
  ck_assert_str_eq (printed, "['dense', 'sparse'] 1.0\n");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("models");
  TCase *tcase = test_case (suite, "models");

  tcase_add_loop_test (tcase, a_model_gives_its_folds_predictions, 0, G_N_ELEMENTS (cases));
  tcase_add_loop_test (tcase, a_stored_model_still_gives_its_predictions, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, every_node_has_a_stored_model);
  tcase_add_test (tcase, train_takes_the_best_variant_or_the_named_one);
  tcase_add_test (tcase, python_opens_a_model);
  return suite;
}
