#include "support/command.h"
#include <math.h>
#include <png.h>
#include <sys/resource.h>
#include <sys/wait.h>

static guint64 caps[RLIM_NLIMITS];

void
microtome_cap (int resource, guint64 most)
{
  caps[resource] = most;
}

static void
apply_caps (void *unused)
{
  for (int i = 0; i < RLIM_NLIMITS; i++)
    if (caps[i])
      setrlimit (i, &(struct rlimit){ caps[i], caps[i] });
}

static GStrv
command_line (const char *arguments)
{
  g_autofree char *program = g_shell_quote (BUILD_DIR "/microtome");
  g_autofree char *line = g_strjoin (" ", program, arguments, NULL);
  GStrv words = NULL;

  ck_assert (g_shell_parse_argv (line, NULL, &words, NULL));
  return words;
}

const char *
microtome (int status, const char *format, ...)
{
  static char *printed;
  va_list list;

  va_start (list, format);
  g_autofree char *arguments = g_strdup_vprintf (format, list);
  va_end (list);

  g_auto (GStrv) words = command_line (arguments);
  g_autofree char *out = NULL, *err = NULL;
  int ended = 0;
  ck_assert (g_spawn_sync (NULL, words, NULL, 0, apply_caps, NULL, &out, &err, &ended, NULL));
  ck_assert_msg (WIFEXITED (ended) && WEXITSTATUS (ended) == status,
                 "`%s` ended with %#x, not status %d: %.3000s", arguments, ended, status, err);
  g_free (printed);
  return printed = g_strconcat (out, err, NULL);
}

GPid
microtome_start (const char *arguments)
{
  g_auto (GStrv) words = command_line (arguments);
  GPid child = 0;

  ck_assert (g_spawn_async (NULL, words, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                            &child, NULL));
  return child;
}

GStrv
csv_column (const char *path, const char *name)
{
  g_autofree char *text = read_text (path);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  g_auto (GStrv) header = g_strsplit (lines[0], ",", -1);
  g_autoptr (GStrvBuilder) column = g_strv_builder_new ();
  size_t index = 0;

  while (header[index] && !g_str_equal (header[index], name))
    index++;
  ck_assert_msg (header[index], "%s has no column %s", path, name);
  for (size_t i = 1; lines[i]; i++) {
    g_auto (GStrv) cells = g_strsplit (lines[i], ",", -1);

    ck_assert_uint_gt (g_strv_length (cells), index);
    g_strv_builder_add (column, cells[index]);
  }
  return g_strv_builder_end (column);
}

double
csv_number (const char *path, const char *name, size_t row)
{
  g_auto (GStrv) cells = csv_column (path, name);

  ck_assert_uint_lt (row, g_strv_length (cells));
  return g_ascii_strtod (cells[row], NULL);
}

void
assert_same_results (const char *first, const char *second)
{
  for (int i = 0; i < 2; i++) {
    const char *name = i ? "summary.csv" : "predictions.csv";
    g_autofree char *one = g_build_filename (first, name, NULL);
    g_autofree char *other = g_build_filename (second, name, NULL);
    g_autofree char *a = read_text (one), *b = read_text (other);

    ck_assert_msg (g_str_equal (a, b), "%s and %s differ", one, other);
  }
}

/* Without compression, so that a file's size follows from its shape. */
void
write_grey_png (const char *path, size_t width, size_t height, const guint8 *pixels)
{
  write_text (path, "");

  FILE *file = fopen (path, "wb");
  png_structp png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct (png);
  png_init_io (png, file);
  png_set_compression_level (png, 0);
  png_set_IHDR (png, info, width, height, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
  png_write_info (png, info);
  for (size_t y = 0; y < height; y++)
    png_write_row (png, pixels + y * width);
  png_write_end (png, info);
  png_destroy_write_struct (&png, &info);
  ck_assert_int_eq (fclose (file), 0);
}

void
write_stripes (const char *folder, size_t count, size_t side)
{
  g_autofree guint8 *pixels = g_malloc (side * side);

  for (size_t i = 0; i < 2 * count; i++) {
    g_autofree char *path =
        g_strdup_printf ("%s/%s/%zu.png", folder, i % 2 ? "down" : "across", i / 2);
    MtRandom random = mt_random_stream (1, i);

    for (size_t y = 0; y < side; y++)
      for (size_t x = 0; x < side; x++)
        pixels[y * side + x] = (guint8) (70 + 60 * sin (0.7 * (double) (i + (i % 2 ? x : y))) +
                                         120 * mt_random_uniform (&random));
    write_grey_png (path, side, side, pixels);
  }
}

void
write_table (const char *path, TableShape shape)
{
  g_autoptr (GString) text = g_string_new (shape.group_size ? "id,label,group" : "id,label");
  g_autoptr (MtMatrix) noise = random_matrix (shape.rows, shape.cols, 2 * shape.seed);
  g_autoptr (MtMatrix) looks = random_matrix (shape.rows, shape.cols, 2 * shape.seed + 1);

  for (size_t j = 0; j < shape.cols; j++)
    g_string_append_printf (text, ",x%zu", j);
  for (size_t i = 0; i < shape.rows; i++) {
    size_t unit = shape.group_size ? i / shape.group_size : i;

    g_string_append_printf (text, "\nrow%zu,%c", i, "ab"[unit % 2]);
    if (shape.group_size)
      g_string_append_printf (text, ",patient%zu", unit);
    for (size_t j = 0; j < shape.cols; j++)
      g_string_append_printf (text, ",%.5f",
                              noise->row[i][j] + (shape.group_size ? 3 * looks->row[unit][j] : 0) +
                                  (j == 0 && unit % 2 ? shape.apart : 0));
  }
  write_text (path, text->str);
}
