/* What the host lends to a fit. */
#include "base/folds.h"
#include "base/pool.h"
#include "plugin/node.h"

typedef struct {
  GBytes *bytes;
  gint made;
} Share;

struct MtShared {
  const MtMatrix *x;
  GMutex mutex;
  GHashTable *shares;
};

static void
free_share (void *share)
{
  g_bytes_unref (((Share *) share)->bytes);
  g_free (share);
}

MtShared *
mt_shared_new (const MtMatrix *x)
{
  MtShared *shared = g_new0 (MtShared, 1);

  shared->x = x;
  shared->shares = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_share);
  g_mutex_init (&shared->mutex);
  return shared;
}

void
mt_shared_free (MtShared *shared)
{
  g_hash_table_unref (shared->shares);
  g_mutex_clear (&shared->mutex);
  g_free (shared);
}

GBytes *
mt_training_share (const MtTraining *training, const char *key, MtShareMaker make, void *data)
{
  MtShared *shared = training->shared;

  /* A plugin's altered copy of its training set has other rows. */
  if (!shared || shared->x != training->x)
    return make (training->x, data);

  g_mutex_lock (&shared->mutex);
  Share *share = g_hash_table_lookup (shared->shares, key);
  gboolean first = !share;
  if (first) {
    share = g_new0 (Share, 1);
    g_hash_table_insert (shared->shares, g_strdup (key), share);
  }
  g_mutex_unlock (&shared->mutex);

  if (first) {
    share->bytes = make (training->x, data);
    mt_pool_signal (&share->made);
  } else {
    mt_pool_help_until (&share->made, 0);
  }
  return share->bytes ? g_bytes_ref (share->bytes) : NULL;
}

guint32 *
mt_training_folds (const MtTraining *training, guint folds, guint64 seed)
{
  MtRandom random = mt_random_stream (seed, 0);
  MtGroupedRows rows = { training->rows, training->labels, MAX (training->shape.classes, 1),
                         training->groups };

  for (size_t i = 0; i < training->rows; i++)
    rows.n_groups = MAX (rows.n_groups, training->groups[i] + 1);
  return mt_deal (&rows, folds, NULL, &random);
}
