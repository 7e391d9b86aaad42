#include "command/crew.h"
#include "command/image-file.h"
#include <string.h>

/* After this many failures in a row, or one hang, the remaining images fail without a wait. */
enum { MOST_FAILURES = 3, MOST_COLS = 1 << 24 };

struct Crew {
  GStrv words;
  double timeout;
  char *header;
  size_t cols;
  GStrv names;

  GMutex mutex;
  GQueue idle;
  guint failures;
  GError *given_up;
};

static GMutex crews_mutex;
static GSList *crews;

static void
free_crew (void *data)
{
  Crew *crew = data;

  g_queue_clear_full (&crew->idle, (GDestroyNotify) program_free);
  g_strfreev (crew->words);
  g_strfreev (crew->names);
  g_free (crew->header);
  g_clear_error (&crew->given_up);
  g_mutex_clear (&crew->mutex);
  g_free (crew);
}

__attribute__ ((destructor)) static void
dismiss_crews (void)
{
  g_slist_free_full (g_steal_pointer (&crews), free_crew);
}

static gboolean
read_header (Crew *crew, const char *line, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (line, -1);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint64 length = 0;
  char *rest = NULL;

  crew->header = g_strdup (line);
  if (g_ascii_string_to_unsigned (g_strchug (text), 10, 0, G_MAXUINT64, &length, NULL)) {
    crew->cols = length;
  } else {
    for (char *name = strtok_r (text, SEPARATORS, &rest); name;
         name = strtok_r (NULL, SEPARATORS, &rest))
      g_strv_builder_add (names, name);
    crew->names = g_strv_builder_end (names);
    crew->cols = g_strv_length (crew->names);
  }
  return (crew->cols && crew->cols <= MOST_COLS) ||
         mt_refuse (error,
                    "the program's first line must give the length of its output, from 1 to "
                    "%d, or a name for each column",
                    MOST_COLS);
}

static gboolean
start_copy (Crew *crew, Program **program, GError **error)
{
  *program = program_start ((const char *const *) crew->words, crew->timeout, NULL, error);

  const char *line = *program ? program_read_line (*program, error) : NULL;

  if (!line) {
    g_prefix_error (error, "before its header, ");
    return FALSE;
  }
  if (!crew->header)
    return read_header (crew, line, error);
  return g_str_equal (line, crew->header) ||
         mt_refuse (error, "the program printed another header than at its first start");
}

static Crew *
new_crew (const char *const *words, double timeout)
{
  Crew *crew = g_new0 (Crew, 1);
  Program *first = NULL;

  crew->words = g_strdupv ((GStrv) words);
  crew->timeout = timeout;
  g_mutex_init (&crew->mutex);
  if (start_copy (crew, &first, &crew->given_up))
    g_queue_push_head (&crew->idle, first);
  else
    program_free (first);
  return crew;
}

/* FALSE once the crew has given up. *@idle, if asked for, is NULL where all copies are busy. */
static gboolean
is_working (Crew *crew, Program **idle, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->mutex);

  if (crew->given_up)
    g_propagate_error (error, g_error_copy (crew->given_up));
  else if (idle)
    *idle = g_queue_pop_head (&crew->idle);
  return !crew->given_up;
}

Crew *
crew_get (const char *const *words, double timeout, GError **error)
{
  Crew *crew = NULL;

  g_mutex_lock (&crews_mutex);
  for (const GSList *link = crews; link && !crew; link = link->next) {
    Crew *known = link->data;

    if (known->timeout == timeout && g_strv_equal ((const char *const *) known->words, words))
      crew = known;
  }
  if (!crew) {
    crew = new_crew (words, timeout);
    crews = g_slist_prepend (crews, crew);
  }
  g_mutex_unlock (&crews_mutex);
  return is_working (crew, NULL, error) ? crew : NULL;
}

size_t
crew_cols (const Crew *crew)
{
  return crew->cols;
}

GStrv
crew_names (const Crew *crew)
{
  return g_strdupv (crew->names);
}

/* A stray line would shift every later answer to the wrong image. */
static gboolean
is_in_step (Program *program, GError **error)
{
  return !program_has_more (program) ||
         mt_refuse (error, "the program printed more than its header and one answer for each "
                           "image; its messages belong on standard error");
}

/* A copy that has failed is out of step, so it is ended. */
static void
take_back (Crew *crew, Program *program, const GError *failure)
{
  g_mutex_lock (&crew->mutex);
  crew->failures = failure ? crew->failures + 1 : 0;
  if (!failure) {
    g_queue_push_head (&crew->idle, g_steal_pointer (&program));
  } else if (!crew->given_up &&
             (crew->failures >= MOST_FAILURES || (program && program_hung (program)))) {
    crew->given_up = g_error_copy (failure);
    g_prefix_error (&crew->given_up, "not tried, since for an earlier image ");
  }
  g_mutex_unlock (&crew->mutex);
  program_free (program);
}

gboolean
crew_ask (Crew *crew, const MtImage *image, AnswerReader read, void *data, GError **error)
{
  g_auto (ImageFiles) files = { 0 };
  g_autoptr (Program) program = NULL;
  GError *failure = NULL;

  if (!is_working (crew, &program, error) || !image_files_make (&files, image, error))
    return FALSE;
  if ((program || start_copy (crew, &program, &failure)) && is_in_step (program, &failure)) {
    program_ask (program, files.request, FALSE);
    if (read (program, data, &failure))
      is_in_step (program, &failure);
  }
  take_back (crew, g_steal_pointer (&program), failure);
  return mt_first_error (&failure, 1, error);
}
