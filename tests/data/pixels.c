/* One picture gives the same pixels however it was saved, and channels stay what they are. */
#include "data/opening.h"
#include "data/saving.h"
#include <tiffio.h>
#include <unistd.h>

#define IMAGEJ "ImageJ=1.54f\nimages=3\nchannels=3\n"
#define OME "<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'><Pixels "

static double
grey (size_t x, size_t y, size_t channel)
{
  return (double) ((7 * x + 13 * y) % 256);
}

static double
inverted (size_t x, size_t y, size_t channel)
{
  return 255 - grey (x, y, 0);
}

static double
deep (size_t x, size_t y, size_t channel)
{
  return 257 * grey (x, y, 0);
}

static double
fraction (size_t x, size_t y, size_t channel)
{
  return grey (x, y, 0) / 255;
}

static double
black_ink (size_t x, size_t y, size_t channel)
{
  return channel == 3 ? inverted (x, y, 0) : 0;
}

static double
opaque (size_t x, size_t y, size_t channel)
{
  return channel == 3 ? 255 : grey (x, y, 0);
}

static double
by_channel (size_t x, size_t y, size_t channel)
{
  return 51 * (double) (channel + 1);
}

static double
dim (size_t x, size_t y, size_t channel)
{
  return (double) (4000 + x % 2);
}

static const Saving same_picture[] = {
  { "png", grey, 8, .interlaced = TRUE },
  { "png", deep, 16 },
  { "png", inverted, 8, PALETTE },
  { "png", grey, 8, RGB },
  { "png", opaque, 8, RGB, 1, TRUE },
  { "tif", grey, 8, .tiled = TRUE },
  { "tif", grey, 8, .mode = "w8" },
  { "tif", deep, 16, .mode = "wb" },
  { "tif", fraction, 32, .format = SAMPLEFORMAT_IEEEFP },
  { "tif", inverted, 8, MIN_IS_WHITE },
  { "tif", inverted, 8, PALETTE },
  { "tif", grey, 8, RGB, .planar = TRUE },
  { "tif", opaque, 8, RGB, 1, TRUE },
  { "tif", black_ink, 8, CMYK },
  { "tif", grey, 8, .more_pages = 1, .pyramid = TRUE },
};

START_TEST (every_form_shows_the_same_picture)
{
  save_picture ("d/a/1", &same_picture[_i]);
  const MtDataset *data = open_data ("path: d");
  g_autoptr (MtImage) image = mt_dataset_load (data, 0, NULL);
  float row[SIDE];
  size_t wrong = 0;

  ck_assert_uint_eq (data->form.cols, 1);
  ck_assert_uint_eq (data->notes->len, 0);
  ck_assert (image->width == SIDE && image->height == SIDE);
  for (size_t y = 0; y < SIDE; y++) {
    mt_image_read (image, 0, 0, y, SIDE, row);
    for (size_t x = 0; x < SIDE; x++)
      wrong += row[x] != (float) fraction (x, y, 0);
  }
  ck_assert_uint_eq (wrong, 0);
}
END_TEST

static const char *
export_intensity (const char *settings)
{
  write_text ("p.yaml", "pipeline: [intensity]");
  return microtome (0, "features p.yaml d --out f.csv %s", settings);
}

static const struct {
  Saving saving;
  const char *settings, *column;
  double value;
} measures[] = {
  { { "tif", dim, 16 }, "", "mean", 4000.5 / 65535 },
  { { "tif", dim, 32, .format = SAMPLEFORMAT_IEEEFP }, "", "mean", 4000.5 },
  { { "tif", dim, 32, .format = SAMPLEFORMAT_INT }, "", "std", 0.5 / G_MAXUINT32 },
  { { "tif", dim, 64, .format = SAMPLEFORMAT_INT }, "", "mean", 4000.5 },
  { { "tif", by_channel, 8, RGB }, "", "blue.mean", 0.6 },
  { { "tif", by_channel, 8, RGB, 1, TRUE }, "--set 'data.channels=[a, b, c, d]'", "d.mean", 0.8 },
  { { "tif", by_channel, 8, PALETTE, .more_pages = 2, .description = IMAGEJ },
    "",
    "channel3.mean",
    0.6 },
  { { "tif", by_channel, 8, RGB, 1 }, "", "channel4.mean", 0.8 },
  { { "tif", by_channel, 8, .more_pages = 2, .description = IMAGEJ }, "", "channel3.mean", 0.6 },
  { { "tif", by_channel, 8, .more_pages = 1, .description = OME "SizeC='2' SizeZ='1' SizeT='1'/>" },
    "",
    "channel2.mean",
    0.4 },
  { { "tif", by_channel, 8, .more_pages = 2 }, "--set data.page=2", "mean", 0.4 },
  { { "tif", by_channel, 8, GREY, 2 },
    "--set 'data.channels=[dapi, none, actin]'",
    "actin.mean",
    0.6 },
  { { "png", by_channel, 8, RGB }, "--set 'data.channels=[none, gfp, none]'", "gfp.mean", 0.4 },
};

START_TEST (a_channel_has_its_name_and_value)
{
  save_picture ("d/1", &measures[_i].saving);
  export_intensity (measures[_i].settings);
  ck_assert_double_eq_tol (csv_number ("f.csv", measures[_i].column, 0) / measures[_i].value, 1,
                           1e-6);
}
END_TEST

static const struct {
  Saving saving;
  const char *settings, *message;
} faults[] = {
  { { "tif", by_channel, 8, .more_pages = 2 }, "path: d", "3 pages that are not the channels" },
  { { "tif", by_channel, 8, .more_pages = 1, .description = OME "SizeC='1' SizeZ='2' SizeT='1'/>" },
    "path: d",
    "data.page" },
  { { "tif", by_channel, 8, .more_pages = 2 }, "path: d, page: 4", "the file has 3 pages" },
  { { "tif", by_channel, 8, GREY, 1 }, "path: d", "b/2.tif has 2 channels" },
  { { "tif", by_channel, 8, GREY, 2 },
    "path: d, channels: [dapi, gfp]",
    "3 channel(s), but data.channels names 2" },
};

START_TEST (doubtful_pages_and_channels_are_refused)
{
  save_picture ("d/a/1", &same_picture[0]);
  save_picture ("d/b/2", &faults[_i].saving);
  assert_data_refused (faults[_i].settings, faults[_i].message);
}
END_TEST

static double
stains (size_t x, size_t y, size_t channel)
{
  return channel == 1 ? grey (y, x, 0) : grey (x, y, 0);
}

START_TEST (stains_are_encoded_one_by_one)
{
  write_text ("p.yaml", "pipeline: [dsift: {bins: [4]}, pool]");
  save_picture ("both/1", &(Saving){ "tif", stains, 8, GREY, 1 });
  microtome (0, "features p.yaml both --out both.csv --set 'data.channels=[dapi, gfp]'");
  microtome (0, "features p.yaml both --out gfp.csv --set 'data.channels=[none, gfp]'");
  g_autofree char *both = read_text ("both.csv"), *gfp = read_text ("gfp.csv");
  const char *values = strstr (gfp, "1.tif,") + strlen ("1.tif");

  ck_assert (g_str_has_suffix (both, values));
  ck_assert (
      !g_str_has_prefix (strstr (both, "1.tif,") + strlen ("1.tif"), g_strchomp ((char *) values)));
}
END_TEST

START_TEST (grey_beside_colour_is_one_picture_however_saved)
{
  save_picture ("d/1", &(Saving){ "png", grey, 8 });
  save_picture ("d/2", &(Saving){ "png", grey, 8, RGB });
  save_picture ("d/3", &(Saving){ "png", by_channel, 8, RGB });
  assert_contains (export_intensity (""), "2 of 3 images are grey");
  ck_assert_double_eq (csv_number ("f.csv", "blue.std", 0), csv_number ("f.csv", "red.std", 1));
  ck_assert_double_gt (csv_number ("f.csv", "blue.std", 0), 0.1);
}
END_TEST

START_TEST (transparency_is_ignored_with_a_warning)
{
  save_picture ("d/1", &(Saving){ _i ? "png" : "tif", by_channel, 8, RGB, 1, TRUE });
  assert_contains (export_intensity (""), "transparency is ignored");
  ck_assert_double_eq_tol (csv_number ("f.csv", "blue.mean", 0), 0.6, 1e-6);
}
END_TEST

START_TEST (a_small_image_gets_both_sizes)
{
  save_picture ("d/1", &same_picture[0]);
  write_text ("p.yaml", "pipeline: [dsift: {bins: [12]}]");
  const char *said = microtome (2, "features p.yaml d --out f.csv");

  assert_contains (said, "32x32");
  assert_contains (said, "37x37");
}
END_TEST

START_TEST (one_message_names_every_unreadable_file)
{
  static const char *const messages[] = { "1.png: damaged", "2.tif: damaged",
                                          "3.png: not an image of a known format", "4.jpg: damaged",
                                          "5.png: the file is empty" };

  save_picture ("d/a/1", &(Saving){ "png", grey, 8 });
  save_picture ("d/a/2", &(Saving){ "tif", grey, 8 });
  ck_assert (truncate ("d/a/1.png", 70) == 0 && truncate ("d/a/2.tif", 600) == 0);
  write_text ("d/a/3.png", "GIF89a");
  write_text ("d/a/4.jpg", "\xff\xd8\xff\xdb");
  write_text ("d/a/5.png", "");
  for (size_t i = 0; i < G_N_ELEMENTS (messages); i++)
    assert_data_refused ("path: d", messages[i]);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("pixels");
  TCase *tcase = test_case (suite, "pixels");

  tcase_add_loop_test (tcase, every_form_shows_the_same_picture, 0, G_N_ELEMENTS (same_picture));
  tcase_add_loop_test (tcase, a_channel_has_its_name_and_value, 0, G_N_ELEMENTS (measures));
  tcase_add_loop_test (tcase, doubtful_pages_and_channels_are_refused, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tcase, stains_are_encoded_one_by_one);
  tcase_add_test (tcase, grey_beside_colour_is_one_picture_however_saved);
  tcase_add_loop_test (tcase, transparency_is_ignored_with_a_warning, 0, 2);
  tcase_add_test (tcase, a_small_image_gets_both_sizes);
  tcase_add_test (tcase, one_message_names_every_unreadable_file);
  return suite;
}
