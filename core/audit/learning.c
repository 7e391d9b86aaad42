/* The score with a quarter and with half of the training groups, on the same test samples. */
#include "audit/control.h"
#include "base/folds.h"
#include <math.h>

/* A gain from the last doubling that is worth more data. */
#define WORTH_MORE 0.01

enum { QUARTERS = 4 };

typedef struct {
  const MtAudit *audit;
  guint quarters;
} Share;

/* A class that the dealing leaves out gets one cluster back. */
static gboolean *
keep_share (const MtSplit *split, void *about)
{
  const Share *share = about;
  const MtAudit *audit = share->audit;
  size_t count = split->train.count;
  g_autofree guint32 *labels = g_new (guint32, count), *clusters = g_new (guint32, count);
  g_autofree gboolean *trained = g_new0 (gboolean, audit->data->n_classes);
  g_autofree gboolean *chosen = g_new0 (gboolean, audit->splits->n_clusters);
  MtRandom random = mt_random_stream (audit->evaluate.seed, split - audit->splits->at);
  gboolean *kept = g_new (gboolean, count);

  for (size_t i = 0; i < count; i++) {
    labels[i] = audit->data->samples[split->train.samples[i]].label;
    clusters[i] = audit->splits->clusters[split->train.samples[i]];
  }

  MtGroupedRows rows = { count, labels, audit->data->n_classes, clusters,
                         audit->splits->n_clusters };
  g_autofree guint32 *parts = mt_deal (&rows, QUARTERS, NULL, &random);

  for (size_t i = 0; i < count; i++)
    if (parts[i] < share->quarters)
      trained[labels[i]] = chosen[clusters[i]] = TRUE;
  for (size_t i = 0; i < count; i++)
    if (!trained[labels[i]])
      trained[labels[i]] = chosen[clusters[i]] = TRUE;
  for (size_t i = 0; i < count; i++)
    kept[i] = chosen[clusters[i]];
  return kept;
}

gboolean
mt_control_learning (const MtAudit *audit, MtFinding *finding, GError **error)
{
  MtMeasure points[] = { { "quarter", "a quarter of the training data", NAN },
                         { "half", "half of it", NAN },
                         audit->score };
  const char *noun = audit->data->n_groups ? "groups" : "samples";
  /* It can do without the quarter, which may lack a class. */
  for (guint i = 0; i < 2; i++) {
    g_autoptr (MtSplits) splits =
        mt_splits_derive (audit, audit->data, audit->splits->count, NULL, keep_share,
                          &(Share){ audit, i + 1 }, i ? error : NULL);

    if ((!splits ||
         !mt_finding_measure (finding, audit,
                              (MtTrial){ audit->data, &audit->evaluate, splits, audit->variant },
                              &points[i], i ? error : NULL)) &&
        i)
      return FALSE;
  }

  double gain = points[2].score - points[1].score;

  points[2].key = "all";
  points[2].title = "all of it";
  g_array_append_val (finding->measures, points[2]);
  mt_finding_add_figure (finding, "gain", gain);
  mt_finding_say (finding, gain > WORTH_MORE ? MT_NOTED : MT_PASSED,
                  "From half of the training %s to all, the score goes from %s to %s. More %s %s.",
                  noun, mt_audit_word (audit, points[1].score).text,
                  mt_audit_word (audit, points[2].score).text, noun,
                  gain > WORTH_MORE ? "would probably help"
                                    : "of the same kind would probably add little");
  return TRUE;
}
