/* A clear end on Ctrl-C and its like. */
#pragma once

void mt_interrupt_install (void);

/* A half-written file to remove on the way out, or NULL. The caller keeps @path alive. */
void mt_interrupt_removes (const char *path);

/* From hold to resume, the end waits, so that there is time to clear up. */
void mt_interrupt_hold (void);
int mt_interrupt_is_waiting (void);
void mt_interrupt_resume (void);
