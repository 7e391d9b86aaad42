/* What is past a limit of the manual is refused with that limit, in little memory and time. */
#include "data/opening.h"
#include "data/saving.h"
#include <sys/resource.h>
#include <tiffio.h>
#include <unistd.h>
#include <zlib.h>

static void
cap_memory (void)
{
  /* The sanitizer reserves terabytes. */
#ifndef __SANITIZE_ADDRESS__
  microtome_cap (RLIMIT_DATA, 512 << 20);
#endif
}

static void
assert_quickly_refused (const char *command, const char *message)
{
  cap_memory ();
  microtome_cap (RLIMIT_CPU, 10);
  assert_contains (microtome (2, "%s --jobs 1 --no-cache", command), message);
}

/* In the part that is repeated, # is its number and @ the next. */
static const struct {
  const char *start, *repeated;
  int times;
  const char *end, *message;
} pipelines[] = {
  { "pipeline: ", "[", 40000, "", "limit of 64 levels" },
  { "a0: &a0 [x, x]\n", "a@: &a@ [*a#, *a#]\n", 40, "", "limit of 1000000 values" },
  { "pipeline: [", "compare: [pca, lda], ", 40, "svm]", "the limit is 10000" },
  { "pipeline: [", "pca: {dims: {tune: [1, 2]}}, ", 40, "svm]", "the limit is 10000" },
  { "pipeline: [", "pca, ", 200, "svm]", "limit of 200 steps" },
  { "pipeline: [dbn: {size: 16, patches: 10000000}, bow, svm]", "", 0, "", "over 2 GiB" },
};

START_TEST (a_pipeline_past_a_limit)
{
  g_autoptr (GString) text = g_string_new (pipelines[_i].start);

  for (int i = 0; i < pipelines[_i].times; i++)
    for (const char *c = pipelines[_i].repeated; *c; c++)
      if (*c == '#' || *c == '@')
        g_string_append_printf (text, "%d", i + (*c == '@'));
      else
        g_string_append_c (text, *c);
  write_text ("p.yaml", g_string_append (text, pipelines[_i].end)->str);
  write_stripes ("d", 5, 32);
  assert_quickly_refused ("run p.yaml d", pipelines[_i].message);
}
END_TEST

START_TEST (a_huge_pipeline_file)
{
  write_text ("p.yaml", "");
  ck_assert_int_eq (truncate ("p.yaml", 1 << 30), 0);
  assert_quickly_refused ("run p.yaml d", "limit of 16 MiB");
}
END_TEST

START_TEST (too_many_columns_for_a_selector_without_labels)
{
  write_table ("t.csv", (TableShape){ 10, 16385 });
  write_text ("p.yaml", "pipeline: [inffs: {keep: 5}, knn]");
  assert_quickly_refused ("run p.yaml t.csv", "the limit is 16384");
}
END_TEST

#ifndef __SANITIZE_ADDRESS__
START_TEST (a_sample_past_the_memory_limit)
{
  write_stripes ("d", 5, 32);
  write_text ("p.yaml", "pipeline: [dsift, fisher: {sample: 10000000}, svm]");
  microtome_cap (RLIMIT_AS, 4e9);
  assert_quickly_refused ("run p.yaml d", "needs at least 5.1 GB of memory, and there are 4.0");
}
END_TEST
#endif

/* The two images have 1.4 million descriptors, which would take over 700 MB. */
START_TEST (descriptors_need_not_fit_in_memory)
{
  write_stripes ("d", 1, 400);
  write_text ("p.yaml", "pipeline: [dsift: {step: 1}, bow: {words: 2, sample: 1000}]");
  cap_memory ();
  microtome (0, "features p.yaml d --out f.csv --jobs 1 --no-cache");
  assert_column ("f.csv", "id", "across/0.png|down/0.png");
}
END_TEST

static void
claim_png (guint32 width, guint32 height)
{
  enum { CHUNK = 12, SIZES = 16, CHECKSUM = 29 };
  g_autofree char *bytes = NULL;
  size_t size = 0;

  write_grey_png ("d/a/1.png", 1, 1, (guint8[]){ 0 });
  ck_assert (g_file_get_contents ("d/a/1.png", &bytes, &size, NULL));
  memcpy (bytes + SIZES, (guint32[]){ GUINT32_TO_BE (width), GUINT32_TO_BE (height) }, 8);
  guint32 sum = crc32 (0, (guint8 *) bytes + CHUNK, CHECKSUM - CHUNK);

  memcpy (bytes + CHECKSUM, &(guint32){ GUINT32_TO_BE (sum) }, 4);
  save_bytes ("d/a/1.png", bytes, size);
}

/* In one compressed strip, which cannot be read in parts. */
static void
claim_tiff (guint32 side, guint channels)
{
  write_text ("d/a/1.tif", "");
  TIFF *tiff = TIFFOpen ("d/a/1.tif", "w");

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, side);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, side);
  TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, side);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  TIFFWriteRawStrip (tiff, 0, (char[8]){ 0 }, 8);
  TIFFClose (tiff);
}

static const struct {
  guint32 width, height, channels; /* a PNG has one channel */
  const char *shape;               /* of an array */
  const char *message;
} claims[] = {
  { 100000, 100000, .message = "6 GiB of pixels" },
  { 1000001, 1, .message = "1000000 pixels a side" },
  { 100000, 100000, 1, .message = "6 GiB of pixels" },
  { 1, 1, 1025, .message = "1024 channels" },
  { .shape = "1000001, 1", "1000000 a side" },
  { .shape = "1000000, 2000", "6 GiB" },
  { .shape = "1000000, 1000", "truncated" },
};

START_TEST (a_header_that_claims_too_much)
{
  if (claims[_i].shape)
    save_npy ("d/a/1.npy", "<f4", FALSE, claims[_i].shape, "", 0);
  else if (claims[_i].channels)
    claim_tiff (claims[_i].width, claims[_i].channels);
  else
    claim_png (claims[_i].width, claims[_i].height);
  write_text ("p.yaml", "pipeline: [intensity, knn]");
  assert_quickly_refused ("run p.yaml d", claims[_i].message);
}
END_TEST

static double
past_the_labels (size_t x, size_t y, size_t channel)
{
  return 1 << 24;
}

START_TEST (too_large_a_label)
{
  save_picture ("d/a/1", &(Saving){ "tif", past_the_labels, 32 });
  save_picture ("d/a/1_mask", &(Saving){ "tif", past_the_labels, 32 });
  write_text ("p.yaml", "data: {objects: true}\npipeline: [intensity, knn]");
  assert_quickly_refused ("run p.yaml d", "from 0 to 16777215");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("limits");
  TCase *tcase = test_case (suite, "limits");

  tcase_add_loop_test (tcase, a_pipeline_past_a_limit, 0, G_N_ELEMENTS (pipelines));
  tcase_add_test (tcase, a_huge_pipeline_file);
  tcase_add_test (tcase, too_many_columns_for_a_selector_without_labels);
  tcase_add_loop_test (tcase, a_header_that_claims_too_much, 0, G_N_ELEMENTS (claims));
  tcase_add_test (tcase, too_large_a_label);
#ifndef __SANITIZE_ADDRESS__
  tcase_add_test (tcase, a_sample_past_the_memory_limit);
#endif
  tcase_add_test (tcase, descriptors_need_not_fit_in_memory);
  return suite;
}
