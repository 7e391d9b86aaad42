/* Nodes with one fault each, which the environment variable FAULT picks. Without it they are
 * sound, and the reducer's class ends where that of the first release did. */
#include <math.h>
#include <microtome.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static gboolean
has (const char *fault)
{
  return g_strcmp0 (g_getenv ("FAULT"), fault) == 0;
}

typedef struct {
  int divisor;
} Params;

static const MtParam table[] = {
  { MT_INT (Params, divisor), "2", .min = 0, .max = 9 },
  { 0 },
};

static float remembered;
static _Atomic int calls;
static _Atomic float scratch;

static gboolean
check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = in->cols + has ("declared");
  return rows != 3 || !has ("refuses-tiny") || mt_refuse (error, "it needs more rows");
}

static gboolean
fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  float *spread = mt_state_add (state, "spread", MT_FLOAT, 1, 1);

  if (has ("crash") || (has ("tiny") && training->rows < 4))
    (void) raise (SIGSEGV);
  if (has ("exit"))
    exit (0);
  if (has ("hang"))
    pause ();
  if (has ("refuses"))
    return mt_refuse (error, "never");
  *spread = fabsf (training->x->row[0][0] - training->x->row[1][0]) + !has ("constant");
  *spread += has ("random") ? (float) g_random_double () : 0;
  remembered = has ("global") ? *spread : 0;
  if (has ("scribble"))
    training->x->row[2][0]++;
  return TRUE;
}

static float
shared_scratch (float value)
{
  scratch = value;
  g_usleep (20);
  return scratch;
}

static gboolean
apply (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  float spread = *(const float *) mt_state_get (node->state, "spread")->data;
  float divisor = (float) ((const Params *) node->params)->divisor + !has ("end");
  float shift = has ("batch") ? in->row[0][0] : has ("counter") ? (float) calls++ : remembered;
  size_t cols = in->cols + has ("long") - has ("short");
  gboolean races = has ("race");

  shift = has ("nan") ? NAN : shift;
  for (size_t i = 0; i < in->rows; i++) {
    float first =
        races && i % 16 == 0 && in->rows > 1 ? shared_scratch (in->row[i][0]) : in->row[i][0];

    for (size_t j = 0; j < cols; j++)
      out->row[i][j] = (first + shift) / spread / divisor;
  }
  return TRUE;
}

/* It stands for a class built before the later members, so the host must not see these. */
static const MtNodeClass reducer = {
  .size = offsetof (MtNodeClass, oldest_version),
  .name = "faulty",
  .kind = MT_REDUCER,
  .version = 1,
  .summary = "A reducer",
  .params = table,
  .params_size = sizeof (Params),
  .check = check,
  .fit = fit,
  .apply = apply,
  .oldest_version = 99,
  .forms = (const MtNodeClass *const[]){ &reducer, NULL },
};

static gboolean
open_encoder (MtNode *node, GError **error)
{
  node->cols = 1;
  node->sums_size = (has ("sums") ? 1 : 2) * sizeof (double);
  return TRUE;
}

static void
accumulate (const MtNode *node, void *sums, const MtBlock *block)
{
  for (size_t i = 0; i < block->values.rows; i++) {
    ((double *) sums)[0] += block->values.row[i][0];
    ((double *) sums)[1] = 1;
  }
}

static void
merge (const MtNode *node, void *sums, const void *more)
{
  *(double *) sums += has ("merge") ? 0 : *(const double *) more;
}

static void
finish (const MtNode *node, void *sums, float *out)
{
  *out = (float) (((double *) sums)[0] / (has ("empty") ? ((double *) sums)[1] : 1));
}

static const MtNodeClass encoder = {
  sizeof encoder,
  "faulty-encoder",
  MT_ENCODER,
  1,
  .summary = "An encoder",
  .open = open_encoder,
  .accumulate = accumulate,
  .merge = merge,
  .finish = finish,
};

static gboolean
count (const void *params, const MtImage *image, size_t *total, GError **error)
{
  *total = image->height + has ("count");
  return TRUE;
}

static gboolean
open_extractor (MtNode *node, GError **error)
{
  node->cols = 1;
  node->names = has ("names") ? g_strsplit ("a b", " ", -1) : NULL;
  return TRUE;
}

static gboolean
extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  float values[2] = { 0 }, *row = values;

  for (size_t i = 0; i < (sink->picks ? sink->n_picks : image->height); i++) {
    size_t y = sink->picks && !has ("picks") ? sink->picks[i] : i;

    mt_image_read (image, MT_GREY, 0, y, 1, row);
    sink->push (sink, &(MtBlock){ { 1, 1 + has ("wide"), &row }, &(MtPoint){ 0, (float) y } });
  }
  return TRUE;
}

static const MtNodeClass extractor = {
  sizeof extractor,          "faulty-extractor",     MT_EXTRACTOR,   1,
  .summary = "An extractor", .open = open_extractor, .count = count, .extract = extract,
};

static gboolean
guess (const MtNode *node, const MtMatrix *in, MtMatrix *out, GError **error)
{
  float share = has ("probabilities") ? 1 : 1 / (float) out->cols;

  for (size_t i = 0; i < out->rows; i++)
    for (size_t j = 0; j < out->cols; j++)
      out->row[i][j] = share;
  return TRUE;
}

static gboolean
learn_nothing (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  return TRUE;
}

static MtNodeClass classifier = {
  sizeof classifier,         "faulty-classifier",  MT_CLASSIFIER,  1,
  .summary = "A classifier", .fit = learn_nothing, .apply = guess,
};

MT_API MtPlugin mt_plugin = {
  MT_ABI_VERSION,
  sizeof mt_plugin,
  (const MtNodeClass *const[]){ &reducer, &encoder, &extractor, &classifier, NULL },
};

__attribute__ ((constructor)) static void
load (void)
{
  if (has ("loading"))
    abort ();
  mt_plugin.abi += has ("version");
  classifier.name = has ("namesake") ? "svm" : has ("reserved") ? "none" : classifier.name;
  classifier.apply = has ("incomplete") ? NULL : guess;
  classifier.params = has ("table") ? table : NULL;
}
