/* A clear end on Ctrl-C and its like. */
#pragma once

void mt_interrupt_install (void);

/* A half-written file to remove on the way out, or NULL. The caller keeps @path alive. */
void mt_interrupt_removes (const char *path);
