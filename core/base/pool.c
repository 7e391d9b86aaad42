#include "base/pool.h"
#include <time.h>

typedef struct {
  MtLoopBody body;
  void *data;
  size_t count;
  size_t next; /* atomic */
  guint depth; /* how many loops its owner was in */
  guint helpers;
  double helped_seconds;
} Loop;

static GMutex mutex;
static GCond changed;
static GSList *open_loops; /* newest first */
static GSList *threads;
static guint jobs = 1;
static gint generation; /* threads end when it changes */

static _Thread_local guint depth;
static _Thread_local double clock_offset;

static double
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + 1e-9 * (double) time.tv_nsec;
}

double
mt_pool_clock (void)
{
  return now () + clock_offset;
}

static void
work_on (Loop *loop)
{
  guint outer = depth;

  depth = loop->depth + 1;
  for (size_t i; (i = __atomic_fetch_add (&loop->next, 1, __ATOMIC_RELAXED)) < loop->count;)
    loop->body (i, loop->data);
  depth = outer;
}

/* A thread never takes up a loop from further out than its own, whose items might wait for the
 * very work that it has in hand. */
static Loop *
find_loop (void)
{
  for (GSList *link = open_loops; link; link = link->next) {
    Loop *loop = link->data;

    if (loop->depth >= depth && __atomic_load_n (&loop->next, __ATOMIC_RELAXED) < loop->count)
      return loop;
  }
  return NULL;
}

void
mt_pool_help_until (const gint *counter, gint seen)
{
  double entered = mt_pool_clock ();

  g_mutex_lock (&mutex);
  while (g_atomic_int_get (counter) == seen) {
    Loop *loop = find_loop ();

    if (!loop) {
      g_cond_wait (&changed, &mutex);
      continue;
    }
    loop->helpers++;
    g_mutex_unlock (&mutex);
    double started = mt_pool_clock ();
    work_on (loop);
    g_mutex_lock (&mutex);
    loop->helped_seconds += mt_pool_clock () - started;
    loop->helpers--;
    g_cond_broadcast (&changed);
  }
  g_mutex_unlock (&mutex);
  clock_offset = entered - now ();
}

void
mt_pool_signal (gint *counter)
{
  g_mutex_lock (&mutex);
  g_atomic_int_inc (counter);
  g_cond_broadcast (&changed);
  g_mutex_unlock (&mutex);
}

void
mt_parallel_for (size_t count, MtLoopBody body, void *data)
{
  if (jobs == 1 || count <= 1) {
    for (size_t i = 0; i < count; i++)
      body (i, data);
    return;
  }

  Loop loop = { body, data, count, .depth = depth };
  g_mutex_lock (&mutex);
  open_loops = g_slist_prepend (open_loops, &loop);
  g_cond_broadcast (&changed);
  g_mutex_unlock (&mutex);

  work_on (&loop);

  double waiting_since = now ();
  g_mutex_lock (&mutex);
  open_loops = g_slist_remove (open_loops, &loop);
  while (loop.helpers)
    g_cond_wait (&changed, &mutex);
  g_mutex_unlock (&mutex);
  clock_offset += loop.helped_seconds - (now () - waiting_since);
}

static void *
serve (void *born_in)
{
  mt_pool_help_until (&generation, GPOINTER_TO_INT (born_in));
  return NULL;
}

void
mt_pool_set_jobs (guint count)
{
  mt_pool_signal (&generation);
  for (; threads; threads = g_slist_delete_link (threads, threads))
    g_thread_join (threads->data);

  /* Where the system allows fewer threads, fewer do the same work. */
  for (jobs = 1; jobs < count; jobs++) {
    GThread *thread = g_thread_try_new ("worker", serve, GINT_TO_POINTER (generation), NULL);

    if (!thread)
      break;
    threads = g_slist_prepend (threads, thread);
  }
}

guint
mt_pool_jobs (void)
{
  return jobs;
}
