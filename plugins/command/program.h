/* A user's program at the other end of two pipes. One thread uses it at a time. */
#pragma once

#include <microtome.h>

typedef struct Program Program;

/* Without a shell. @timeout is the seconds that each answer may take. A @seed that is not NULL
 * reaches it as MICROTOME_SEED. */
Program *program_start (const char *const *words, double timeout, const char *seed, GError **error);

/* Closes its input, lets it end, and kills it if it does not. */
void program_free (Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Program, program_free)

/* Queues @text, which goes out while the answer is read. With @last, its input ends there. */
void program_ask (Program *program, const char *text, gboolean last);

/* The next line without its end, which lives until the next call. */
char *program_read_line (Program *program, GError **error);

/* All that it prints until it ends, which it must do with status 0. */
char *program_read_all (Program *program, GError **error);

/* Whether it has printed more than was read, or has answered a question that it has yet to read. */
gboolean program_has_more (Program *program);
gboolean program_hung (const Program *program);

/* Exactly @count finite numbers, separated by white space or commas. Changes @text. */
gboolean parse_numbers (char *text, double *values, size_t count, GError **error);

#define SEPARATORS " \t\r\n,"
