/* Progress on standard error: a bar on a terminal, and elsewhere a line now and then. */
#pragma once

#include <microtome/base.h>

void mt_progress_enable (void);

/* Any thread. The time left is estimated from the pace since @activity last changed. */
void mt_progress (const char *activity, size_t done, size_t total);

/* The latest, as "DONE TOTAL ACTIVITY", also where progress is not shown. */
char *mt_progress_latest (void);

/* Puts @text before every activity from now on. */
void mt_progress_heading (const char *text);

/* Takes the bar away, before other output. */
void mt_progress_clear (void);
