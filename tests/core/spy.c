/* A node of every kind that tells which samples it was handed.
 *
 * A sample's number is its first pixel or column. Rows carry that number and, for every sample, a
 * mark that says whether any fit on the way has seen it. The classifier fails on a row that was
 * seen itself. Each fit and each trial also appends its samples to spy.log. */
#include <microtome.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLES = 48, COLS = 1 + SAMPLES, DESCRIPTORS = 5 };
enum { SEEN = 1, SEEN_WITH_LABEL = 2 };

static void
log_samples (const char *event, const float *marks)
{
  g_autoptr (GString) line = g_string_new (event);
  FILE *log = fopen ("spy.log", "a");

  for (int i = 0; i < SAMPLES; i++)
    if (marks[i])
      g_string_append_printf (line, " %d", i);
  (void) fprintf (log, "%s\n", line->str);
  (void) fclose (log);
}

static void
mark_rows (float *marks, const MtMatrix *x, float mark)
{
  for (size_t i = 0; i < x->rows; i++)
    marks[(int) x->row[i][0]] = mark;
}

typedef struct {
  const MtConfig *inner;
  int knob;
} Spy;

static const MtParam params[] = {
  { MT_NODE (Spy, inner), .kind = MT_CLASSIFIER },
  { MT_INT (Spy, knob), "0", .max = 100 },
  { 0 },
};

static gboolean
fit (const void *settings, const MtTraining *training, MtState *state, GError **error)
{
  const Spy *self = settings;
  float *marks = mt_state_add (state, "marks", MT_FLOAT, 1, SAMPLES);

  *(gint32 *) mt_state_add (state, "search", MT_INT32, 1, 1) = training->search;
  for (size_t i = 0; !training->x && i < training->rows; i++) {
    g_autoptr (MtImage) image = training->load (training, i, error);

    marks[*(guint8 *) image->pixels] = SEEN;
  }
  if (training->x)
    mark_rows (marks, training->x, training->labels ? SEEN_WITH_LABEL : SEEN);
  for (size_t i = 0; i < training->n_holdouts; i++) {
    mark_rows (marks, training->holdouts[i].training->x, SEEN);
    mark_rows (marks, training->holdouts[i].x, SEEN);
  }
  log_samples ("fit", marks);

  g_autoptr (MtNode) inner = self->inner ? mt_node_fit (self->inner, training, error) : NULL;
  return inner || !self->inner;
}

static gboolean
fit_selector (const void *settings, const MtTraining *training, MtState *state, GError **error)
{
  g_autofree double *scores = g_new0 (double, training->shape.cols);

  mt_ranking_set_scores (state, scores, training->shape.cols);
  return fit (settings, training, state, error);
}

static gboolean
open_spy (MtNode *node, GError **error)
{
  node->cols = COLS;
  node->sums_size = COLS * sizeof (float);
  return TRUE;
}

/* Merges the node's marks with those of @in, which may be several joined rows or a bare number. */
static void
pass_on (const MtNode *node, const float *in, size_t cols, float *out)
{
  out[0] = in[0];
  memcpy (out + 1, mt_state_get (node->state, "marks")->data, SAMPLES * sizeof *out);
  for (size_t j = 0; j < cols / COLS * COLS; j++)
    if (j % COLS)
      out[j % COLS] = MAX (out[j % COLS], in[j]);
}

static gboolean
extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  float number = *(guint8 *) image->pixels, values[COLS], *row = values;

  pass_on (node, &number, 1, values);
  for (int i = 0; i < DESCRIPTORS; i++)
    sink->push (sink, &(MtBlock){ { 1, COLS, &row }, &(MtPoint){ 0 } });
  return TRUE;
}

static void
accumulate (const MtNode *node, void *sums, const MtBlock *block)
{
  pass_on (node, block->values.row[0], COLS, sums);
}

static void
finish (const MtNode *node, void *sums, float *out)
{
  memcpy (out, sums, node->sums_size);
}

static gboolean
reduce (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  for (size_t i = 0; i < in->rows; i++)
    pass_on (node, in->row[i], in->cols, out->row[i]);
  return TRUE;
}

/* A trial may have rows that label-free nodes have seen. */
static gboolean
classify (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  gboolean trial = *(const gint32 *) mt_state_get (node->state, "search")->data;
  float scored[SAMPLES] = { 0 };

  for (size_t i = 0; i < in->rows; i++) {
    float row[COLS];

    pass_on (node, in->row[i], in->cols, row);
    if (row[1 + (int) row[0]] > (trial ? SEEN : 0))
      return mt_fail (error, "leak of sample %.0f", row[0]);
    for (size_t j = 0; j < out->cols; j++)
      out->row[i][j] = 1 / (float) out->cols;
  }
  mark_rows (scored, in, SEEN);
  if (trial)
    log_samples ("trial", scored);
  return TRUE;
}

#define SPY(node_name, node_kind, ...)                                                             \
  &(const MtNodeClass)                                                                             \
  {                                                                                                \
    .size = sizeof (MtNodeClass), .name = (node_name), .kind = (node_kind), .summary = "A spy",    \
    .params = params, .params_size = sizeof (Spy), __VA_ARGS__                                     \
  }

MT_PLUGIN_NODES (SPY ("spy-extractor", MT_EXTRACTOR, .fit = fit, .open = open_spy,
                      .extract = extract),
                 SPY ("spy-encoder", MT_ENCODER, .fit = fit, .open = open_spy,
                      .accumulate = accumulate, .finish = finish),
                 SPY ("spy-reducer", MT_REDUCER, .traits = MT_TAKES_DESCRIPTORS | MT_BALANCES,
                      .fit = fit, .open = open_spy, .apply = reduce),
                 SPY ("spy-supervised", MT_REDUCER, .traits = MT_USES_LABELS | MT_TAKES_DESCRIPTORS,
                      .fit = fit, .open = open_spy, .apply = reduce),
                 SPY ("spy-selector", MT_SELECTOR, .traits = MT_VALIDATES, .fit = fit_selector),
                 SPY ("spy-classifier", MT_CLASSIFIER, .fit = fit, .apply = classify));
