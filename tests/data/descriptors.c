/* Precomputed descriptors in .npy and HDF5 files. */
#include "build-config.h"
#include "data/opening.h"
#include "data/saving.h"
#ifdef HAVE_HDF5
#include <hdf5.h>
#endif

#define BYTES(text) text, sizeof (text) - 1

/* Each is the matrix [[1, 2], [3, 4]]. */
static const struct {
  const char *type;
  gboolean by_column;
  const char *shape, *bytes;
  size_t size;
} arrays[] = {
  { "|u1", FALSE, "2, 2", BYTES ("\1\2\3\4") },
  { "|i1", TRUE, "2, 2", BYTES ("\1\3\2\4") },
  { "|u1", FALSE, "1, 2, 2", BYTES ("\1\2\3\4") },
  { "|u1", FALSE, "2, 2, 1, 1", BYTES ("\1\2\3\4") },
  { "|u1", TRUE, "2L, 1L, 2L", BYTES ("\1\3\2\4") },
  { "<u2", FALSE, "2, 2", BYTES ("\1\0\2\0\3\0\4\0") },
  { ">i4", FALSE, "2, 2", BYTES ("\0\0\0\1\0\0\0\2\0\0\0\3\0\0\0\4") },
  { "<i8", FALSE, "2, 2",
    BYTES ("\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0") },
  { "<f2", FALSE, "2, 2", BYTES ("\0\x3c\0\x40\0\x42\0\x44") },
  { "<f4", FALSE, "2, 2", BYTES ("\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40\0\0\x80\x40") },
  { "<f4", TRUE, "2, 2", BYTES ("\0\0\x80\x3f\0\0\x40\x40\0\0\0\x40\0\0\x80\x40") },
  { ">f4", FALSE, "2, 2", BYTES ("\x3f\x80\0\0\x40\0\0\0\x40\x40\0\0\x40\x80\0\0") },
  { "<f8", FALSE, "2, 2",
    BYTES ("\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\x08\x40\0\0\0\0\0\0\x10\x40") },
};

static void
assert_one_to_four (const char *settings)
{
  const MtDataset *data = open_data (settings);
  g_autoptr (MtImage) image = mt_dataset_load (data, 0, NULL);

  ck_assert (data->form.flow == MT_DESCRIPTORS && image->width == 2 && image->height == 2);
  for (int i = 0; i < 4; i++)
    ck_assert_float_eq (((const float *) image->pixels)[i], (float) i + 1);
}

START_TEST (every_type_and_order_gives_the_same_matrix)
{
  save_npy ("d/a/1.npy", arrays[_i].type, arrays[_i].by_column, arrays[_i].shape, arrays[_i].bytes,
            arrays[_i].size);
  write_text ("m.csv", "descriptors,label\nd/a/1.npy,a\n");
  assert_one_to_four ("path: m.csv");
}
END_TEST

START_TEST (a_folder_or_any_column_can_list_them)
{
  save_npy ("d/a/1.npy", "|u1", FALSE, "2, 2", "\1\2\3\4", 4);
  assert_one_to_four ("path: d");
  write_text ("m.csv", "image,label\nd/a/1.npy,a\n");
  assert_one_to_four ("path: m.csv");
  write_text ("m.csv", "image,embedding,label\n1.svs,d/a/1.npy,a\n");
  assert_one_to_four ("path: m.csv, descriptors: embedding");
}
END_TEST

static const struct {
  const char *type, *shape, *message;
} faults[] = {
  { "|O", "2, 2", "does not hold plain numbers" },
  { "|u1", "2, 2, 2", "has 3 axes" },
  { "|u1", "0, 2", "is empty" },
  { "|u1", "9, 2", "truncated" },
  { "|u1", "3,", "2.npy has rows of 3 values" },
  { "<f4", "1, 2", "NaN or infinite" },
};

START_TEST (a_bad_array_is_refused)
{
  save_npy ("d/a/1.npy", "|u1", FALSE, "2, 2", "\1\2\3\4", 4);
  save_npy ("d/a/2.npy", faults[_i].type, FALSE, faults[_i].shape, "\0\0\xc0\x7f\0\0\0\0", 8);
  assert_data_refused ("path: d", faults[_i].message);
}
END_TEST

static const char *const encoders[] = { "pool", "pca: {dims: 3}, fisher: {modes: 2}",
                                        "vlad: {words: 2}", "bow: {words: 4}" };

START_TEST (they_go_through_every_encoder)
{
  enum { COLS = 6 };
  g_autoptr (GString) manifest = g_string_new ("descriptors,label\n");
  g_autofree char *pipeline =
      g_strdup_printf ("pipeline: [%s, svm]\nevaluate: {folds: 2}", encoders[_i]);

  for (size_t i = 0; i < 14; i++) {
    float values[(40 + 14) * COLS];
    MtRandom random = mt_random_stream (1, i);
    g_autofree char *path = g_strdup_printf ("%s/%zu.npy", i < 12 ? "old" : "new", i);
    g_autofree char *shape = g_strdup_printf ("%zu, %d", 40 + i, COLS);

    /* Two clumps that all have, which the second class spreads and shifts. */
    for (size_t j = 0; j < (40 + i) * COLS; j++)
      values[j] =
          (float) mt_random_normal (&random) + (j / COLS % 2 ? 20.0f : 0) + (i % 2 ? 2.0f : 0);
    save_npy (path, G_BYTE_ORDER == G_BIG_ENDIAN ? ">f4" : "<f4", FALSE, shape, values,
              (40 + i) * COLS * sizeof (float));
    if (i < 12)
      g_string_append_printf (manifest, "%s,%c\n", path, "ab"[i % 2]);
  }
  write_text ("m.csv", manifest->str);
  write_text ("p.yaml", pipeline);
  microtome (0, "run p.yaml m.csv");
  ck_assert_double_eq (csv_number ("results/summary.csv", "accuracy", 0), 1);
  microtome (0, "train p.yaml m.csv --out model");
  write_text ("new.csv", "descriptors\nnew/13.npy\n");
  microtome (0, "predict model new new/12.npy new.csv --out calls.csv");
  assert_column ("calls.csv", "predicted", "a|b|a|b");
  save_npy ("short.npy", "|u1", FALSE, "2, 2", "\1\2\3\4", 4);
  assert_contains (microtome (2, "predict model short.npy"), "it has rows of 2 values");
}
END_TEST

#ifdef HAVE_HDF5
/* In chunks and open-ended, as CLAM and TRIDENT write theirs. */
static void
add_dataset (hid_t file, const char *name, hid_t type, const float *values)
{
  hid_t space = H5Screate_simple (2, (hsize_t[]){ 2, 2 }, (hsize_t[]){ H5S_UNLIMITED, 2 });
  hid_t layout = H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_chunk (layout, 2, (hsize_t[]){ 1, 2 });

  hid_t dataset = H5Dcreate2 (file, name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT);

  ck_assert_int_ge (H5Dwrite (dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), 0);
  H5Dclose (dataset);
  H5Pclose (layout);
  H5Sclose (space);
}

/* With coordinates, and with the matrices that are named. */
static void
save_hdf5 (const char *wanted, const char *other)
{
  write_text ("d/a/1.h5", "");

  hid_t file = H5Fcreate ("d/a/1.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);

  add_dataset (file, "coords", H5T_STD_I64LE, (float[]){ 0, 0, 256, 0 });
  if (wanted)
    add_dataset (file, wanted, other ? H5T_IEEE_F64BE : H5T_IEEE_F32LE, (float[]){ 1, 2, 3, 4 });
  if (other)
    add_dataset (file, other, H5T_IEEE_F32LE, (float[]){ 9, 9, 9, 9 });
  H5Fclose (file);
}

START_TEST (the_matrix_of_an_hdf5_file_is_found)
{
  save_hdf5 ("features", "attention");
  assert_one_to_four ("path: d");
  save_hdf5 ("feats", NULL);
  assert_one_to_four ("path: d");
  save_hdf5 ("feats", "attention");
  assert_data_refused ("path: d", "set data.dataset to one of its matrices: attention, feats");
  assert_one_to_four ("path: d, dataset: feats");
  save_hdf5 (NULL, NULL);
  assert_data_refused ("path: d", "no dataset 'features'");
}
END_TEST
#endif

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("descriptors");
  TCase *tcase = test_case (suite, "descriptors");

  tcase_add_loop_test (tcase, every_type_and_order_gives_the_same_matrix, 0, G_N_ELEMENTS (arrays));
  tcase_add_test (tcase, a_folder_or_any_column_can_list_them);
  tcase_add_loop_test (tcase, a_bad_array_is_refused, 0, G_N_ELEMENTS (faults));
  tcase_add_loop_test (tcase, they_go_through_every_encoder, 0, G_N_ELEMENTS (encoders));
#ifdef HAVE_HDF5
  tcase_add_test (tcase, the_matrix_of_an_hdf5_file_is_found);
#endif
  return suite;
}
