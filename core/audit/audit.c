#include "audit/control.h"
#include "plan/route.h"
#include "run/progress.h"

static const struct {
  const char *key, *title;
  MtControl run;
} controls[] = {
  { "duplicates", "Duplicates", mt_control_twins },
  { "groups", "Groups", mt_control_groups },
  { "batch", "Batches", mt_control_batches },
  { "shuffled_labels", "Shuffled labels", mt_control_shuffles },
  { "trivial_features", "Colour, brightness and size", mt_control_trivia },
  { "background", "Background", mt_control_background },
  { "learning_curve", "Learning curve", mt_control_learning },
};

static void
free_finding (void *data)
{
  MtFinding *finding = data;

  g_string_free (finding->verdict, TRUE);
  g_array_unref (finding->measures);
  g_array_unref (finding->figures);
  g_array_unref (finding->twins);
  g_free (finding);
}

static gboolean
cut_splits (MtAudit *audit, GError **error)
{
  gboolean decides = mt_variant_decides (audit->variant);

  audit->evaluate = audit->spec->evaluate;
  audit->evaluate.baseline = NULL;
  audit->evaluate.groups = MT_GROUPS_HONOUR;
  audit->splits = mt_splits_new (audit->data, &audit->evaluate, decides, NULL);
  if (audit->splits)
    return TRUE;
  audit->evaluate.groups = audit->spec->evaluate.groups;
  audit->splits = mt_splits_new (audit->data, &audit->evaluate, decides, error);
  return audit->splits != NULL;
}

gboolean
mt_audit (MtAudit *audit, GError **error)
{
  audit->findings = g_ptr_array_new_with_free_func (free_finding);
  audit->score = (MtMeasure){ "score", "the audited score" };
  if (!cut_splits (audit, error) ||
      !mt_trial_run (audit, mt_trial_of (audit), &audit->score, error))
    return FALSE;

  for (size_t i = 0; i < G_N_ELEMENTS (controls); i++) {
    MtFinding *finding = g_new (MtFinding, 1);

    *finding = (MtFinding){ controls[i].key,
                            controls[i].title,
                            MT_SKIPPED,
                            g_string_new (NULL),
                            g_array_new (FALSE, FALSE, sizeof (MtMeasure)),
                            g_array_new (FALSE, FALSE, sizeof (MtFigure)),
                            g_array_new (FALSE, FALSE, sizeof (MtTwins)) };
    g_ptr_array_add (audit->findings, finding);
    mt_progress_heading (
        mt_word ("%zu of %zu, %s: ", i + 1, G_N_ELEMENTS (controls), controls[i].title).text);
    if (!mt_finding_try (finding, audit, controls[i].run, "This", error))
      return FALSE;
  }
  return TRUE;
}

void
mt_audit_clear (MtAudit *audit)
{
  mt_splits_free (audit->splits);
  g_clear_pointer (&audit->findings, g_ptr_array_unref);
}
