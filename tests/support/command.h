/* Runs the built `microtome` as a user would, in the test's own folder. */
#pragma once

#include "support/support.h"

/* Checks the exit status, and returns what was printed: standard output, then standard error. The
 * text lives until the next call. The arguments are split as a shell would split them. */
const char *microtome (int status, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Caps a resource of setrlimit() for the commands that this test runs from now on. */
void microtome_cap (int resource, guint64 most);

/* Starts it without waiting. */
GPid microtome_start (const char *arguments);

/* The cells under the header @name, in a CSV file with no quoted ones up to there. */
GStrv csv_column (const char *path, const char *name);
double csv_number (const char *path, const char *name, size_t row);

/* That two folders hold the same summary and predictions, byte for byte. */
void assert_same_results (const char *first, const char *second);

void write_grey_png (const char *path, size_t width, size_t height, const guint8 *pixels);

/* @count noisy images in each of @folder/across and @folder/down, striped that way. */
void write_stripes (const char *folder, size_t count, size_t side);

/* Rows of the classes a and b in turn. Column 0 differs by @apart between them, and the others are
 * noise. With @group_size, that many rows of one class share a group, and a look of their own. */
typedef struct {
  size_t rows, cols;
  double apart;
  size_t group_size;
  guint64 seed;
} TableShape;

void write_table (const char *path, TableShape shape);
