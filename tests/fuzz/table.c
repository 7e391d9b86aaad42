/* A table or manifest: in small pieces as `predict` reads it, and whole. No image is opened. */
#include "data/listing.h"
#include "data/source.h"
#include "fuzz/target.h"

const char fuzz_name[] = "table";

enum { PIECE_BYTES = 48 };

static const MtDataSpec spec;

static void
read_in_pieces (const char *path)
{
  g_autoptr (MtSheet) sheet = mt_rows_open (&(MtSource){ &spec, path }, PIECE_BYTES, NULL);

  while (sheet && sheet->rows->len) {
    g_autoptr (GPtrArray) notes = mt_listing_new ();
    g_auto (MtSource) piece = { &spec, path, .notes = notes };

    mt_source_start (&piece);
    if (!mt_rows_list (&piece, sheet, NULL) || !mt_sheet_advance (sheet, NULL))
      return;
  }
}

gboolean
fuzz_input (guint8 *bytes, size_t size, GError **error)
{
  g_autoptr (GPtrArray) notes = mt_listing_new ();
  g_auto (MtSource) source = { &spec, fuzz_file (bytes, size), TRUE, .notes = notes };

  read_in_pieces (source.path);
  if (!mt_source_read (&source, error))
    return FALSE;
  if (source.table)
    mt_dataset_free (mt_dataset_new (&source, &(MtDataRequest){ &spec }, error));
  return TRUE;
}
