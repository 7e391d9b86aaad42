#include "data/text-file.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LEAST_READ = 1 << 16 };

struct MtTextFile {
  const char *path;
  FILE *stream;
  size_t piece;
  gboolean whole, begun;
  char *text;
  GBytes *rest; /* what was read beyond the last piece */
};

MtTextFile *
mt_text_file_open (const char *path, size_t piece, GError **error)
{
  FILE *stream = fopen (path, "rbe");
  struct stat status;

  if (!stream) {
    mt_refuse (error, "%s cannot be read: %s", path, g_strerror (errno));
    return NULL;
  }

  size_t size = fstat (fileno (stream), &status) == 0 ? (size_t) status.st_size : 0;
  size_t all = MAX (size + 1, LEAST_READ);
  MtTextFile file = { path, stream, piece ? MIN (piece, all) : all, !piece,
                      .rest = g_bytes_new (NULL, 0) };

  return g_memdup2 (&file, sizeof file);
}

void
mt_text_file_free (MtTextFile *file)
{
  (void) fclose (file->stream);
  g_free (file->text);
  g_bytes_unref (file->rest);
  g_free (file);
}

gboolean
mt_text_file_has_ended (const MtTextFile *file)
{
  return feof (file->stream);
}

/* Up to the last line end outside quotes, or 0. A final CR may be half of one. */
static size_t
whole_rows (const char *text, size_t length)
{
  size_t quotes = 0;

  for (size_t i = 0; i < length; i++)
    quotes += text[i] == '"';
  for (size_t i = length; i-- > 0; quotes -= text[i] == '"')
    if (quotes % 2 == 0 && (text[i] == '\n' || (text[i] == '\r' && i + 1 < length)))
      return i + 1;
  return 0;
}

static gboolean
check_text (const MtTextFile *file, size_t length, GError **error)
{
  if (!file->begun &&
      (g_str_has_prefix (file->text, "PK\3\4") || g_str_has_prefix (file->text, "\xd0\xcf\x11")))
    return mt_refuse (error, "%s is a workbook or an archive; save the table as CSV (UTF-8)",
                      file->path);
  return g_utf8_validate_len (file->text, length, NULL) ||
         mt_refuse (
             error,
             "%s is not UTF-8 text; give a folder of images, or a table saved as CSV (UTF-8)",
             file->path);
}

char *
mt_text_file_next (MtTextFile *file, GError **error)
{
  size_t length, end = 0;

  g_free (file->text);
  file->text = g_bytes_unref_to_data (file->rest, &length);
  do {
    size_t wanted = MAX (file->piece, length);

    file->text = g_realloc (file->text, length + wanted + 1);
    length += fread (file->text + length, 1, wanted, file->stream);
    end = feof (file->stream) ? length : file->whole ? 0 : whole_rows (file->text, length);
  } while (!end && !feof (file->stream) && !ferror (file->stream));
  file->rest = g_bytes_new (file->text + end, length - end);
  file->text[end] = '\0';

  if (ferror (file->stream)) {
    mt_refuse (error, "%s cannot be read: %s", file->path, g_strerror (errno));
    return NULL;
  }
  if (!check_text (file, end, error))
    return NULL;

  gboolean marked = !file->begun && g_str_has_prefix (file->text, "\xef\xbb\xbf");

  file->begun = TRUE;
  return file->text + (marked ? 3 : 0);
}
