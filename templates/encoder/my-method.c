/* The generalised mean of a sample's descriptors. */
#include <math.h>
#include <microtome.h>

typedef struct {
  double power;
} Params;

static const MtParam table[] = {
  { MT_REAL (Params, power), "3", .min = 1, .max = 6,
    .help = "1 is the mean; more nears the maximum" },
  { 0 },
};

/* One sample's, which start as zeros. */
typedef struct {
  double count, totals[];
} Sums;

/* node->cols starts as the length of a descriptor, which suits this encoder. */
static gboolean
open_node (MtNode *node, GError **error)
{
  node->sums_size = sizeof (Sums) + node->cols * sizeof (double);
  return TRUE;
}

/* Any thread. Descriptors come in blocks, and are never all in memory. */
static void
accumulate (const MtNode *node, void *memory, const MtBlock *block)
{
  const Params *self = node->params;
  Sums *sums = memory;

  sums->count += (double) block->values.rows;
  for (size_t i = 0; i < block->values.rows; i++)
    for (size_t j = 0; j < node->cols; j++)
      sums->totals[j] += pow (fabsf (block->values.row[i][j]), self->power);
}

/* Optional: it lets threads share the tiles of a slide. */
static void
merge (const MtNode *node, void *memory, const void *other)
{
  Sums *sums = memory;
  const Sums *more = other;

  sums->count += more->count;
  for (size_t j = 0; j < node->cols; j++)
    sums->totals[j] += more->totals[j];
}

/* A sample may have had no descriptors. */
static void
finish (const MtNode *node, void *memory, float *out)
{
  const Params *self = node->params;
  const Sums *sums = memory;

  for (size_t j = 0; j < node->cols; j++)
    out[j] = (float) pow (sums->totals[j] / MAX (sums->count, 1), 1 / self->power);
}

static const MtNodeClass node_class = {
  .size = sizeof (MtNodeClass),
  .name = "my-method",
  .kind = MT_ENCODER,
  .version = 1,
  .summary = "The generalised mean of the descriptors",
  .method = "Descriptors were pooled by their generalised mean of power {power}.",
  .params = table,
  .params_size = sizeof (Params),
  .open = open_node,
  .accumulate = accumulate,
  .merge = merge,
  .finish = finish,
};

MT_PLUGIN_NODES (&node_class);
