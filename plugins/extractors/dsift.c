/* Multi-scale dense SIFT (Lowe 2004; Bosch et al. 2007): VLFeat's flat-window variant, with the
 * smoothing, alignment of scales and contrast threshold of its vl_phow.
 *
 * Departure: the grey image is stretched to 0..1 first. VLFeat's threshold is absolute, and would
 * zero most descriptors of a dim fluorescence image. */
#include "extractors/dsift.h"
#include "extractors/grid.h"
#include "extractors/views.h"
#include <math.h>

#define WINDOW 1.5 /* the deviation of the Gaussian over a descriptor, in bins */
#define LEAST_CONTRAST 0.005

typedef struct {
  MtList bins;
  int step;
  gboolean root;
  MtViewParams view;
} Dsift;

typedef struct {
  MtViews *views;
  DsiftScale scales[];
} Prepared;

static const MtParam params[] = {
  { MT_INTS (Dsift, bins), "[4, 6, 8, 10, 12]", .min = 1, .max = DSIFT_LARGEST_BIN,
    .help = "Sides of a spatial bin in pixels, one for each scale; a descriptor has 4x4 bins" },
  { MT_INT (Dsift, step), "2", .min = 1, .max = 1024, .help = "Pixels between descriptors" },
  { MT_BOOL (Dsift, root), "false",
    .help = "RootSIFT: take the square root of each value's share of the descriptor's sum" },
  MT_VIEW_PARAMS (Dsift),
  { 0 },
};

static int
largest_bin (const Dsift *self)
{
  int largest = 0;

  for (size_t i = 0; i < self->bins.count; i++)
    largest = MAX (largest, self->bins.ints[i]);
  return largest;
}

/* Smaller bins start further in, so that all scales have the same centres. */
static size_t
offset_of (const Dsift *self, int bin)
{
  return 3 * (largest_bin (self) - bin) / 2;
}

/* From a centre: a bin and a half to the last bin, one for its triangle, and half for the blur. */
static size_t
dsift_margin (const void *self, size_t after)
{
  return 3 * largest_bin (self) + 3;
}

static MtGrid
grid_of (const Dsift *self, const MtImage *image, int bin)
{
  return mt_grid_new (image, offset_of (self, bin), 3 * bin + 1, self->step);
}

static gboolean
dsift_check (const void *parameters, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Dsift *self = parameters;

  if (self->bins.count == 0)
    return mt_refuse (error, "bins is empty; give at least one size, such as [4]");
  *cols = DSIFT_LENGTH;
  return mt_views_check (&self->view, error);
}

static size_t
count_places (const Dsift *self, const MtImage *image)
{
  size_t count = 0;

  for (size_t i = 0; i < self->bins.count; i++) {
    MtGrid grid = grid_of (self, image, self->bins.ints[i]);

    count += mt_grid_count (&grid, image);
  }
  return count;
}

static gboolean
dsift_count (const void *parameters, const MtImage *image, size_t *count, GError **error)
{
  const Dsift *self = parameters;
  MtImage seen = mt_views_extent (&self->view, image);
  size_t least = G_MAXSIZE;

  for (size_t i = 0; i < self->bins.count; i++)
    least = MIN (least, offset_of (self, self->bins.ints[i]) + 3 * self->bins.ints[i] + 1);
  *count = count_places (self, &seen) * self->view.views;
  return *count > 0 || mt_grid_refuse (&seen, least, error);
}

static void
fill_triangle (float *weights, int half_width)
{
  for (int u = 1 - half_width; u < half_width; u++)
    weights[u + half_width - 1] = 1 - (float) ABS (u) / (float) half_width;
}

/* The flat window: a bin is weighted as a whole, by the Gaussian's mean over it. */
static double
bin_weight (int bin, int index)
{
  double sum = 0;

  for (int u = 1 - bin; u < bin; u++)
    sum += exp (-0.5 * pow ((u - bin * (index - 1.5)) / (WINDOW * bin), 2));
  return sum / (2 * bin - 1);
}

static void
prepare_scale (DsiftScale *scale, const Dsift *self, int bin)
{
  int pitch = bin;

  while (bin % pitch != 0 || self->step % pitch != 0)
    pitch--;
  *scale = (DsiftScale){ .bin = bin,
                         .pitch = pitch,
                         .span = bin / pitch,
                         .stride = self->step / pitch,
                         .radius = (bin + 1) / 2,
                         .least_sum = (float) (LEAST_CONTRAST * pow (3 * bin + 1, 2)),
                         .root = self->root };
  mt_fill_gaussian (scale->blur, scale->radius, bin / 6.0);
  fill_triangle (scale->over_pixels, pitch);
  fill_triangle (scale->over_cells, scale->span);
  for (int i = 0; i < DSIFT_LENGTH; i++)
    scale->window[i] = (float) (bin_weight (bin, i / DSIFT_ANGLES % DSIFT_BINS) *
                                bin_weight (bin, i / DSIFT_ANGLES / DSIFT_BINS));
}

static void
free_prepared (void *prepared)
{
  mt_views_free (((Prepared *) prepared)->views);
  g_free (prepared);
}

static gboolean
dsift_open (MtNode *node, GError **error)
{
  const Dsift *self = node->params;
  Prepared *prepared = mt_alloc (1, sizeof *prepared + self->bins.count * sizeof (DsiftScale));

  prepared->views = mt_views_new ((MtLayout){ 1, DSIFT_BINS, DSIFT_ANGLES });
  for (size_t i = 0; i < self->bins.count; i++)
    prepare_scale (prepared->scales + i, self, self->bins.ints[i]);
  node->cols = DSIFT_LENGTH;
  node->prepared = prepared;
  node->free_prepared = free_prepared;
  return TRUE;
}

/* Whole vectors, and one to spare. */
static size_t
pad (size_t count)
{
  return (count / MT_MOST_LANES + 2) * MT_MOST_LANES;
}

/* Returns the one allocation that holds all of the strip's rows. */
static void *
allocate_rows (DsiftStrip *strip)
{
  const DsiftScale *scale = strip->scale;
  size_t cell_row = pad (strip->cells * DSIFT_ANGLES), spare_row = strip->padded * DSIFT_ANGLES;
  const struct {
    DsiftRing *ring;
    int size;
    size_t length;
  } rings[] = {
    { &strip->across, 2 * scale->radius + 1, strip->padded },
    { &strip->smooth, 3, strip->padded },
    { &strip->gradients, 2 * scale->pitch - 1, 2 * strip->padded },
    { &strip->binned, 2 * scale->span - 1, cell_row },
    { &strip->planes, 3 * scale->span + 1, cell_row },
  };
  size_t floats = 2 * spare_row, slots = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (rings); i++) {
    floats += rings[i].size * rings[i].length;
    slots += 2 * rings[i].size;
  }

  float *memory = mt_alloc (floats * sizeof (float) + slots * sizeof (float *), 1);
  float *row = memory + 2 * spare_row, **slot = (void *) (memory + floats);

  strip->spare[0] = memory;
  strip->spare[1] = memory + spare_row;
  for (size_t i = 0; i < G_N_ELEMENTS (rings); i++) {
    int size = rings[i].size;

    *rings[i].ring = (DsiftRing){ slot, size, .next = G_MININT };
    for (int k = 0; k < size; k++, row += rings[i].length)
      slot[k] = slot[size + k] = row;
    slot += 2 * size;
  }
  return memory;
}

/* Narrows the strip to the columns that the mask and the picks leave, if they leave any. */
static gboolean
place_strip (DsiftStrip *strip, const MtGrid *grid, MtCursor *ahead)
{
  const DsiftScale *scale = strip->scale;
  g_autofree guint32 *columns = g_new (guint32, grid->cols);
  size_t first = grid->cols, last = 0;

  for (size_t row = 0; row < grid->rows; row++) {
    size_t count = mt_cursor_take (ahead, grid, row, columns);

    if (count > 0) {
      first = MIN (first, columns[0]);
      last = MAX (last, columns[count - 1]);
    }
  }
  if (first > last)
    return FALSE;
  strip->first_column = first;
  strip->left = (ptrdiff_t) (grid->x + first * grid->step) - (scale->bin - 1);
  strip->top = (ptrdiff_t) grid->y - (scale->bin - 1);
  strip->cells = (last - first) * scale->stride + 3 * scale->span + 1;
  strip->pixels = (last - first) * grid->step + 5 * scale->bin - 1;
  strip->padded = pad (strip->pixels + 2 * scale->radius + 2);
  return TRUE;
}

static void
extract_strip (const DsiftScale *scale, const MtGrey *grey, const MtGrid *grid, MtCursor *cursor,
               MtBatch *batch)
{
  DsiftStrip strip = { scale, grey, cursor->image->width, cursor->image->height };
  MtCursor ahead = *cursor;

  if (!place_strip (&strip, grid, &ahead)) {
    *cursor = ahead;
    return;
  }

  void *memory = allocate_rows (&strip);

  mt_batch_fill (batch, grid, cursor, MT_CALL (mt_dsift_describe), &strip);
  g_free (memory);
}

static void
extract_as_it_is (const MtNode *node, const MtImage *image, MtSink *sink)
{
  const Dsift *self = node->params;
  const DsiftScale *scales = ((const Prepared *) node->prepared)->scales;
  g_autoptr (MtGrey) grey = mt_grey_new (image);
  g_autoptr (MtBatch) batch = mt_batch_new (sink, DSIFT_LENGTH);
  MtCursor cursor = { image, sink->picks, sink->n_picks };

  for (size_t i = 0; i < self->bins.count; i++) {
    MtGrid grid = grid_of (self, image, scales[i].bin), strip;

    for (size_t first = 0; first < grid.cols; first += strip.cols) {
      strip = mt_grid_strip (&grid, first);
      extract_strip (scales + i, grey, &strip, &cursor, batch);
    }
  }
  mt_batch_push (batch);
}

static gboolean
dsift_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  const Dsift *self = node->params;
  MtImage seen = mt_views_extent (&self->view, image);

  mt_views_extract (((const Prepared *) node->prepared)->views, &self->view, extract_as_it_is, node,
                    &seen, sink->picks ? count_places (self, &seen) : 0, sink);
  return TRUE;
}

static const MtNodeClass dsift_class = {
  .size = sizeof (MtNodeClass),
  .name = "dsift",
  .kind = MT_EXTRACTOR,
  .version = 1,
  .summary = "Dense SIFT descriptors at several scales",
  .method = "Dense SIFT descriptors with spatial bins of {bins} pixels were extracted every "
            "{step} pixels from the contrast-stretched grey image (RootSIFT: {root}; views: "
            "{views}; aligned: {align}).",
  .citation = "Lowe, D. G. (2004). Distinctive image features from scale-invariant keypoints. "
              "International Journal of Computer Vision 60(2), 91-110.",
  .params = params,
  .params_size = sizeof (Dsift),
  .check = dsift_check,
  .open = dsift_open,
  .count = dsift_count,
  .extract = dsift_extract,
  .margin = dsift_margin,
};

MT_PLUGIN_NODES (&dsift_class);
