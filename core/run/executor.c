#include "run/executor.h"
#include "base/pool.h"
#include "run/compute.h"
#include "run/progress.h"
#include "run/sampling.h"
#include "run/stream.h"

typedef struct {
  MtDone done;
  void *data;
} Callback;

typedef struct {
  MtWork work;
  enum { UNWANTED, WANTED, DONE } status;
  gboolean loads;  /* from the cache, and so has not asked for its inputs */
  gboolean missed; /* its entry was gone or damaged */
  guint users, missing_inputs;
  GSList *dependents, *callbacks;
} Job;

struct MtExecutor {
  MtRun *run;
  GPtrArray *jobs; /* by task id */

  GMutex mutex;
  /* Jobs whose inputs are done, in the order of work. The last two wait for a pass over the
   * images, which starts when nothing else can run, so that as many as possible share it. */
  GSequence *ready, *to_sample, *to_stream;
  GPtrArray *elsewhere; /* jobs that other members of a team have in hand */
  guint running;
  gint changes;
  size_t fits_wanted, fits_done;
};

static void
free_job (void *data)
{
  Job *job = data;

  if (!job)
    return;
  mt_work_clear (&job->work);
  g_clear_error (&job->work.error);
  g_free ((void *) job->work.inputs);
  g_free (job);
}

MtExecutor *
mt_executor_new (MtRun *run)
{
  MtExecutor *executor = g_new (MtExecutor, 1);

  *executor = (MtExecutor){ run,
                            g_ptr_array_new_with_free_func (free_job),
                            .ready = g_sequence_new (NULL),
                            g_sequence_new (NULL),
                            g_sequence_new (NULL),
                            g_ptr_array_new () };
  g_mutex_init (&executor->mutex);
  return executor;
}

void
mt_executor_free (MtExecutor *executor)
{
  g_ptr_array_unref (executor->jobs);
  g_sequence_free (executor->ready);
  g_ptr_array_unref (executor->elsewhere);
  g_sequence_free (executor->to_sample);
  g_sequence_free (executor->to_stream);
  g_mutex_clear (&executor->mutex);
  g_free (executor);
}

static Job *
job_of (MtExecutor *executor, const MtTask *task)
{
  if (task->id >= executor->jobs->len)
    g_ptr_array_set_size (executor->jobs, (int) task->id + 1);
  if (!executor->jobs->pdata[task->id]) {
    Job *job = g_new0 (Job, 1);

    job->work = (MtWork){ task, g_new0 (MtWork *, task->n_inputs) };
    executor->jobs->pdata[task->id] = job;
  }
  return executor->jobs->pdata[task->id];
}

static int
compare_jobs (const void *a, const void *b, void *unused)
{
  const MtTask *first = ((const Job *) a)->work.task, *second = ((const Job *) b)->work.task;

  if (first->rank != second->rank)
    return first->rank < second->rank ? -1 : 1;
  return (first->id > second->id) - (first->id < second->id);
}

static void
enqueue (MtExecutor *executor, Job *job)
{
  const MtTask *task = job->work.task;
  GSequence *queue = task->kind == MT_TASK_SAMPLE   ? executor->to_sample
                     : task->kind == MT_TASK_STREAM ? executor->to_stream
                                                    : executor->ready;

  for (size_t i = 0; !job->loads && !job->work.error && i < task->n_inputs; i++)
    if (job->work.inputs[i]->error)
      job->work.error = g_error_copy (job->work.inputs[i]->error);
  g_sequence_insert_sorted (job->loads || job->work.error ? executor->ready : queue, job,
                            compare_jobs, NULL);
}

static gboolean
counts_as_fit (const MtTask *task)
{
  return task->members && task->kind >= MT_TASK_FIT;
}

static Job *want (MtExecutor *executor, const MtTask *task);

static void
want_inputs (MtExecutor *executor, Job *job)
{
  const MtTask *task = job->work.task;

  for (size_t i = 0; i < task->n_inputs; i++) {
    Job *input = want (executor, task->inputs[i]);

    job->work.inputs[i] = &input->work;
    if (input->status != DONE) {
      input->dependents = g_slist_prepend (input->dependents, job);
      job->missing_inputs++;
    }
  }
  if (!job->missing_inputs)
    enqueue (executor, job);
}

static Job *
want (MtExecutor *executor, const MtTask *task)
{
  Job *job = job_of (executor, task);

  job->users++;
  if (job->status != UNWANTED)
    return job;
  job->status = WANTED;
  job->loads = !job->missed && mt_task_is_stored (executor->run, task);
  executor->fits_wanted += counts_as_fit (task);
  if (job->loads)
    enqueue (executor, job);
  else
    want_inputs (executor, job);
  return job;
}

/* A failure is remembered, and not tried again. */
static void
release (Job *job)
{
  if (--job->users)
    return;
  mt_work_clear (&job->work);
  job->status = job->work.error ? DONE : UNWANTED;
}

void
mt_executor_ask (MtExecutor *executor, const MtTask *task, MtDone done, void *data)
{
  Job *job = want (executor, task);

  if (job->status == DONE) {
    done (&job->work, data);
    release (job);
  } else {
    job->callbacks =
        g_slist_append (job->callbacks, g_memdup2 (&(Callback){ done, data }, sizeof (Callback)));
  }
}

MtWork *
mt_executor_hold (MtExecutor *executor, const MtTask *task)
{
  return &want (executor, task)->work;
}

static void
finish (MtExecutor *executor, Job *job)
{
  const MtTask *task = job->work.task;
  g_autoptr (GSList) dependents = g_steal_pointer (&job->dependents);
  g_autoptr (GSList) callbacks = g_steal_pointer (&job->callbacks);

  job->status = DONE;
  if (counts_as_fit (task) || task->kind == MT_TASK_STREAM || task->kind == MT_TASK_DECIDE)
    ++*(job->loads ? &executor->run->tasks_cached : &executor->run->tasks_computed);
  executor->fits_done += counts_as_fit (task);
  mt_progress ("fitting", executor->fits_done, executor->fits_wanted);
  for (const GSList *link = dependents; link; link = link->next)
    if (!--((Job *) link->data)->missing_inputs)
      enqueue (executor, link->data);

  /* Before its inputs go, as what follows a decision uses some of them. */
  gboolean has_inputs = !job->loads;
  for (const GSList *link = callbacks; link; link = link->next) {
    g_autofree Callback *callback = link->data;

    callback->done (&job->work, callback->data);
    release (job);
  }
  for (size_t i = 0; has_inputs && i < task->n_inputs; i++)
    release ((Job *) job->work.inputs[i]);
}

/* FALSE where another member of the team has done it, or is doing it. */
static gboolean
compute_unless_taken (MtRun *run, MtWork *work)
{
  const MtTask *task = work->task;

  if (!mt_team_is_joined () || !mt_task_is_cached (task)) {
    mt_work_compute (run, work);
    return TRUE;
  }
  if (!mt_team_claim (task->digest))
    return FALSE;
  if (!mt_work_load (run, work))
    mt_work_compute (run, work);
  mt_team_release (task->digest);
  return TRUE;
}

static void
run_one (MtExecutor *executor)
{
  GSequenceIter *first = g_sequence_get_begin_iter (executor->ready);
  Job *job = g_sequence_get (first);
  gboolean missed = FALSE, taken = FALSE;

  g_sequence_remove (first);
  g_mutex_unlock (&executor->mutex);
  if (job->loads)
    missed = !mt_work_load (executor->run, &job->work);
  else if (!job->work.error)
    taken = !compute_unless_taken (executor->run, &job->work);
  g_mutex_lock (&executor->mutex);

  if (missed) {
    job->missed = TRUE;
    job->loads = FALSE;
    want_inputs (executor, job);
  } else if (taken) {
    job->loads = TRUE;
    g_ptr_array_add (executor->elsewhere, job);
    for (size_t i = 0; i < job->work.task->n_inputs; i++)
      release ((Job *) job->work.inputs[i]);
  } else {
    finish (executor, job);
  }
}

/* A job that nobody holds any more is loaded or, if it is not there, computed after all. */
static void
await_team (MtExecutor *executor)
{
  g_mutex_unlock (&executor->mutex);
  mt_team_pause ();
  g_mutex_lock (&executor->mutex);
  for (guint i = executor->elsewhere->len; i-- > 0;) {
    const MtTask *task = ((Job *) executor->elsewhere->pdata[i])->work.task;
    gboolean stored = mt_task_is_stored (executor->run, task);

    if (!stored && !mt_team_claim (task->digest))
      continue;
    if (!stored)
      mt_team_release (task->digest);
    enqueue (executor, g_ptr_array_remove_index_fast (executor->elsewhere, i));
  }
}

static void
run_pass (MtExecutor *executor)
{
  gboolean samples = !g_sequence_is_empty (executor->to_sample);
  GSequence *queue = samples ? executor->to_sample : executor->to_stream;
  size_t count = g_sequence_get_length (queue);
  g_autofree MtWork **works = g_new (MtWork *, count);

  for (size_t i = 0; i < count; i++)
    works[i] = g_sequence_get (g_sequence_get_iter_at_pos (queue, (int) i));
  g_mutex_unlock (&executor->mutex);
  count = (samples ? mt_sample_pass : mt_stream_pass) (executor->run, works, count);
  g_mutex_lock (&executor->mutex);

  g_sequence_remove_range (g_sequence_get_begin_iter (queue),
                           g_sequence_get_iter_at_pos (queue, (int) count));
  for (size_t i = 0; i < count; i++)
    finish (executor, (Job *) works[i]);
}

static void
work (size_t worker, void *data)
{
  MtExecutor *executor = data;

  g_mutex_lock (&executor->mutex);
  for (;;) {
    gboolean ready = !g_sequence_is_empty (executor->ready);

    if (!ready && executor->running) {
      gint seen = g_atomic_int_get (&executor->changes);

      g_mutex_unlock (&executor->mutex);
      mt_pool_help_until (&executor->changes, seen);
      g_mutex_lock (&executor->mutex);
      continue;
    }
    /* A pass waits for those too, so that all members make the same one. */
    gboolean awaits = !ready && executor->elsewhere->len;

    if (!ready && !awaits && g_sequence_is_empty (executor->to_sample) &&
        g_sequence_is_empty (executor->to_stream))
      break;
    executor->running++;
    (ready ? run_one : awaits ? await_team : run_pass) (executor);
    executor->running--;
    mt_pool_signal (&executor->changes);
  }
  g_mutex_unlock (&executor->mutex);
}

void
mt_executor_run (MtExecutor *executor)
{
  mt_parallel_for (mt_pool_jobs (), work, executor);
  mt_progress_clear ();
}
