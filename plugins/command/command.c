/* A program in any language as an extractor or a selector. docs/programs.md has the protocol. */
#include "command/crew.h"
#include <string.h>

typedef struct {
  int gives;
  MtList program, files;
  double timeout;
} Command;

static const MtParam command_params[] = {
  { MT_CHOICE (Command, gives), "vector", .words = "vector descriptors scores",
    .help = "What it answers with: for each image a vector or descriptors, or as a selector a "
            "score for each column" },
  { MT_PATHS (Command, program),
    .help = "The program and its arguments, as in [python3, embed.py]" },
  { MT_PATHS (Command, files),
    .help = "Further files or folders that it reads, so that the cache notices a change in them" },
  { MT_REAL (Command, timeout), "120", .min = 0.1, .max = 1e6,
    .help = "Seconds that its start, and each answer, may take" },
  { 0 },
};

static int
compare_paths (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Links to folders are not followed, as they can form a circle. Python rewrites its own caches. */
static void
add_files_below (GPtrArray *files, const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_ptr_array_add (files, g_strdup (path));
  for (const char *name; folder && (name = g_dir_read_name (folder));) {
    g_autofree char *inner = g_build_filename (path, name, NULL);

    if (name[0] != '.' && !g_str_equal (name, "__pycache__") &&
        !(g_file_test (inner, G_FILE_TEST_IS_SYMLINK) && g_file_test (inner, G_FILE_TEST_IS_DIR)))
      add_files_below (files, inner);
  }
}

static char **
command_files (const void *params)
{
  const Command *self = params;
  GPtrArray *files = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  char *found = self->program.count ? g_find_program_in_path (self->program.texts[0]) : NULL;

  if (found)
    g_ptr_array_add (files, found);
  for (size_t i = 1; i < self->program.count; i++)
    if (g_path_is_absolute (self->program.texts[i]) &&
        g_file_test (self->program.texts[i], G_FILE_TEST_IS_REGULAR))
      g_ptr_array_add (files, g_strdup (self->program.texts[i]));
  for (size_t i = 0; i < self->files.count; i++)
    if (g_path_is_absolute (self->files.texts[i]))
      add_files_below (files, self->files.texts[i]);
  g_ptr_array_sort (files, compare_paths);
  return (char **) g_ptr_array_free (files, FALSE);
}

static gboolean
command_check (const void *params, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  const Command *self = params;

  if (!self->program.count)
    return mt_refuse (error, "it needs a program, as in command: {program: [python3, embed.py]}");
  /* A model's selector has its scores, and needs the program no more. */
  if (in->flow == MT_VECTORS && !rows)
    return TRUE;

  const char *name = self->program.texts[0];
  g_autofree char *found = g_find_program_in_path (name);

  if (!found && g_file_test (name, G_FILE_TEST_IS_REGULAR) && g_path_is_absolute (name))
    return mt_refuse (error,
                      "%s is not executable; run chmod +x on it, or put its interpreter "
                      "first, as in [python3, embed.py]",
                      name);
  if (!found)
    return mt_refuse (error, "there is no program '%s' beside the pipeline file or in PATH%s", name,
                      strchr (name, ' ') ? "; no shell splits it, so write a list, as in "
                                           "[python3, embed.py]"
                                         : "");
  for (size_t i = 0; i < self->files.count; i++)
    if (!g_path_is_absolute (self->files.texts[i]) ||
        !g_file_test (self->files.texts[i], G_FILE_TEST_EXISTS))
      return mt_refuse (error,
                        "files lists '%s', which is not beside the pipeline file; a folder "
                        "needs a slash at its end",
                        self->files.texts[i]);
  return TRUE;
}

static gboolean
command_open (MtNode *node, GError **error)
{
  const Command *self = node->params;

  node->prepared = crew_get (self->program.texts, self->timeout, error);
  if (!node->prepared)
    return FALSE;
  node->cols = crew_cols (node->prepared);
  node->names = crew_names (node->prepared);
  return TRUE;
}

typedef struct {
  size_t cols;
  const MtImage *image;
  float *vector;
  MtSink *sink;
} Answer;

static gboolean
read_vector (Program *program, void *data, GError **error)
{
  const Answer *answer = data;
  g_autofree double *values = g_new (double, answer->cols);
  char *line = program_read_line (program, error);

  if (!line || !parse_numbers (line, values, answer->cols, error))
    return FALSE;
  for (size_t j = 0; j < answer->cols; j++)
    answer->vector[j] = (float) values[j];
  return TRUE;
}

static gboolean
command_measure (const MtNode *node, const MtImage *image, float *out, GError **error)
{
  return crew_ask (node->prepared, image, read_vector, &(Answer){ node->cols, image, out }, error);
}

/* A centre, then the values. */
static gboolean
parse_descriptor (char *line, const Answer *answer, double *values, GError **error)
{
  const MtImage *image = answer->image;

  if (!parse_numbers (line, values, answer->cols + 2, error)) {
    g_prefix_error (error, "a descriptor is x, y and %zu values, but ", answer->cols);
    return FALSE;
  }
  return (values[0] >= 0 && values[0] < (double) image->width && values[1] >= 0 &&
          values[1] < (double) image->height) ||
         mt_refuse (error,
                    "the program centred a descriptor at (%g, %g), outside the %zu x %zu "
                    "pixels",
                    values[0], values[1], image->width, image->height);
}

static gboolean
read_descriptors (Program *program, void *data, GError **error)
{
  const Answer *answer = data;
  const MtImage *image = answer->image;
  g_autofree double *values = g_new0 (double, answer->cols + 2);
  g_autoptr (MtMatrix) rows = mt_matrix_new (MT_BLOCK_ROWS, answer->cols);
  MtPoint centres[MT_BLOCK_ROWS];
  MtBlock block = { { 0, answer->cols, rows->row }, centres };
  char *line = NULL;

  while ((line = program_read_line (program, error)) && *line) {
    if (!parse_descriptor (line, answer, values, error))
      return FALSE;
    if (image->mask && !image->mask[(size_t) values[1] * image->width + (size_t) values[0]])
      continue;
    centres[block.values.rows] = (MtPoint){ (float) values[0], (float) values[1] };
    for (size_t j = 0; j < answer->cols; j++)
      rows->row[block.values.rows][j] = (float) values[j + 2];
    if (++block.values.rows == MT_BLOCK_ROWS) {
      answer->sink->push (answer->sink, &block);
      block.values.rows = 0;
    }
  }
  if (line && block.values.rows)
    answer->sink->push (answer->sink, &block);
  return line != NULL;
}

static gboolean
command_extract (const MtNode *node, const MtImage *image, MtSink *sink, GError **error)
{
  return crew_ask (node->prepared, image, read_descriptors,
                   &(Answer){ node->cols, image, .sink = sink }, error);
}

static char *
training_csv (const MtTraining *training)
{
  GString *csv = g_string_new ("label,group");
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t j = 0; j < training->shape.cols; j++) {
    g_autoptr (GString) name = g_string_new (NULL);

    if (training->shape.names)
      g_string_assign (name, training->shape.names[j]);
    else
      g_string_printf (name, "f%zu", j + 1);
    g_strdelimit (name->str, ",\"\r\n", '_'); /* so that splitting at commas is enough */
    g_string_append_printf (csv, ",%s", name->str);
  }
  for (size_t i = 0; i < training->rows; i++) {
    g_string_append_printf (csv, "\n%u,%u", training->labels[i], training->groups[i]);
    for (size_t j = 0; j < training->shape.cols; j++)
      g_string_append (g_string_append_c (csv, ','),
                       g_ascii_formatd (number, sizeof number, "%.9g", training->x->row[i][j]));
  }
  return g_string_free (g_string_append_c (csv, '\n'), FALSE);
}

static gboolean
command_fit (const void *params, const MtTraining *training, MtState *state, GError **error)
{
  const Command *self = params;
  g_autofree char *seed = g_strdup_printf ("%u", (guint) (training->seed & G_MAXINT32));
  g_autofree char *csv = training_csv (training);
  g_autofree double *scores = g_new (double, training->shape.cols);
  g_autoptr (Program) program = program_start (self->program.texts, self->timeout, seed, error);

  if (!program)
    return FALSE;
  program_ask (program, csv, TRUE);

  char *answer = program_read_all (program, error);

  if (!answer || !parse_numbers (answer, scores, training->shape.cols, error))
    return FALSE;
  mt_ranking_set_scores (state, scores, training->shape.cols);
  return TRUE;
}

#define EVERY_FORM                                                                                 \
  .size = sizeof (MtNodeClass), .name = "command", .version = 1, .params = command_params,         \
  .params_size = sizeof (Command), .check = command_check, .files = command_files

static const MtNodeClass descriptors_class = {
  EVERY_FORM,
  .kind = MT_EXTRACTOR,
  .traits = MT_RUNS_COMMANDS,
  .summary = "Descriptors from a program of your own",
  .method = "An external program extracted local descriptors from each image.",
  .open = command_open,
  .extract = command_extract,
};

static const MtNodeClass scores_class = {
  EVERY_FORM,
  .kind = MT_SELECTOR,
  .traits = MT_RUNS_COMMANDS | MT_USES_LABELS,
  .summary = "Columns ranked by a program of your own",
  .method = "An external program ranked the features on the training samples.",
  .fit = command_fit,
};

static const MtNodeClass vector_class = {
  EVERY_FORM,
  .kind = MT_EXTRACTOR,
  .traits = MT_RUNS_COMMANDS | MT_GIVES_MIXED_UNITS,
  .summary = "Features from a program of your own, such as a neural network",
  .method = "An external program computed a feature vector for each image.",
  .open = command_open,
  .measure = command_measure,
  .forms = (const MtNodeClass *const[]){ &descriptors_class, &scores_class, NULL },
};

MT_PLUGIN_NODES (&vector_class);
