/* Connected components of all the nested sets at once: pixels enter from the highest level down,
 * and merge with their neighbours by union-find. */
#include "extractors/cell/sets.h"

/* Around the image is a ring of background, and around that a ring that never enters. */
enum { FRAME = 2, LEVELS = MT_MOST_SETS + 1 };

typedef struct {
  size_t pitch, size;
  gssize *parent; /* 0 until a pixel enters; a root holds minus its area */
  size_t *order, starts[LEVELS + 1];
  size_t components, largest;
} Sweep;

static guint8 *
framed (const Sweep *sweep, const MtPlane *levels)
{
  guint8 *bytes = g_malloc0 (sweep->size);

  for (size_t y = 0; y < levels->height; y++)
    for (size_t x = 0; x < levels->width; x++)
      bytes[(y + FRAME) * sweep->pitch + x + FRAME] = (guint8) levels->at[y * levels->width + x];
  return bytes;
}

static Sweep
sweep_new (const MtPlane *levels)
{
  Sweep sweep = { levels->width + 2 * FRAME };
  size_t rows = levels->height + 2 * FRAME, next[LEVELS];

  sweep.size = sweep.pitch * rows;
  sweep.parent = g_new0 (gssize, sweep.size);
  sweep.order = g_new (size_t, sweep.size);
  g_autofree guint8 *bytes = framed (&sweep, levels);

  for (size_t y = 1; y + 1 < rows; y++)
    for (size_t i = y * sweep.pitch + 1; i + 1 < (y + 1) * sweep.pitch; i++)
      sweep.starts[bytes[i] + 1]++;
  for (size_t level = 0; level < LEVELS; level++)
    sweep.starts[level + 1] += next[level] = sweep.starts[level];
  for (size_t y = 1; y + 1 < rows; y++)
    for (size_t i = y * sweep.pitch + 1; i + 1 < (y + 1) * sweep.pitch; i++)
      sweep.order[next[bytes[i]]++] = i;
  return sweep;
}

static void
sweep_clear (Sweep *sweep)
{
  g_free (sweep->parent);
  g_free (sweep->order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sweep, sweep_clear)

static inline gssize
root_of (gssize *parent, gssize pixel)
{
  gssize root = pixel;

  while (parent[root] > 0)
    root = parent[root];
  if (root != pixel)
    parent[pixel] = root;
  return root;
}

static inline void
enter_level (Sweep *sweep, size_t level, int connectivity)
{
  gssize pitch = sweep->pitch, *parent = sweep->parent;
  const gssize steps[] = { -1, -pitch, 1, pitch, -pitch - 1, -pitch + 1, pitch - 1, pitch + 1 };

  for (size_t i = sweep->starts[level]; i < sweep->starts[level + 1]; i++) {
    gssize pixel = sweep->order[i], root = pixel;

    parent[pixel] = -1;
    sweep->components++;
    for (int s = 0; s < connectivity; s++) {
      gssize beside = parent[pixel + steps[s]];
      gssize other = beside && beside != root ? root_of (parent, pixel + steps[s]) : root;

      if (other == root)
        continue;
      gssize larger = parent[other] <= parent[root] ? other : root, smaller = other + root - larger;

      parent[larger] += parent[smaller];
      parent[smaller] = root = larger;
      sweep->components--;
    }
    sweep->largest = MAX (sweep->largest, (size_t) -parent[root]);
  }
}

static double
longest_perimeter (const Sweep *sweep, const guint8 *interior, size_t set)
{
  g_autofree guint32 *lengths = g_new0 (guint32, sweep->size);
  guint32 longest = 0;

  for (size_t i = sweep->starts[set + 1]; i < sweep->starts[LEVELS]; i++)
    if (interior[sweep->order[i]] <= set) {
      guint32 length = ++lengths[root_of (sweep->parent, sweep->order[i])];

      longest = MAX (longest, length);
    }
  return longest;
}

MtObjects
mt_set_objects (const MtPlane *levels, gboolean with_perimeters)
{
  g_auto (Sweep) sweep = sweep_new (levels);
  g_autoptr (MtPlane) inner = with_perimeters ? mt_interior_levels (levels) : NULL;
  g_autofree guint8 *interior = inner ? framed (&sweep, inner) : NULL;
  MtObjects objects = { 0 };

  for (size_t k = MT_MOST_SETS; k-- > 0;) {
    enter_level (&sweep, k + 1, 8);
    objects.count.of[k] = (double) sweep.components;
    objects.largest_area.of[k] = (double) sweep.largest;
    if (interior && sweep.components)
      objects.longest_perimeter.of[k] = longest_perimeter (&sweep, interior, k);
  }
  return objects;
}

/* The background grows from the lowest level up. All of it but the frame's component is holes. */
MtHoles
mt_set_holes (const MtPlane *levels)
{
  g_auto (Sweep) sweep = sweep_new (levels);
  MtHoles holes;

  for (size_t k = 0; k < MT_MOST_SETS; k++) {
    enter_level (&sweep, k, 4);
    holes.count.of[k] = (double) sweep.components - 1;
    holes.area.of[k] = (double) sweep.starts[k + 1] +
                       (double) sweep.parent[root_of (sweep.parent, sweep.pitch + 1)];
  }
  return holes;
}
