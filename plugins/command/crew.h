/* The running copies of an extractor's program. A copy serves one thread at a time, and lives as
 * long as microtome, so a network is loaded once for each worker however many passes there are. */
#pragma once

#include "command/program.h"

typedef struct Crew Crew;

/* Starts the first copy, unless there is a crew for these @words. */
Crew *crew_get (const char *const *words, double timeout, GError **error);

/* From the header. The names are NULL where it gives only a length. */
size_t crew_cols (const Crew *crew);
GStrv crew_names (const Crew *crew);

/* Hands @image to an idle copy, and has @read take its answer. Any thread. */
typedef gboolean (*AnswerReader) (Program *program, void *data, GError **error);
gboolean crew_ask (Crew *crew, const MtImage *image, AnswerReader read, void *data, GError **error);
