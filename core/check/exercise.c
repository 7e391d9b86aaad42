#include "check/exercise.h"
#include "plugin/node.h"
#include <math.h>
#include <string.h>

/* Output starts as this byte, four of which are a NaN that no arithmetic gives. */
enum { UNTOUCHED = 0xff, GUARD_FLOATS = 256, GUARD_BYTES = GUARD_FLOATS * sizeof (float) };
enum { ENCODED_SAMPLES = 6, ENCODED_SIDE = 64, PICK_STRIDE = 7, MOST_COPIES = 8 };

static gboolean
is_untouched (const void *bytes, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (((const guint8 *) bytes)[i] != UNTOUCHED)
      return FALSE;
  return TRUE;
}

static MtMatrix *
new_output (size_t rows, size_t cols)
{
  MtMatrix *out = mt_matrix_new (rows, cols + GUARD_FLOATS);

  memset (out->row[0], UNTOUCHED, rows * out->cols * sizeof (float));
  out->cols = cols;
  return out;
}

static gboolean
are_probabilities (const float *values, size_t count, GError **error)
{
  double sum = 0;

  for (size_t j = 0; j < count; j++) {
    if (values[j] < 0)
      return mt_fail (error, "it gave a negative probability");
    sum += values[j];
  }
  return fabs (sum - 1) < 1e-3 || mt_fail (error, "its probabilities sum to %g, not 1", sum);
}

/* Checks what it wrote into new_output(), and digests each row. */
static gboolean
take_output (const MtNode *node, const MtMatrix *out, MtDigest *digests, GError **error)
{
  for (size_t i = 0; i < out->rows; i++) {
    if (!is_untouched (out->row[i] + out->cols, GUARD_BYTES))
      return mt_fail (error, "it wrote past the %zu columns that it declared", out->cols);
    for (size_t j = 0; j < out->cols; j++)
      if (is_untouched (&out->row[i][j], sizeof (float)))
        return mt_fail (error, "it left column %zu of its %zu unwritten", j + 1, out->cols);
    mt_digest_add (&digests[i], out->row[i], out->cols * sizeof (float));
  }
  if (!mt_check_finite (out, error))
    return FALSE;
  for (size_t i = 0; mt_node_class (node)->kind == MT_CLASSIFIER && i < out->rows; i++)
    if (!are_probabilities (out->row[i], out->cols, error))
      return FALSE;
  return TRUE;
}

static gboolean
apply_rows (const MtNode *node, MtMatrix in, MtDigest *digests, GError **error)
{
  g_autoptr (MtMatrix) out = new_output (in.rows, node->cols);

  return mt_node_apply_block (node, &in, out, error) && take_output (node, out, digests, error);
}

static void *
new_sums (const MtNode *node)
{
  guint8 *sums = mt_alloc0 (node->sums_size + GUARD_BYTES, 1);

  memset (sums + node->sums_size, UNTOUCHED, GUARD_BYTES);
  return sums;
}

static void
accumulate_rows (const MtNode *node, void *sums, const MtMatrix *rows, size_t from, size_t to)
{
  MtPoint centres[MT_BLOCK_ROWS];
  float depths[MT_BLOCK_ROWS];

  for (size_t first = from; first < to; first += MT_BLOCK_ROWS) {
    MtBlock block = { mt_matrix_slice (rows, first, MIN (MT_BLOCK_ROWS, to - first)), centres,
                      ENCODED_SIDE, ENCODED_SIDE, depths };

    for (size_t i = 0; i < block.values.rows; i++) {
      centres[i] = (MtPoint){ (first + i) % ENCODED_SIDE, (first + i) * 5 % ENCODED_SIDE };
      depths[i] = (float) ((first + i) % 11) / 10;
    }
    mt_node_class (node)->accumulate (node, sums, &block);
  }
}

static MtMatrix *
finish_sums (const MtNode *node, void *sums, MtDigest *digest, GError **error)
{
  g_autoptr (MtMatrix) out = new_output (1, node->cols);

  mt_node_class (node)->finish (node, sums, out->row[0]);
  if (is_untouched ((guint8 *) sums + node->sums_size, GUARD_BYTES))
    return take_output (node, out, digest, error) ? g_steal_pointer (&out) : NULL;
  mt_fail (error, "it wrote past the %zu bytes of sums that it declared", node->sums_size);
  return NULL;
}

/* Sample 0 has no descriptors, 1 has one, and the last has several blocks. */
static gboolean
encode (const MtNode *node, const MtMatrix *rows, size_t sample, MtDigest *digest, GError **error)
{
  static const size_t counts[ENCODED_SAMPLES] = { 0, 1, 40, 255, 256, 600 };
  g_autofree void *sums = new_sums (node);

  accumulate_rows (node, sums, rows, sample, sample + counts[sample % ENCODED_SAMPLES]);

  g_autoptr (MtMatrix) out = finish_sums (node, sums, digest, error);

  if (!out && !sample)
    g_prefix_error (error, "for a sample without descriptors, ");
  return out != NULL;
}

gboolean
mt_exercise_merge (const MtNode *node, const MtSamples *samples, GError **error)
{
  g_autofree void *whole = new_sums (node), *first = new_sums (node), *second = new_sums (node);
  size_t count = samples->rows->rows, half = count / 2;
  double distance = 0, length = 0;
  MtDigest unused = { 0 };

  accumulate_rows (node, whole, samples->rows, 0, count);
  accumulate_rows (node, first, samples->rows, 0, half);
  accumulate_rows (node, second, samples->rows, half, count);
  mt_node_class (node)->merge (node, first, second);

  g_autoptr (MtMatrix) expected = finish_sums (node, whole, &unused, error);
  g_autoptr (MtMatrix) merged = expected ? finish_sums (node, first, &unused, error) : NULL;

  for (size_t j = 0; merged && j < node->cols; j++) {
    distance = hypot (distance, merged->row[0][j] - expected->row[0][j]);
    length = hypot (length, expected->row[0][j]);
  }
  return merged && (distance <= 1e-3 * length ||
                    mt_fail (error, "two merged halves give another vector than the whole"));
}

typedef struct {
  MtSink sink;
  const MtNode *node;
  const MtImage *image;
  GArray *digests; /* of each descriptor with its centre */
  GError *error;
} Collector;

static gboolean
is_inside (const MtImage *image, MtPoint centre)
{
  return centre.x >= 0 && centre.x <= (float) image->width && centre.y >= 0 &&
         centre.y <= (float) image->height;
}

static void
collect (MtSink *sink, const MtBlock *block)
{
  Collector *collector = (Collector *) sink;
  const MtMatrix *values = &block->values;
  GError **error = &collector->error;

  if (!*error && values->cols != collector->node->cols)
    mt_fail (error, "it gave descriptors of %zu columns, and declared %zu", values->cols,
             collector->node->cols);
  if (*error || !mt_check_finite (values, error))
    return;
  for (size_t i = 0; !*error && i < values->rows; i++) {
    MtDigest digest = { 0 };

    if (!block->centres || !is_inside (collector->image, block->centres[i])) {
      mt_fail (error, "it gave a descriptor no centre within the image");
      return;
    }
    mt_digest_add (&digest, values->row[i], values->cols * sizeof (float));
    mt_digest_add (&digest, &block->centres[i], sizeof (MtPoint));
    g_array_append_val (collector->digests, digest);
  }
}

static GArray *
extract (const MtNode *node, const MtImage *image, MtSink sink, GError **error)
{
  g_autoptr (GArray) digests = g_array_new (FALSE, FALSE, sizeof (MtDigest));
  Collector collector = { sink, node, image, digests };
  GError *errors[2] = { NULL };

  collector.sink.push = collect;
  mt_node_extract (node, image, &collector.sink, &errors[1]);
  errors[0] = collector.error;
  return mt_first_error (errors, 2, error) ? g_steal_pointer (&digests) : NULL;
}

static gboolean
honours_picks (const MtNode *node, const MtImage *image, const GArray *all, GError **error)
{
  size_t count = (all->len + PICK_STRIDE - 1) / PICK_STRIDE;
  g_autofree size_t *picks = g_new (size_t, count + 1);

  for (size_t i = 0; i < count; i++)
    picks[i] = i * PICK_STRIDE;

  g_autoptr (GArray) picked = extract (node, image, (MtSink){ picks, count }, error);
  gboolean same = picked && picked->len == count;

  for (size_t i = 0; same && i < count; i++)
    same = mt_digest_equal (&g_array_index (picked, MtDigest, i),
                            &g_array_index (all, MtDigest, picks[i]));
  return picked && (same || mt_fail (error, "it has count(), but gave other descriptors than "
                                            "sink->picks asks for"));
}

static gboolean
describe (const MtNode *node, const MtImage *image, MtDigest *digest, GError **error)
{
  const MtNodeClass *class = mt_node_class (node);
  size_t count = 0;

  if (!mt_node_count (class, node->params, image, &count, error))
    return FALSE;

  g_autoptr (GArray) all = extract (node, image, (MtSink){ 0 }, error);

  if (!all)
    return FALSE;
  mt_digest_add (digest, all->data, all->len * sizeof (MtDigest));
  if (class->count && count != all->len)
    return mt_fail (error, "it gave %u descriptors, and count() declared %zu", all->len, count);
  return !class->count || honours_picks (node, image, all, error);
}

static gboolean
measure (const MtNode *node, const MtImage *image, MtDigest *digest, GError **error)
{
  g_autoptr (MtMatrix) out = new_output (1, node->cols);

  return mt_node_measure (node, image, out->row[0], error) &&
         take_output (node, out, digest, error);
}

static gboolean
take_image (const MtImage *image, MtDigest *digest, GError **error)
{
  g_autoptr (MtMatrix) line = mt_matrix_new (1, image->width);

  for (size_t i = 0; i < image->channels * image->height; i++) {
    mt_image_read (image, (int) (i / image->height), 0, i % image->height, image->width,
                   line->row[0]);
    if (!mt_check_finite (line, error))
      return FALSE;
    mt_digest_add (digest, line->row[0], image->width * sizeof (float));
  }
  if (image->mask)
    mt_digest_add (digest, image->mask, image->width * image->height);
  return TRUE;
}

static gboolean
preprocess (const MtNode *node, const MtImage *image, MtDigest *digest, GError **error)
{
  const MtNodeClass *class = mt_node_class (node);
  size_t copies = class->vary ? class->copies (node->params) : 1;

  for (size_t copy = 1; copy <= MIN (copies, MOST_COPIES); copy++) {
    g_autoptr (MtImage) made = mt_node_transform (node, image, copy, copy, error);

    if (!made || !take_image (made, digest, error))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  const MtNode *node;
  const MtSamples *samples;
  size_t batch_size;
  MtDigest *digests; /* one a sample */
  GError **errors;   /* one a batch */
} Exercise;

static void
run_batch (size_t batch, void *data)
{
  const Exercise *exercise = data;
  const MtNode *node = exercise->node;
  const MtNodeClass *class = mt_node_class (node);
  const MtSamples *samples = exercise->samples;
  size_t first = batch * exercise->batch_size;
  MtDigest *digests = exercise->digests + first;
  GError **error = &exercise->errors[batch];

  if (samples->images)
    (class->extract   ? describe
     : class->measure ? measure
                      : preprocess) (node, samples->images->pdata[first], digests, error);
  else if (class->kind == MT_ENCODER)
    encode (node, samples->rows, first, digests, error);
  else
    apply_rows (node, mt_matrix_slice (samples->rows, first, exercise->batch_size), digests, error);
}

gboolean
mt_exercise (const MtNode *node, const MtSamples *samples, MtManner manner, MtDigest *digest,
             GError **error)
{
  gboolean of_vectors = samples->training.shape.flow == MT_VECTORS;
  size_t count = samples->images ? samples->images->len
                 : of_vectors    ? samples->rows->rows
                                 : ENCODED_SAMPLES;
  size_t batch_size = of_vectors && manner != MT_BY_ITSELF ? MT_BLOCK_ROWS : 1;
  size_t batches = (count + batch_size - 1) / batch_size;
  g_autofree MtDigest *digests = g_new0 (MtDigest, count);
  g_autofree GError **errors = g_new0 (GError *, batches);
  Exercise exercise = { node, samples, batch_size, digests, errors };

  if (manner == MT_AT_ONCE)
    mt_parallel_for (batches, run_batch, &exercise);
  else
    for (size_t i = 0; i < batches; i++)
      run_batch (manner == MT_IN_TURN ? i : batches - 1 - i, &exercise);
  mt_digest_add (digest, digests, count * sizeof *digests);
  return mt_first_error (errors, batches, error);
}
