/* A fuzz target gives bytes to one parser. It is linked with libfuzzer.c or with replay.c. */
#pragma once

#include <microtome.h>

/* The folder in tests/fuzz/seeds. */
extern const char fuzz_name[];

/* Whether the input was accepted. It may write to the bytes, which are aligned as a file's are. */
gboolean fuzz_input (guint8 *bytes, size_t size, GError **error);

/* Gives it a copy, and aborts on a refusal without a message. */
gboolean fuzz_try (const void *bytes, size_t size, GError **error);

/* The path of a file in memory, which has these bytes until the next call. */
const char *fuzz_file (const guint8 *bytes, size_t size);
