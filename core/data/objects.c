#include "data/objects.h"
#include "data/listing.h"
#include <math.h>

/* Past it, two labels can be read as one float. */
#define LARGEST_LABEL ((1 << 24) - 1)

gboolean
mt_labels_check (const MtImage *mask, GError **error)
{
  if (mask->channels > 1)
    return mt_refuse (error, "it is in colour, and so has no labels; save the objects as a 16-bit "
                             "grey image of their numbers");
  for (size_t i = 0; i < mask->width * mask->height; i++) {
    double label = mt_label_at (mask, i);

    if (!(label >= 0 && label <= LARGEST_LABEL) || label != (guint32) label)
      return mt_refuse (error,
                        "it holds %.9g, but labels are whole numbers from 0 to %d; save the "
                        "objects as a 16-bit grey image of their numbers",
                        label, LARGEST_LABEL);
  }
  return TRUE;
}

char *
mt_labels_text (const MtImage *mask)
{
  size_t bound = mask->type == MT_PIXEL_FLOAT ? LARGEST_LABEL + 1 : 1 << 16;
  g_autofree guint8 *seen = g_malloc0 (bound);
  g_autoptr (GPtrArray) present = mt_listing_new ();

  for (size_t i = 0; i < mask->width * mask->height; i++)
    seen[(guint32) mt_label_at (mask, i)] = TRUE;
  for (size_t label = 1; label < bound; label++)
    if (seen[label])
      mt_listing_add (present, "%zu", label);
  return present->len ? mt_listing_text (present) : g_strdup ("none");
}

/* Gives @number to the pixels that touch @seed, at a side or corner, and are not numbered yet. */
static void
flood (guint32 *labels, const MtImage *mask, size_t seed, guint32 number)
{
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (size_t));
  size_t width = mask->width;

  labels[seed] = number;
  g_array_append_val (waiting, seed);
  for (guint next = 0; next < waiting->len; next++) {
    size_t at = g_array_index (waiting, size_t, next), x = at % width, y = at / width;

    for (size_t v = y - (y > 0); v <= MIN (y + 1, mask->height - 1); v++)
      for (size_t u = x - (x > 0); u <= MIN (x + 1, width - 1); u++) {
        size_t pixel = v * width + u;

        if (!labels[pixel] && mt_label_at (mask, pixel) != 0) {
          labels[pixel] = number;
          g_array_append_val (waiting, pixel);
        }
      }
  }
}

guint32 *
mt_labels_new (const MtImage *mask)
{
  size_t count = mask->width * mask->height;
  g_autofree guint32 *labels = g_new (guint32, count), *pieces = NULL;
  guint32 lowest = G_MAXUINT32, highest = 0, number = 0;

  for (size_t i = 0; i < count; i++) {
    labels[i] = (guint32) mt_label_at (mask, i);
    lowest = labels[i] ? MIN (lowest, labels[i]) : lowest;
    highest = MAX (highest, labels[i]);
  }
  pieces = lowest == highest ? g_new0 (guint32, count) : NULL;
  for (size_t i = 0; pieces && i < count; i++)
    if (labels[i] && !pieces[i])
      flood (pieces, mask, i, ++number);

  /* A lone piece keeps its label, unless that is only white. */
  gboolean binary = number > 1 || (number && (highest == G_MAXUINT8 || highest == G_MAXUINT16));

  return binary ? g_steal_pointer (&pieces) : g_steal_pointer (&labels);
}

typedef struct {
  size_t left, top, right, bottom;
  guint64 area, sum_x, sum_y;
} Extent;

static int
compare_labels (const void *a, const void *b)
{
  return (int) ((const MtObject *) a)->label - (int) ((const MtObject *) b)->label;
}

static GHashTable *
measure_extents (const MtImage *field, const guint32 *labels)
{
  GHashTable *extents = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (size_t y = 0; y < field->height; y++)
    for (size_t x = 0, end = 0; x < field->width; x = end) {
      const guint32 *row = labels + y * field->width;

      while (end < field->width && row[end] == row[x])
        end++;
      if (!row[x])
        continue;

      Extent *extent = g_hash_table_lookup (extents, GUINT_TO_POINTER (row[x]));

      if (!extent) {
        extent = g_memdup2 (&(Extent){ x, y }, sizeof *extent);
        g_hash_table_insert (extents, GUINT_TO_POINTER (row[x]), extent);
      }
      extent->left = MIN (extent->left, x);
      extent->right = MAX (extent->right, end);
      extent->bottom = y + 1;
      extent->area += end - x;
      extent->sum_x += (x + end - 1) * (end - x) / 2;
      extent->sum_y += y * (end - x);
    }
  return extents;
}

GArray *
mt_objects_list (const MtImage *field, const guint32 *labels, size_t margin)
{
  g_autoptr (GHashTable) extents = measure_extents (field, labels);
  GArray *objects = g_array_new (FALSE, FALSE, sizeof (MtObject));
  GHashTableIter iterator;
  void *label, *value;

  g_hash_table_iter_init (&iterator, extents);
  while (g_hash_table_iter_next (&iterator, &label, &value)) {
    const Extent *extent = value;
    size_t x = extent->left - MIN (extent->left, margin);
    size_t y = extent->top - MIN (extent->top, margin);
    MtObject object = {
      GPOINTER_TO_UINT (label),
      { x, y, MIN (extent->right + margin, field->width) - x,
        MIN (extent->bottom + margin, field->height) - y },
      { (float) ((double) extent->sum_x / (double) extent->area),
        (float) ((double) extent->sum_y / (double) extent->area) },
    };

    g_array_append_val (objects, object);
  }
  g_array_sort (objects, compare_labels);
  return objects;
}

MtImage *
mt_object_cut (const MtImage *field, const guint32 *labels, guint32 label, MtBox box,
               GError **error)
{
  MtImage *image = mt_image_crop (field, box, MT_ALL_CHANNELS, error);

  if (!image)
    return NULL;
  image->mask = g_malloc_n (box.width, box.height);
  for (size_t y = 0; y < box.height; y++)
    for (size_t x = 0; x < box.width; x++)
      image->mask[y * box.width + x] = labels[(box.y + y) * field->width + box.x + x] == label;
  return image;
}
