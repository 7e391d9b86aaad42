#include "run/tree.h"
#include "data/picture.h"
#include "plan/flow.h"
#include "plugin/node.h"

static void
free_branch (void *data)
{
  MtBranch *branch = data;

  mt_node_free (branch->node);
  g_ptr_array_unref (branch->children);
  g_clear_error (&branch->error);
  g_free (branch);
}

MtTree *
mt_tree_new (MtRun *run)
{
  MtTree *tree = g_new (MtTree, 1);

  *tree = (MtTree){ run, g_ptr_array_new_with_free_func (free_branch) };
  g_mutex_init (&tree->mutex);
  return tree;
}

void
mt_tree_free (MtTree *tree)
{
  for (guint i = 0; i < tree->branches->len; i++) {
    const MtBranch *branch = tree->branches->pdata[i];

    mt_run_count (tree->run,
                  (MtNodeTime){ mt_node_class (branch->node), .apply_seconds = branch->seconds });
  }
  g_ptr_array_unref (tree->branches);
  g_mutex_clear (&tree->mutex);
  g_free (tree);
}

MtBranch *
mt_tree_grow (MtTree *tree, const MtStage *stage, MtWork *const *fits, GError **error)
{
  const MtDataset *data = tree->run->data;
  MtShape in = mt_form_shape (&data->form, stage->channel);
  MtBranch *parent = NULL;

  for (guint i = 0; i < tree->branches->len; i++)
    if (((MtBranch *) tree->branches->pdata[i])->stage == stage)
      return tree->branches->pdata[i];
  if (stage->previous) {
    parent = mt_tree_grow (tree, stage->previous, fits, error);
    if (!parent)
      return NULL;
    in = (MtShape){ mt_stage_gives_images (stage->previous) ? MT_IMAGES : MT_DESCRIPTORS,
                    parent->node->cols, (const char *const *) parent->node->names };
  }
  for (const MtStage *earlier = stage->previous; earlier; earlier = earlier->previous)
    fits++;

  MtNode *node = mt_work_open (*fits, data, in, error);
  if (!node)
    return NULL;

  MtBranch *branch = g_new (MtBranch, 1);
  *branch = (MtBranch){ stage, node, parent, g_ptr_array_new (), tree->branches->len };
  g_ptr_array_add (tree->branches, branch);
  if (parent)
    g_ptr_array_add (parent->children, branch);
  return branch;
}

void
mt_tree_record (MtTree *tree, MtBranch *branch, size_t sample, double seconds, GError *error)
{
  if (error) {
    g_prefix_error (&error, "%s: ", tree->run->data->samples[sample].name);
    mt_step_blame (branch->stage->fit->step, &error);
  }
  g_mutex_lock (&tree->mutex);
  branch->seconds += seconds;
  if (error && (!branch->error || sample < branch->failed_sample)) {
    g_clear_error (&branch->error);
    branch->error = g_steal_pointer (&error);
    branch->failed_sample = sample;
  }
  g_mutex_unlock (&tree->mutex);
  g_clear_error (&error);
}

gboolean
mt_tree_check (MtTree *tree, const MtBranch *branch, GError **error)
{
  const GError *first = NULL;

  g_mutex_lock (&tree->mutex);
  for (; branch; branch = branch->parent)
    first = branch->error ? branch->error : first;
  if (first && error)
    *error = g_error_copy (first);
  g_mutex_unlock (&tree->mutex);
  return !first;
}

MtImage *
mt_image_pick_channel (const MtImage *image, int channel, GError **error)
{
  g_autoptr (MtImage) picked = mt_image_crop (image, mt_picture_box (image), channel, error);

  if (!picked || !image->swatch)
    return g_steal_pointer (&picked);
  picked->left = image->left;
  picked->top = image->top;
  picked->swatch = mt_image_pick_channel (image->swatch, channel, error);
  return picked->swatch ? g_steal_pointer (&picked) : NULL;
}

MtImage *
mt_branch_prepare (const MtBranch *last, int channel, MtImage *image, GError **error)
{
  g_autoptr (MtImage) before =
      last ? mt_branch_prepare (last->parent, channel, image, error) : image;

  if (before && !last && channel != MT_ALL_CHANNELS)
    return mt_image_pick_channel (before, channel, error);
  if (before && last && !mt_node_class (last->node)->vary)
    return mt_node_transform (last->node, before, 0, 0, error);
  return g_steal_pointer (&before);
}

/* Rounded up, so that most extractors can share their tiles. */
size_t
mt_branch_margin (const MtBranch *extractor)
{
  enum { MARGIN_STEP = 64 };
  size_t margin = 0;

  for (const MtBranch *branch = extractor; branch; branch = branch->parent)
    margin = mt_config_margin (branch->stage->fit->config, margin);
  return (margin + MARGIN_STEP - 1) / MARGIN_STEP * MARGIN_STEP;
}
