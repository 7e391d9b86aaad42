/* Slides and large images, tile by tile. */
#include "base/json.h"
#include "build-config.h"
#include "data/decode.h"
#include "data/tiles.h"
#include "model/model.h"
#include "models/pictures.h"
#include "plan/route.h"
#include "run/executor.h"
#include <math.h>

#ifndef HAVE_PANGO
#define HAVE_PANGO 0
#endif
#ifndef HAVE_OPENSLIDE
#define HAVE_OPENSLIDE 0
#endif

static MtMatrix *
features_of (const char *data, const char *options)
{
  microtome (0, "features p.yaml %s --out f.csv %s", data, options);
  return read_features ("f.csv");
}

static const char *const encodings[] = {
  "dsift: {bins: [4, 7], step: 3}, pca: {dims: 16}, fisher: {modes: 8, regions: [1, 2]}",
  "channel: {name: green}, patches: {step: 5, scales: [1, 2]}, vlad: {words: 4}",
  "dbn: {patches: 500, epochs: 1, units: 8}, bow: {words: 8}",
  "dsift: {bins: 4, views: 2, step: 7}, pool: {statistics: [mean, max, std]}",
  "lbp",
  "stain, patches: {colour: true, step: 3}, pool: {statistics: [mean, std]}",
};

static MtState *
state_at (const MtNodeClass *class, size_t place, const void *model, GError **error)
{
  return g_array_index (((const MtModel *) model)->fits, MtFitted, place).state;
}

/* What reaches the classifier of the file `model`, for the one image in the folder `large`. */
static MtMatrix *
encode_by_model (const char *setting, gboolean tiled)
{
  g_autoptr (MtModel) model =
      mt_model_load ("model", (const char *[]){ setting, "data.path=large", NULL }, NULL);
  const MtSpec *spec = model->spec;
  g_autoptr (MtDataset) data = mt_dataset_open (&(MtDataRequest){ &spec->data }, NULL);
  g_autoptr (MtRun) run = mt_run_new (data, &spec->evaluate, NULL, G_MAXSIZE);
  g_autoptr (MtGraph) graph = mt_graph_new (data, &spec->evaluate, NULL);
  g_autoptr (MtExecutor) executor = mt_executor_new (run);
  const MtTask *rows = mt_plan_prediction (graph, spec->variants->pdata[0], state_at, model, NULL);

  while (rows->kind != MT_TASK_STREAM)
    rows = rows->inputs[0];

  const MtWork *work = mt_executor_hold (executor, rows);

  mt_executor_run (executor);
  assert_no_error (work->error);
  ck_assert (data->samples->tiled == tiled);

  MtMatrix *vector = mt_matrix_new (1, work->rows->x->cols);

  memcpy (vector->row[0], work->rows->x->row[0], vector->cols * sizeof (float));
  return vector;
}
START_TEST (tiles_give_the_vector_of_the_whole)
{
  g_autoptr (MtImage) large = paint_tissue (700, 500, 1, 0, 99);
  g_autofree char *pipeline = g_strdup_printf ("pipeline: [%s, svm]", encodings[_i]);

  /* Its corner is faint, and would be stretched too far as a tile of its own. */
  for (size_t i = 0; i < 3 * large->plane_size; i++)
    if (i % large->plane_size < 700 * 200 && i % 700 < 300)
      ((guint8 *) large->pixels)[i] = 200 + ((guint8 *) large->pixels)[i] / 40;
  save_tiff ("large/1.tif", large, (TiffShape){ 0 });
  write_tissue ("images", 3, 64);
  write_text ("p.yaml", pipeline);
  microtome (0, "train p.yaml images --out model");

  g_autoptr (MtMatrix) whole = encode_by_model ("data.tile=auto", FALSE);
  g_autoptr (MtMatrix) tiled = encode_by_model ("data.tile=160", TRUE);

  /* The two estimate the stains from different pixels. */
  ck_assert_double_gt (cosine (whole->row[0], tiled->row[0], whole->cols),
                       strstr (pipeline, "stain") ? 0.999 : 0.99999);
}
END_TEST

START_TEST (tiles_give_the_measures_of_the_whole)
{
  write_tissue ("images", 1, 300);
  write_text ("p.yaml", "pipeline: [intensity]");

  g_autoptr (MtMatrix) whole = features_of ("images", ""),
                       tiled = features_of ("images", "--set data.tile=128");

  ck_assert (!same_bits (whole, tiled));
  for (size_t j = 0; j < whole->cols; j++)
    ck_assert_float_eq_tol (whole->row[0][j], tiled->row[0][j], j % 9 < 4 ? 1e-6 : 0.03);
}
END_TEST

START_TEST (ink_outside_the_mask_changes_no_stain)
{
  enum { SIDE = 400, INKED = 120 };
  g_autoptr (MtImage) image = paint_tissue (SIDE, SIDE, 1, 0, 7);
  g_autofree guint8 *mask = g_malloc0_n (SIDE, SIDE);

  memset (mask + (size_t) INKED * SIDE, 255, (size_t) (SIDE - INKED) * SIDE);
  for (size_t c = 0; c < 3; c++)
    memset (mt_picture_plane (image, c), c == 1 ? 150 : 20, (size_t) INKED * SIDE);
  save_tiff ("d/1.tif", image, (TiffShape){ 0 });
  write_grey_png ("d/1_mask.png", SIDE, SIDE, mask);
  write_text ("p.yaml", "pipeline: [stain: {output: haematoxylin}, intensity]");

  g_autoptr (MtMatrix) whole = features_of ("d", ""),
                       tiled = features_of ("d", "--set data.tile=96");

  ck_assert_float_eq_tol (tiled->row[0][0] / whole->row[0][0], 1, 0.05);
}
END_TEST

/* The vectors of knn's model are the training rows, with their copies. */
static MtMatrix *
rows_with_copies (const char *tile)
{
  microtome (0, "train p.yaml images --out model --set data.tile=%s", tile);

  g_autoptr (MtModel) model = mt_model_load ("model", NULL, NULL);
  const MtArray *stored =
      mt_state_get (state_at (NULL, model->fits->len - 1, model, NULL), "vectors");
  MtMatrix *rows = mt_matrix_new (stored->rows, stored->cols);

  memcpy (rows->row[0], stored->data, rows->rows * rows->cols * sizeof (float));
  return rows;
}

START_TEST (copies_of_tiles_are_stained_like_those_of_the_whole)
{
  write_tissue ("images", 2, 300);
  write_text ("p.yaml", "pipeline: [augment: {scale: 0.3}, stain: {output: haematoxylin}, "
                        "patches: {size: 1, colour: true}, pool: {statistics: mean}, knn: {k: 1}]");

  g_autoptr (MtMatrix) whole = rows_with_copies ("auto"), tiled = rows_with_copies ("128");

  ck_assert_uint_eq (tiled->rows, 16);
  for (size_t i = 0; i < whole->rows; i++)
    ck_assert_float_eq_tol (tiled->row[i][0] / whole->row[i][0], 1, 0.12);
}
END_TEST

START_TEST (a_tiled_picture_is_known_by_its_pixels)
{
  g_autoptr (MtImage) image = paint_tissue (200, 200, 0, 0, 1);
  MtDataSpec spec = { .path = "d", .tile = 64 };

  save_tiff ("d/1.tif", image, (TiffShape){ 0 });
  save_tiff ("d/2.tif", image, (TiffShape){ 64 });

  g_autoptr (MtDataset) data = mt_dataset_open (&(MtDataRequest){ &spec }, NULL);

  ck_assert (data->samples->tiled);
  ck_assert (mt_digest_equal (&data->samples[0].content, &data->samples[1].content));
}
END_TEST

START_TEST (a_small_pyramid_with_a_pixel_size_is_a_slide)
{
  g_autoptr (MtImage) image = paint_tissue (512, 512, 0, 0, 1);
  MtDataSpec spec = { .path = "d", .resolution = 1, .tile = MT_AUTO };

  save_tiff ("d/1.tif", image, (TiffShape){ 128, 1, TRUE, 0.25 });
  save_tiff ("d/2.tif", image, (TiffShape){ 128, 1, FALSE, 0.5 });
  save_tiff ("d/3.tif", image, (TiffShape){ 128, 1 });

  g_autoptr (MtDataset) data = mt_dataset_open (&(MtDataRequest){ &spec }, NULL);

  for (size_t i = 0; i < 3; i++)
    ck_assert_uint_eq (data->samples[i].box.width, 128 << i);
  assert_contains (data->notes->pdata[0], "ignore data.resolution and data.tissue (1): 3.tif");
}
END_TEST

START_TEST (tiled_samples_repeat_at_any_jobs_and_in_any_company)
{
  write_tissue ("images", 6, 150);
  write_text ("p.yaml", "data: {path: images/all.csv, tile: 64}\n"
                        "pipeline: [compare: [dsift: {bins: 3, step: 4}, dsift: {bins: 22}], "
                        "fisher: {modes: 2, sample: {compare: [500, 90]}}, svm]");
  microtome (0, "run p.yaml --no-cache --jobs 1");
  microtome (0, "run p.yaml --no-cache --jobs 3 --out again");
  assert_same_results ("results", "again");
  ck_assert_double_gt (csv_number ("results/summary.csv", "accuracy", 0), 0.9);

  write_text ("p.yaml", "data: {path: images/all.csv, tile: 64}\npipeline: [dsift: {bins: 3, step: "
                        "4}, fisher: {modes: 2, sample: 90}, svm]");
  microtome (0, "run p.yaml --no-cache --out alone");

  g_auto (GStrv) alone = csv_column ("alone/predictions.csv", "p_dense");
  g_auto (GStrv) company = csv_column ("results/predictions.csv", "p_dense");

  for (char **cell = alone; *cell; cell++)
    ck_assert (g_strv_contains ((const char *const *) company, *cell));
}
END_TEST

static const TiffShape layouts[] = { { 0 }, { 64 }, { 64, 2 }, { 128, 2, TRUE, 0.25 } };

static MtCanvas *
open_canvas (const char *path, const MtDataSpec *spec)
{
  g_autoptr (GError) error = NULL;
  g_auto (MtPicture) picture = { 0 };
  MtReading reading = { .path = path };

  mt_decode (&reading, FALSE, &picture.image, &error);
  picture.slide = reading.slide;
  assert_no_error (error);
  ck_assert_ptr_nonnull (picture.slide);

  MtCanvas *canvas = mt_canvas_new (&picture, path, spec, &error);

  assert_no_error (error);
  return canvas;
}

START_TEST (any_box_of_a_tiff_has_its_pixels)
{
  g_autoptr (MtImage) image = paint_tissue (501, 333, 0, 0, 1);
  MtRandom random = mt_random_stream (1, _i);

  save_tiff ("s.tif", image, layouts[_i]);

  g_autoptr (MtCanvas) canvas =
      open_canvas ("s.tif", &(MtDataSpec){ .resolution = MT_FULL_RESOLUTION });

  ck_assert_uint_eq (canvas->slide->n_levels, layouts[_i].levels + 1);
  for (int trial = 0; trial < 40; trial++) {
    MtBox box = { mt_random_below (&random, 501), mt_random_below (&random, 333) };

    box.width = 1 + mt_random_below (&random, 501 - box.x);
    box.height = 1 + mt_random_below (&random, 333 - box.y);

    g_autoptr (MtImage) read = mt_canvas_read (canvas, 1, box, NULL);

    for (size_t i = 0; i < 3 * box.height; i++)
      ck_assert_mem_eq (mt_picture_plane (read, i % 3) + i / 3 * box.width,
                        mt_picture_plane (image, i % 3) + (box.y + i / 3) * 501 + box.x, box.width);
  }
}
END_TEST

START_TEST (tissue_is_found_at_the_chosen_resolution)
{
  g_autoptr (MtImage) image = paint_tissue (4096, 3072, 0, 600, 1);
  MtDataSpec spec = { .resolution = 0.5, .tile = MT_AUTO };
  size_t area = 0;

  save_tiff ("s.tif", image, layouts[3]);

  g_autoptr (MtCanvas) canvas = open_canvas ("s.tif", &spec);
  g_autoptr (GArray) tiles = mt_tiles_list (canvas, MT_CELL);

  ck_assert_uint_eq (canvas->width, 2048);
  for (guint i = 0; i < tiles->len; i++) {
    MtBox box = mt_tile_at (tiles, i)->box;
    double distance = hypot ((double) box.x + 32 - 1024, (double) box.y + 32 - 768);

    ck_assert_double_lt (distance, 300 + 2.2 * MT_CELL);
    area += distance < 300 ? mt_tile_at (tiles, i)->area : 0;
  }
  ck_assert_double_eq_tol ((double) area, G_PI * 300 * 300, 0.1 * G_PI * 300 * 300);

  /* A box is what that part of the whole would be, shrunk at once. */
  g_autoptr (MtImage) half =
      mt_image_resample (image, (MtSampling){ 0, 0, 2, 2 }, 2048, 1536, NULL);
  g_autoptr (MtImage) part = mt_canvas_read (canvas, 1, (MtBox){ 1000, 700, 50, 1 }, NULL);

  ck_assert_mem_eq (part->pixels, mt_picture_plane (half, 0) + 700 * 2048 + 1000, 50);
}
END_TEST

static JsonNode *
read_shapes (const char *path)
{
  g_autofree char *text = read_text (path);
  g_autoptr (JsonNode) root = mt_json_parse (text, strlen (text));

  ck_assert_str_eq (mt_json_text (mt_json_member (root, "type")), "FeatureCollection");
  return json_node_ref (mt_json_member (root, "features"));
}

START_TEST (tiles_too_small_for_descriptors_are_refused)
{
  write_tissue ("images", 6, 64);
  write_text ("p.yaml", "pipeline: [dsift: {bins: 8}, pool, svm]");
  microtome (0, "train p.yaml images --out model");
  assert_contains (microtome (2, "predict model images --heatmaps maps --tile 16"),
                   "--tile 16 does not suit this model: dsift");
}
END_TEST

START_TEST (a_refused_heatmap_spares_the_predictions)
{
  write_tissue ("images", 6, 64);
  write_text ("p.yaml", "pipeline: [resize: {scale: 0.9}, dsift: {bins: 8}, pool, svm]");
  microtome (0, "train p.yaml images --out model");
  assert_contains (microtome (2, "predict model images --heatmaps maps --tile 16 --out calls.csv"),
                   "12 of 12 samples have no heatmap");

  g_autofree char *calls = read_text ("calls.csv");

  assert_contains (calls, ",sparse,");
}
END_TEST

START_TEST (a_heatmap_shows_where_each_class_is)
{
  g_autoptr (MtImage) left = paint_tissue (400, 200, 0, 0, 50),
                      right = paint_tissue (400, 200, 1, 0, 51);

  for (size_t row = 0; row < 600; row++)
    memcpy ((char *) left->pixels + row * 400 + 192, (char *) right->pixels + row * 400 + 192, 208);
  save_tiff ("mixed.tif", left, (TiffShape){ 0 });
  write_tissue ("images", 6, 64);
  write_text ("p.yaml", "pipeline: [intensity, svm]");
  microtome (0, "train p.yaml images --out model");
  microtome (0, "predict model mixed.tif --heatmaps maps");

  g_autoptr (JsonNode) shapes = read_shapes ("maps/mixed.tif.geojson");
  g_autoptr (MtImage) overlay = NULL;

  ck_assert_uint_eq (mt_json_length (shapes), 7 * 4);
  for (guint i = 0; i < mt_json_length (shapes); i++) {
    JsonNode *shape = mt_json_item (shapes, i);
    JsonNode *ring =
        mt_json_item (mt_json_member (mt_json_member (shape, "geometry"), "coordinates"), 0);
    JsonNode *class = mt_json_member (mt_json_member (shape, "properties"), "classification");

    ck_assert (json_node_equal (mt_json_item (ring, 0), mt_json_item (ring, 4)));
    ck_assert_str_eq (mt_json_text (mt_json_member (class, "name")),
                      mt_json_number (mt_json_item (mt_json_item (ring, 0), 0)) < 192 ? "sparse"
                                                                                      : "dense");
  }

  /* The first class, dense, is blue, and the second orange. The legend has dark letters. */
  ck_assert (
      mt_decode (&(MtReading){ .path = "maps/mixed.tif.heatmap.png" }, FALSE, &overlay, NULL));
  ck_assert_uint_gt (mt_picture_plane (overlay, 0)[10], mt_picture_plane (overlay, 2)[10]);
  ck_assert_uint_lt (mt_picture_plane (overlay, 0)[300], mt_picture_plane (overlay, 2)[300]);

  g_autoptr (MtImage) title = mt_image_crop (overlay, (MtBox){ 410, 20, 200, 28 }, 0, NULL);
  float low, high;

  mt_image_range (title, 0, &low, &high);
  ck_assert_float_lt (low, 0.4);
}
END_TEST

/* The slide has 2220 x 2967 pixels of 0.499 micrometres, and its tissue runs down the middle. */
START_TEST (a_scanners_slide_is_a_sample)
{
  g_autofree char *path = real_data ("slides/cmu-1-small-region.svs");
  g_autofree char *manifest = g_strdup_printf ("image\n%s\n", path);
  g_autoptr (MtCanvas) canvas = open_canvas (path, &(MtDataSpec){ .resolution = 1 });

  ck_assert_uint_eq (canvas->width, 1107);
  write_text ("list.csv", manifest);
  write_text ("p.yaml", "pipeline: [intensity]");

  g_autoptr (MtMatrix) tissue = features_of ("list.csv", ""),
                       all = features_of ("list.csv", "--set data.tissue=all");
  g_autoptr (MtMatrix) by_libtiff = features_of ("list.csv", "--set data.page=1");

  ck_assert_float_eq_tol (all->row[0][0], by_libtiff->row[0][0], 1e-4);
  ck_assert_float_lt (tissue->row[0][0], all->row[0][0] - 0.05);

  ck_assert_int_eq (symlink (path, "renamed.tif"), 0);
  write_text ("list.csv", "image\nrenamed.tif\n");

  g_autoptr (MtMatrix) renamed = features_of ("list.csv", "");

  ck_assert (same_bits (renamed, tissue));
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("slides");
  TCase *tcase = test_case (suite, "slides");

  tcase_add_loop_test (tcase, tiles_give_the_vector_of_the_whole, 0, G_N_ELEMENTS (encodings));
  tcase_add_test (tcase, tiles_give_the_measures_of_the_whole);
  tcase_add_test (tcase, ink_outside_the_mask_changes_no_stain);
  tcase_add_test (tcase, copies_of_tiles_are_stained_like_those_of_the_whole);
  tcase_add_test (tcase, a_tiled_picture_is_known_by_its_pixels);
  tcase_add_test (tcase, a_small_pyramid_with_a_pixel_size_is_a_slide);
  tcase_add_test (tcase, tiled_samples_repeat_at_any_jobs_and_in_any_company);
  tcase_add_loop_test (tcase, any_box_of_a_tiff_has_its_pixels, 0, G_N_ELEMENTS (layouts));
  tcase_add_test (tcase, tissue_is_found_at_the_chosen_resolution);
  if (HAVE_PANGO) {
    tcase_add_test (tcase, tiles_too_small_for_descriptors_are_refused);
    tcase_add_test (tcase, a_refused_heatmap_spares_the_predictions);
    tcase_add_test (tcase, a_heatmap_shows_where_each_class_is);
  }
  if (HAVE_OPENSLIDE && have_real_data ())
    tcase_add_test (tcase, a_scanners_slide_is_a_sample);
  return suite;
}
