/* The threads behind mt_parallel_for(). */
#pragma once

#include <microtome/base.h>

/* Threads in all, the caller among them; 1 until it is set. No loop may be running. */
void mt_pool_set_jobs (guint jobs);
guint mt_pool_jobs (void);

/* Works on other threads' loops until *@counter is no longer @seen. Whoever changes the counter
 * does so with mt_pool_signal(). */
void mt_pool_help_until (const gint *counter, gint seen);
void mt_pool_signal (gint *counter);

/* A clock in seconds for timing work: it also counts what other threads spent on this thread's
 * loops, and leaves out its waits. */
double mt_pool_clock (void);
