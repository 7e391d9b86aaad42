#include "run/describe.h"
#include "base/pool.h"
#include "plugin/node.h"
#include "run/tiled.h"
#include <microtome/random.h>

static gboolean
begin_visits (const MtTree *tree, const MtTap *taps, MtVisit *visits)
{
  gboolean any = FALSE;

  for (guint i = tree->branches->len; i-- > 0;) {
    const MtBranch *branch = tree->branches->pdata[i];

    visits[i].active |= taps[i].vector || taps[i].sink;
    visits[i].sink = taps[i].sink;
    visits[i].vector = taps[i].vector;
    if (visits[i].active && branch->parent)
      visits[branch->parent->index].active = TRUE;
    if (visits[i].active && mt_node_class (branch->node)->kind == MT_ENCODER)
      visits[i].sums = mt_alloc0 (branch->node->sums_size, 1);
    any |= visits[i].active;
  }
  return any;
}

static void
end_visit (MtTree *tree, MtBranch *branch, size_t sample, MtVisit *visit)
{
  double started = mt_pool_clock ();
  gboolean fed = !branch->parent || mt_tree_check (tree, branch->parent, NULL);

  if (fed && visit->sums)
    mt_node_class (branch->node)->finish (branch->node, visit->sums, visit->vector);
  if (fed && visit->vector && !visit->error)
    mt_check_finite (&(MtMatrix){ 1, branch->node->cols, &visit->vector }, &visit->error);
  g_free (visit->sums);
  mt_tree_record (tree, branch, sample, visit->seconds + mt_pool_clock () - started, visit->error);
}

static gboolean
visit_whole (MtOccasion *occasion, size_t sample, MtVisit *visits, GError **error)
{
  g_autoptr (MtImage) image = mt_dataset_load (occasion->tree->run->data, sample, error);

  if (!image)
    return FALSE;
  occasion->width = image->width;
  occasion->height = image->height;
  mt_visit (occasion, image, visits);
  return TRUE;
}

void
mt_describe (MtTree *tree, size_t sample, size_t copy, const MtTap *taps)
{
  const MtRun *run = tree->run;
  const MtSample *about = &run->data->samples[sample];
  g_autofree MtVisit *visits = g_new0 (MtVisit, tree->branches->len);
  g_autoptr (GError) unreadable = NULL;
  MtRandom random = mt_random_stream (run->evaluate->seed, about->digest.high + copy);
  MtOccasion occasion = { tree, copy, mt_random_next (&random) };

  if (!begin_visits (tree, taps, visits))
    return;
  (about->tiled ? mt_visit_tiles : visit_whole) (&occasion, sample, visits, &unreadable);
  for (guint i = 0; i < tree->branches->len; i++) {
    MtBranch *branch = tree->branches->pdata[i];

    if (unreadable && visits[i].active && !branch->parent && !visits[i].error)
      visits[i].error = g_error_copy (unreadable);
    if (visits[i].active)
      end_visit (tree, branch, sample, &visits[i]);
  }
}
