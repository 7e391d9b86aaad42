/* Connected components, from the runs of each row, which are joined to those above by union-find.
 */
#include "extractors/cell/sets.h"

typedef struct {
  guint32 start, end; /* end is past its last pixel */
  guint32 parent;
  /* A root's are those of its whole component. */
  gboolean at_edge;
  size_t area, perimeter;
} Run;

typedef struct {
  const MtPlane *levels, *interior; /* the latter only for perimeters */
  gboolean background;              /* outside the set, and 4-connected */
  size_t words;                     /* a row's, with at least one spare bit */
  guint64 *bits;
  Run *runs;
  size_t count, room;
} Labelling;

static inline guint32
root_of (Run *runs, guint32 run)
{
  while (runs[run].parent != run)
    run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

static inline void
join (Run *runs, guint32 a, guint32 b)
{
  a = root_of (runs, a);
  b = root_of (runs, b);
  if (a == b)
    return;
  Run *root = &runs[MIN (a, b)], *other = &runs[MAX (a, b)];

  other->parent = root->parent;
  root->area += other->area;
  root->perimeter += other->perimeter;
  root->at_edge |= other->at_edge;
}

static void
add_runs (Labelling *l, size_t y, size_t set)
{
  const guint64 *words = l->bits + y * l->words;
  size_t width = l->levels->width, count = l->count;
  gboolean outer_row = y == 0 || y + 1 == l->levels->height;
  guint64 carry = 0;
  guint32 start = 0;

  if (!l->runs || count + width > l->room)
    l->runs = g_renew (Run, l->runs, l->room = 2 * count + 8 * width);
  for (size_t w = 0; w < l->words; carry = words[w++] >> 63)
    for (guint64 turns = words[w] ^ (words[w] << 1 | carry); turns; turns &= turns - 1) {
      guint32 x = w * 64 + __builtin_ctzll (turns);

      if (words[w] >> x % 64 & 1) {
        start = x;
      } else {
        l->runs[count] = (Run){ start, x, count, outer_row || start == 0 || x == width, x - start };
        count++;
      }
    }
  for (Run *run = l->runs + l->count; l->interior && run < l->runs + count; run++) {
    guint32 perimeter = 0;

    for (size_t i = y * width + run->start; i < y * width + run->end; i++)
      perimeter += l->interior->at[i] <= (float) set;
    run->perimeter = perimeter;
  }
  l->count = count;
}

static void
label (Labelling *l, size_t set)
{
  guint32 reach = !l->background; /* objects also touch by their corners */
  size_t above = 0;

  MT_CALL (mt_plane_mark) (l->levels, (float) set, l->background, l->words, l->bits);
  l->count = 0;
  for (size_t y = 0; y < l->levels->height; y++) {
    size_t first = l->count;

    add_runs (l, y, set);
    for (size_t here = first; above < first && here < l->count;) {
      const Run *a = &l->runs[above], *b = &l->runs[here];
      gboolean above_ends_first = a->end < b->end;

      if (a->start < b->end + reach && b->start < a->end + reach)
        join (l->runs, above, here);
      above += above_ends_first;
      here += !above_ends_first;
    }
    above = first;
  }
}

MtComponents
mt_set_components (const MtPlane *levels, size_t first_set, size_t sets, MtComponentKind kind)
{
  g_autoptr (MtPlane) interior =
      kind == MT_OBJECTS_WITH_PERIMETERS ? mt_interior_levels (levels) : NULL;
  size_t words = levels->width / 64 + 1;
  g_autofree guint64 *bits = g_new (guint64, words * levels->height);
  Labelling l = { levels, interior, kind == MT_HOLES, words, bits };
  MtComponents found = { 0 };

  for (size_t k = first_set; k < first_set + sets; k++) {
    label (&l, k);
    for (size_t r = 0; r < l.count; r++) {
      const Run *run = &l.runs[r];

      if (run->parent != r || (l.background && run->at_edge))
        continue;
      found.count.of[k]++;
      found.area.of[k] += (double) run->area;
      found.largest_area.of[k] = MAX (found.largest_area.of[k], (double) run->area);
      found.longest_perimeter.of[k] = MAX (found.longest_perimeter.of[k], (double) run->perimeter);
    }
  }
  g_free (l.runs);
  return found;
}
