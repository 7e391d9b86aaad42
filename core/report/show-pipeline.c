/* The pipeline as a graph. Each step stands once, and a variant is a path from left to right. */
#include "report/page.h"
#include "spec/variants.h"

enum { LINE = 15, PADDING = 7, GAP = 10, LINK = 40, MOST_SETTINGS = 4, MOST_LINE_WIDTH = 26 };

typedef struct {
  GStrv lines; /* NULL for a lane, which takes a link past a column */
  gboolean implied;
  size_t column;
  double y, height;
} Box;

typedef struct {
  guint from, to;
} Link;

typedef struct {
  GPtrArray *keys; /* one for each box */
  GArray *boxes, *links;
} Graph;

/* Takes @key and box.lines. */
static guint
add_box (Graph *graph, char *key, Box box)
{
  guint place = mt_add_distinct (graph->keys, key);

  if (place == graph->boxes->len)
    g_array_append_val (graph->boxes, box);
  else
    g_strfreev (box.lines);
  return place;
}

static Box *
box_at (const Graph *graph, guint place)
{
  return &g_array_index (graph->boxes, Box, place);
}

static void
add_link (Graph *graph, guint from, guint to)
{
  Link link = { from, to };

  for (guint i = 0; i < graph->links->len; i++)
    if (memcmp (&g_array_index (graph->links, Link, i), &link, sizeof link) == 0)
      return;
  g_array_append_val (graph->links, link);
}

/* Its name, and the settings that are not defaults. */
static GStrv
step_lines (const MtStep *step)
{
  g_autoptr (MtConfig) plain = step->class ? mt_config_new (step->class, NULL, NULL) : NULL;
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  size_t shown = 0;

  g_strv_builder_add (lines, step->class ? step->class->name : "concat");
  for (guint i = 0; plain && i < mt_yaml_length (step->values); i++) {
    const char *key = mt_yaml_key (step->values, i)->text;
    const MtYaml *usual = mt_yaml_get (plain->values, key), *value = mt_yaml_item (step->values, i);
    g_autofree char *text = mt_yaml_text (value), *usual_text = usual ? mt_yaml_text (usual) : NULL;
    g_autofree char *line =
        g_strconcat (key, ": ", mt_yaml_get (value, "tune") ? "tuned" : text, NULL);
    g_autofree char *cut = mt_shorten (line, MOST_LINE_WIDTH);

    if (g_strcmp0 (text, usual_text) != 0 && shown++ <= MOST_SETTINGS)
      g_strv_builder_add (lines, shown > MOST_SETTINGS ? "…" : cut);
  }
  return g_strv_builder_end (lines);
}

/* Equal steps share a box if they follow the same box, or were written in the same place. */
static guint
add_step (Graph *graph, const MtStep *step, guint from)
{
  g_auto (GStrv) lines = step_lines (step);
  g_autofree char *values = step->class ? mt_yaml_text (step->values) : g_strdup ("");
  g_autofree char *what = g_strconcat (lines[0], " ", values, "@", NULL);

  for (guint i = 0; step->class && i < graph->links->len; i++) {
    Link link = g_array_index (graph->links, Link, i);

    if (link.from == from && g_str_has_prefix (graph->keys->pdata[link.to], what))
      return link.to;
  }
  return add_box (graph, g_strdup_printf ("%s%u:%u", what, step->at->line, step->at->column),
                  (Box){ g_steal_pointer (&lines), step->implied });
}

/* Returns the box of the last step. */
static guint
add_steps (Graph *graph, const GPtrArray *steps, guint from)
{
  for (guint s = 0; s < steps->len; s++) {
    const MtStep *step = steps->pdata[s];
    guint box = add_step (graph, step, from);

    for (guint b = 0; !step->class && b < step->branches->len; b++)
      add_link (graph, add_steps (graph, step->branches->pdata[b], from), box);
    if (step->class)
      add_link (graph, from, box);
    from = box;
  }
  return from;
}

/* Returns the number of columns. A YAML alias can put one step in two places and so close a loop,
 * which the limit on rounds cuts short. */
static size_t
assign_columns (Graph *graph)
{
  size_t columns = 1;
  gboolean moved = TRUE;

  for (guint round = 0; moved && round < MIN (graph->boxes->len, 32); round++) {
    moved = FALSE;
    for (guint i = 0; i < graph->links->len; i++) {
      Link link = g_array_index (graph->links, Link, i);
      Box *from = box_at (graph, link.from), *to = box_at (graph, link.to);

      if (from != to && to->column <= from->column) {
        to->column = from->column + 1;
        columns = MAX (columns, to->column + 1);
        moved = TRUE;
      }
    }
  }
  return columns;
}

static void
add_lanes (Graph *graph)
{
  g_autoptr (GArray) direct = graph->links;

  graph->links = g_array_new (FALSE, FALSE, sizeof (Link));
  for (guint i = 0; i < direct->len; i++) {
    Link link = g_array_index (direct, Link, i);
    size_t last = box_at (graph, link.to)->column;

    for (size_t column = box_at (graph, link.from)->column + 1; column < last; column++) {
      guint lane = add_box (graph, g_strdup_printf ("%zu to %u", column, link.to),
                            (Box){ .column = column });

      add_link (graph, link.from, lane);
      link.from = lane;
    }
    add_link (graph, link.from, link.to);
  }
}

static int
upper_first (const void *a, const void *b)
{
  double first = (*(Box *const *) a)->y, second = (*(Box *const *) b)->y;

  return (first > second) - (first < second);
}

/* Stacks a column around y = 0, each box near those that lead to it. Returns its height. */
static double
stack_column (const Graph *graph, size_t column, double *width)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();
  double height = 0;

  *width = 0;
  for (guint b = 0; b < graph->boxes->len; b++) {
    Box *box = box_at (graph, b);
    size_t lines = box->lines ? g_strv_length (box->lines) : 0, sources = 0;

    if (box->column != column)
      continue;
    for (guint i = 0; i < graph->links->len; i++) {
      Link link = g_array_index (graph->links, Link, i);

      if (link.to == b)
        box->y += (box_at (graph, link.from)->y - box->y) / (double) ++sources;
    }
    box->height = LINE * (double) lines + 2 * PADDING;
    *width = MAX (*width, mt_svg_widest ((const char **) box->lines, lines) + 2 * PADDING);
    height += box->height + GAP;
    g_ptr_array_add (stack, box);
  }
  g_ptr_array_sort (stack, upper_first);
  double top = (GAP - height) / 2;

  for (guint i = 0; i < stack->len; i++) {
    Box *box = stack->pdata[i];

    box->y = top + box->height / 2;
    top += box->height + GAP;
  }
  return height;
}

static void
draw_box (GString *svg, const Box *box, double left, double right, double y)
{
  double top = y - box->height / 2;

  if (!box->lines) {
    mt_svg_line (svg, left, y, right, y, "#999999", 1);
    return;
  }
  mt_svg_box (svg, left, top, right - left, box->height, box->implied ? "#ececec" : "#dcecf6");
  for (size_t i = 0; box->lines[i]; i++)
    mt_svg_text (svg, (left + right) / 2, top + PADDING + LINE * ((double) i + 0.5), MT_MIDDLE,
                 i ? "#555555" : "#000000", box->lines[i]);
}

static GString *
draw_graph (const Graph *graph, size_t columns)
{
  g_autofree double *lefts = g_new0 (double, columns + 1);
  double height = 0, width;

  for (size_t c = 0; c < columns; c++) {
    double stacked = stack_column (graph, c, &width);

    height = MAX (height, stacked);
    lefts[c + 1] = lefts[c] + width + LINK;
  }
  GString *svg = mt_svg_new (lefts[columns] - LINK, height);

  for (guint i = 0; i < graph->links->len; i++) {
    Link link = g_array_index (graph->links, Link, i);
    const Box *from = box_at (graph, link.from), *to = box_at (graph, link.to);
    double x0 = lefts[from->column + 1] - LINK, x1 = lefts[to->column];
    double y0 = height / 2 + from->y, y1 = height / 2 + to->y, bend = (x0 + x1) / 2;

    g_string_append_printf (
        svg,
        "<path d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\" fill=\"none\" stroke=\"#999999\"/>\n",
        x0, y0, bend, y0, bend, y1, x1, y1);
  }
  for (guint b = 0; b < graph->boxes->len; b++) {
    const Box *box = box_at (graph, b);

    draw_box (svg, box, lefts[box->column], lefts[box->column + 1] - LINK, height / 2 + box->y);
  }
  return svg;
}

static void
show_resolved (MtPage *page)
{
  g_autofree char *resolved = mt_spec_resolved (page->analysis->results->spec);
  g_auto (GStrv) lines = g_strsplit (resolved, "\n", -1);

  g_string_append (page->body, "<details><summary>With every default filled in</summary><pre>");
  for (char **line = lines; *line; line++) {
    mt_append_markup (page->body, *line);
    g_string_append_c (page->body, '\n');
  }
  g_string_append (page->body, "</pre></details>\n");
}

void
mt_show_pipeline (MtPage *page)
{
  const MtResults *results = page->analysis->results;
  Graph graph = { g_ptr_array_new_with_free_func (g_free), g_array_new (FALSE, FALSE, sizeof (Box)),
                  g_array_new (FALSE, FALSE, sizeof (Link)) };
  MtWord samples = mt_counted (results->data->n_samples, results->data->table ? "row" : "image");
  guint source = add_box (&graph, g_strdup (""), (Box){ g_strsplit (samples.text, "\n", 1), TRUE });

  for (size_t v = 0; v < results->n_variants; v++)
    add_steps (&graph, results->variants[v].variant->steps, source);
  size_t columns = assign_columns (&graph);

  add_lanes (&graph);
  mt_page_section (page, "Pipeline");
  mt_page_figure (
      page, draw_graph (&graph, columns), "pipeline",
      "Each variant is a path from left to right. Settings are shown where they are not "
      "the default; grey steps were added because the data needs them.");
  show_resolved (page);
  for (guint b = 0; b < graph.boxes->len; b++)
    g_strfreev (box_at (&graph, b)->lines);
  g_ptr_array_unref (graph.keys);
  g_array_unref (graph.boxes);
  g_array_unref (graph.links);
}
