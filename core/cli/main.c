#include "base/cpu.h"
#include "base/pool.h"
#include "base/text.h"
#include "build-config.h"
#include "cli/cli.h"
#include "cli/interrupt.h"
#include "cli/slurm.h"
#include "run/progress.h"
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_INPUT = 2, MOST_JOBS = 1024, LARGE_BLOCK = 8 << 20 };

typedef struct {
  const char *name, *arguments, *summary;
  guint least, most;   /* arguments */
  const char *options; /* the names of those that it takes */
  gboolean (*run) (const MtOptions *options, GError **error);
} Command;

#define LOCAL_OPTIONS "set jobs memory cache cache-size no-cache quiet"
#define WORK_OPTIONS LOCAL_OPTIONS " slurm slurm-option detach"

static const Command commands[] = {
  { "run", "PIPELINE [DATA]", "Evaluate every variant, print the ranking and write the results", 1,
    2, "out " WORK_OPTIONS, mt_command_run },
  { "check", "PIPELINE [DATA]", "Validate; show classes, groups, variants and shared work", 1, 2,
    LOCAL_OPTIONS, mt_command_check },
  { "audit", "PIPELINE [DATA]", "Run controls that tell whether the score is real", 1, 2,
    "out variant shuffles " WORK_OPTIONS, mt_command_audit },
  { "compare", "RESULTS...", "Rank variants across the results of several data sets", 1, G_MAXUINT,
    "quiet", mt_command_compare },
  { "train", "PIPELINE [DATA]", "Fit on all the data, and write a model to --out", 1, 2,
    "out variant " WORK_OPTIONS, mt_command_train },
  { "predict", "MODEL INPUT...", "Classify files, folders, manifests or tables by a model", 2,
    G_MAXUINT, "out by heatmaps tile allow-commands " WORK_OPTIONS, mt_command_predict },
  { "features", "PIPELINE [DATA]", "Export what reaches the classifier, as .csv or .npy", 1, 2,
    "out variant " WORK_OPTIONS, mt_command_features },
  { "nodes", "[NAME]", "List the nodes, or one node's parameters", 0, 1, "schema markdown quiet",
    mt_command_nodes },
  { "pipelines", "[NAME]", "List the shipped pipelines, which PIPELINE may name, or print one", 0,
    1, "quiet", mt_command_pipelines },
  { "plugin", "new KIND NAME | check FILE", "Start a plugin, or try a built one on generated data",
    1, 3, "set timeout quiet", mt_command_plugin },
  { "cache", "info | clear", "Show or empty the cache", 1, 1, "cache cache-size quiet",
    mt_command_cache },
};

static void
print_usage (FILE *stream)
{
  (void) fputs ("Usage: microtome COMMAND [ARGUMENTS] [OPTIONS]\n\n"
                "Classifies microscopy images or feature tables by a pipeline file.\n\n",
                stream);
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    (void) fprintf (stream, "  %s %s\n      %s\n", commands[i].name, commands[i].arguments,
                    commands[i].summary);
  (void) fputs ("\n`microtome COMMAND --help` lists a command's options.\n"
                "The exit status is 0, 2 for a fault in the input, and 1 for any other.\n",
                stream);
}

static const Command *
find_command (const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (commands) + 1] = { NULL };

  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (g_str_equal (name, commands[i].name))
      return &commands[i];
    names[i] = commands[i].name;
  }

  g_autofree char *hint = mt_suggest (name, names);
  mt_refuse (error, "there is no command '%s'; %s", name, hint);
  return NULL;
}

static int
usable_cores (void)
{
  cpu_set_t allowed;

  return sched_getaffinity (0, sizeof allowed, &allowed) == 0 ? CPU_COUNT (&allowed)
                                                              : (int) g_get_num_processors ();
}

static gboolean
parse_options (const Command *command, int argc, char **argv, MtOptions *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "out", 'o', 0, G_OPTION_ARG_FILENAME, &options->out,
      "The file to write; for run and audit, the folder (results, audit)", "PATH" },
    { "variant", 0, 0, G_OPTION_ARG_STRING, (void *) &options->variant,
      "The variant, where there are several", "NAME" },
    { "shuffles", 0, 0, G_OPTION_ARG_INT, &options->shuffles,
      "How often to shuffle the labels (99)", "N" },
    { "by", 0, 0, G_OPTION_ARG_STRING, (void *) &options->by,
      "A row for each sample (the default) or group", "UNIT" },
    { "heatmaps", 0, 0, G_OPTION_ARG_FILENAME, (void *) &options->heatmaps,
      "Also classify tile by tile, and write overlays and GeoJSON here", "DIR" },
    { "tile", 0, 0, G_OPTION_ARG_INT, &options->tile,
      "The side of those tiles (that of the training images)", "PIXELS" },
    { "allow-commands", 0, 0, G_OPTION_ARG_NONE, &options->allow_commands,
      "Trust a model that runs a program" },
    { "schema", 0, 0, G_OPTION_ARG_NONE, &options->schema,
      "Print a JSON Schema of pipeline files, for editors" },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &options->markdown, "Print a reference of all nodes" },
    { "timeout", 0, 0, G_OPTION_ARG_INT, &options->timeout,
      "The time that each trial of a plugin may take (60)", "SECONDS" },
    { "set", 's', 0, G_OPTION_ARG_STRING_ARRAY, (void *) &options->overrides,
      "Change a setting, such as data.group=patient or svm.cost=1", "KEY=VALUE" },
    { "jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "Threads (the usable cores)", "N" },
    { "memory", 0, 0, G_OPTION_ARG_DOUBLE, &options->memory_gigabytes,
      "Room for the vectors of one pass over the images (2)", "GB" },
    { "cache", 0, 0, G_OPTION_ARG_FILENAME, (void *) &options->cache,
      "The cache's folder ($MICROTOME_CACHE, or ~/.cache/microtome)", "DIR" },
    { "cache-size", 0, 0, G_OPTION_ARG_DOUBLE, &options->cache_gigabytes, "The cache's limit (10)",
      "GB" },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &options->no_cache, "Neither read nor fill the cache" },
    { "slurm", 0, 0, G_OPTION_ARG_INT, &options->slurm,
      "Share the work among this many tasks of a Slurm job array", "N" },
    { "slurm-option", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *) &options->slurm_options,
      "An option for sbatch, such as partition=short, time=2:00:00 or mem=8G", "OPTION" },
    { "detach", 0, 0, G_OPTION_ARG_NONE, &options->detach,
      "Submit all to Slurm, and return at once" },
    { "quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Show no progress" },
  };
  g_autofree char *usage = g_strconcat (command->name, " ", command->arguments, NULL);
  g_auto (GStrv) taken = g_strsplit (command->options, " ", -1);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_autoptr (GError) cause = NULL;
  GOptionEntry chosen[G_N_ELEMENTS (entries) + 2] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *) &options->arguments }
  };

  for (size_t i = 0, count = 1; i < G_N_ELEMENTS (entries); i++)
    if (g_strv_contains ((const char *const *) taken, entries[i].long_name))
      chosen[count++] = entries[i];
  g_option_context_set_summary (context, command->summary);
  g_option_context_add_main_entries (context, chosen, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &cause))
    return mt_refuse (error, "%s; see `microtome %s --help`", cause->message, command->name);

  options->arguments = options->arguments ? options->arguments : g_new0 (char *, 1);
  guint count = g_strv_length (options->arguments);
  if (count < command->least || count > command->most)
    return mt_refuse (error, "too %s arguments; use `microtome %s`",
                      count < command->least ? "few" : "many", usage);
  if (options->jobs < 1 || options->jobs > MOST_JOBS)
    return mt_refuse (error, "--jobs takes a number from 1 to %d", MOST_JOBS);
  if (!(options->memory_gigabytes > 0 && options->memory_gigabytes <= 1e6 &&
        options->cache_gigabytes > 0 && options->cache_gigabytes <= 1e6))
    return mt_refuse (error, "--memory and --cache-size take gigabytes, above 0 and up to 1000000");
  return TRUE;
}

static void
clear_options (MtOptions *options)
{
  g_strfreev (options->arguments);
  g_strfreev (options->overrides);
  g_strfreev (options->slurm_options);
  g_strfreev (options->command_line);
  g_free (options->out);
  g_free (options->variant);
  g_free (options->cache);
  g_free (options->by);
  g_free (options->heatmaps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MtOptions, clear_options)

static gboolean
dispatch (int argc, char **argv, GError **error)
{
  g_auto (MtOptions) options = { .cache_gigabytes = 10,
                                 .memory_gigabytes = 2,
                                 .jobs = MIN (usable_cores (), MOST_JOBS) };

  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, argv[0])) {
    print_usage (stdout);
    return TRUE;
  }
  if (g_str_equal (argv[0], "--version")) {
    puts (PACKAGE_STRING);
    return TRUE;
  }

  options.command_line = g_strdupv (argv);

  const Command *command = find_command (argv[0], error);
  if (!command || !parse_options (command, argc, argv, &options, error) ||
      !mt_cpu_limit_from_environment (error) || !mt_slurm_prepare (&options, error))
    return FALSE;
  if (!options.quiet)
    mt_progress_enable ();
  mt_pool_set_jobs (options.jobs);
  gboolean succeeded = command->run (&options, error);

  mt_slurm_conclude (&options, succeeded);
  return succeeded;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  /* Text is UTF-8 and numbers have a point, whatever the user's locale. */
  (void) setlocale (LC_CTYPE, "C.UTF-8");
  g_set_prgname ("microtome");
  mt_interrupt_install ();
  /* An image's scratch memory is reused for the next, and matrices go back to the system. */
  mallopt (M_MMAP_THRESHOLD, LARGE_BLOCK);
  mallopt (M_TRIM_THRESHOLD, 2 * LARGE_BLOCK);
  if (argc < 2) {
    print_usage (stderr);
    return EXIT_INPUT;
  }
  if (dispatch (argc - 1, argv + 1, &error) && (fflush (stdout) != 0 || ferror (stdout)))
    mt_fail (&error, "standard output cannot be written: %s", g_strerror (errno));
  if (!error)
    return EXIT_SUCCESS;
  mt_progress_clear ();
  (void) fflush (stdout);
  (void) fprintf (stderr, "microtome: %s\n", error->message);
  return g_error_matches (error, MT_ERROR, MT_ERROR_INPUT) ? EXIT_INPUT : EXIT_FAILURE;
}
