#include "check/trials.h"
#include "base/pool.h"
#include "check/exercise.h"
#include "data/picture.h"
#include "model/safetensors.h"
#include "plugin/node.h"
#include <microtome.h>
#include <string.h>

enum { THREADS = 4, THREADED_ROUNDS = 4, MOST_NOISE = 4096 };

/* A fitted node and what it gave. The end of the trial's process frees it. */
typedef struct {
  const MtSamples *samples;
  MtState *state;
  MtNode *node;
  MtDigest output;
} Outcome;

static gboolean
has_declared_shape (const MtSubject *subject, const Outcome *outcome, GError **error)
{
  const MtNode *node = outcome->node;
  size_t cols = 0;

  if (!mt_node_check (subject->config, &node->in, outcome->samples->training.rows, &cols, error))
    return FALSE;
  if (cols && cols != node->cols)
    return mt_fail (error, "check() declared %zu columns, and open() %zu", cols, node->cols);
  return !node->names || g_strv_length (node->names) == node->cols ||
         mt_fail (error, "it has %u names for %zu columns", g_strv_length (node->names),
                  node->cols);
}

static gboolean
open_and_apply (const MtSubject *subject, Outcome *outcome, GError **error)
{
  outcome->node =
      mt_node_open (subject->config, outcome->state, &outcome->samples->training.shape, error);
  return outcome->node && has_declared_shape (subject, outcome, error) &&
         mt_exercise (outcome->node, outcome->samples, MT_IN_TURN, &outcome->output, error);
}

static MtDigest
digest_inputs (const MtSamples *samples)
{
  const MtMatrix *matrices[] = { samples->rows, samples->training.x };
  MtDigest digest = { 0 }, content, whole;

  for (size_t m = 0; m < G_N_ELEMENTS (matrices); m++)
    for (size_t i = 0; matrices[m] && i < matrices[m]->rows; i++)
      mt_digest_add (&digest, matrices[m]->row[i], matrices[m]->cols * sizeof (float));
  for (guint i = 0; samples->images && i < samples->images->len; i++) {
    mt_picture_digest (samples->images->pdata[i], &content, &whole);
    mt_digest_add_digest (&digest, whole);
  }
  return digest;
}

/* As in a run, an image that count() refuses never reaches the fit. */
static gboolean
fit_and_apply (const MtSubject *subject, Outcome *outcome, GError **error)
{
  const MtConfig *config = subject->config;
  const MtSamples *samples = outcome->samples = mt_samples_new (subject->recipe, config->class);
  MtDigest before = digest_inputs (samples);
  size_t count = 0;

  if (samples->images &&
      !mt_node_count (config->class, config->params, samples->images->pdata[0], &count, error))
    return FALSE;
  outcome->state = mt_node_learn (config, &samples->training, error);
  if (!outcome->state || !open_and_apply (subject, outcome, error))
    return FALSE;

  MtDigest after = digest_inputs (samples);

  return mt_digest_equal (&before, &after) ||
         mt_fail (error, "it wrote into its input, which other nodes share; work on a copy");
}

static gboolean
gives_the_same (const Outcome *outcome, MtManner manner, const char *complaint, GError **error)
{
  MtDigest output = { 0 };

  return mt_exercise (outcome->node, outcome->samples, manner, &output, error) &&
         (mt_digest_equal (&output, &outcome->output) || mt_fail (error, "%s", complaint));
}

static gboolean
fits_the_same (const MtSubject *subject, const Outcome *first, const char *when, GError **error)
{
  Outcome second = { 0 };

  if (!fit_and_apply (subject, &second, error))
    return FALSE;
  for (size_t i = 0; i < mt_state_length (first->state); i++) {
    const MtArray *array = mt_state_at (first->state, i);
    const MtArray *again = mt_state_get (second.state, array->name);
    size_t bytes = mt_array_bytes (array);

    if (!again || mt_array_bytes (again) != bytes ||
        (bytes && memcmp (array->data, again->data, bytes) != 0))
      return mt_fail (error, "fit() learned another '%s' %s", array->name, when);
  }
  return mt_digest_equal (&first->output, &second.output) ||
         mt_fail (error, "it gave another output %s", when);
}

gboolean
mt_try_once (const void *data, GByteArray *result, GError **error)
{
  return fit_and_apply (data, &(Outcome){ 0 }, error);
}

gboolean
mt_try_twice (const void *data, GByteArray *result, GError **error)
{
  Outcome outcome = { 0 };

  return fit_and_apply (data, &outcome, error) &&
         gives_the_same (&outcome, MT_IN_TURN,
                         "the same node gave another output the second time; keep nothing from "
                         "call to call",
                         error) &&
         fits_the_same (data, &outcome, "the second time; draw random numbers from training->seed",
                        error);
}

gboolean
mt_try_threads (const void *data, GByteArray *result, GError **error)
{
  Outcome outcome = { 0 };

  if (!fit_and_apply (data, &outcome, error))
    return FALSE;
  mt_pool_set_jobs (THREADS);
  for (int round = 0; round < THREADED_ROUNDS; round++)
    if (!gives_the_same (&outcome, MT_AT_ONCE,
                         "calls on several threads at once gave another output; write to no "
                         "memory that they share",
                         error))
      return FALSE;
  return fits_the_same (data, &outcome, "on several threads; add partial results in a fixed order",
                        error);
}

gboolean
mt_try_batches (const void *data, GByteArray *result, GError **error)
{
  Outcome outcome = { 0 };

  return fit_and_apply (data, &outcome, error) &&
         gives_the_same (&outcome, MT_BY_ITSELF,
                         "a sample's output depends on the samples that come with it or before it",
                         error);
}

static gboolean
fit_and_save (const void *data, GByteArray *result, GError **error)
{
  Outcome outcome = { 0 };

  if (!fit_and_apply (data, &outcome, error))
    return FALSE;

  g_autoptr (JsonObject) metadata = json_object_new ();
  g_autofree char *output = mt_digest_text (outcome.output);

  json_object_set_string_member (metadata, "output", output);

  g_autoptr (GBytes) file = mt_safetensors_pack (metadata, outcome.state);

  g_byte_array_append (result, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  return TRUE;
}

/* The fit has a process of its own, so nothing but the file reaches the loaded node. */
gboolean
mt_try_storage (const void *data, GByteArray *result, GError **error)
{
  const MtSubject *subject = data;
  g_autoptr (GBytes) file = mt_isolate (fit_and_save, subject, (MtLimits){ 0 }, error);
  g_auto (MtSafetensors) tensors = { 0 };
  Outcome outcome = { mt_samples_new (subject->recipe, subject->config->class) };

  if (!file || !mt_safetensors_open (&tensors, file, error))
    return FALSE;
  outcome.state = mt_safetensors_arrays (&tensors, error);
  if (!outcome.state || !open_and_apply (subject, &outcome, error))
    return FALSE;

  g_autofree char *output = mt_digest_text (outcome.output);

  return g_strcmp0 (output, mt_safetensors_text (&tensors, "output")) == 0 ||
         mt_fail (error, "it gave another output once loaded in another process; keep all that "
                         "fit() learns in its state");
}

gboolean
mt_try_merge (const void *data, GByteArray *result, GError **error)
{
  Outcome outcome = { 0 };

  return fit_and_apply (data, &outcome, error) &&
         mt_exercise_merge (outcome.node, outcome.samples, error);
}

gboolean
mt_try_reader (const void *data, GByteArray *result, GError **error)
{
  const MtReaderClass *reader = data;
  MtRandom random = mt_random_stream (1, 0);

  for (size_t length = 0; length <= MOST_NOISE; length += 1 + length / 2) {
    g_autofree guint8 *bytes = g_malloc (MAX (length, 1));
    MtReading reading = { sizeof reading, bytes, length, .path = "", .most_pixels = G_MAXSIZE };

    for (size_t i = 0; i < length; i++)
      bytes[i] = mt_random_next (&random);
    if (reader->recognises (bytes, length))
      mt_image_free (reader->read (&reading, NULL));
  }
  return TRUE;
}
