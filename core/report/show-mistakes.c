/* The samples that the best variant got wrong with most confidence. */
#include "report/page.h"
#include <math.h>

enum { MOST_MISTAKES = 12, THUMBNAIL_SIDE = 160 };

typedef struct {
  const MtDataset *data;
  guint32 sample, predicted;
  float probability;
  GString *thumbnail;
} Mistake;

static int
surest_first (const void *a, const void *b)
{
  float first = ((const Mistake *) a)->probability, second = ((const Mistake *) b)->probability;

  return (first < second) - (first > second);
}

/* By each sample's mean probabilities over the repeats. */
static GArray *
find_mistakes (const MtAnalysis *analysis)
{
  const MtDataset *data = analysis->results->data;
  const MtCases *cases = analysis->cases[MT_UNIT_SAMPLE];
  g_autoptr (MtMatrix) means = mt_mean_rows (analysis->entries[0].by[MT_UNIT_SAMPLE].probabilities,
                                             cases->ids, data->n_samples);
  GArray *mistakes = g_array_new (FALSE, FALSE, sizeof (Mistake));

  for (guint32 i = 0; i < data->n_samples; i++) {
    guint32 predicted = mt_most_probable (means->row[i], data->n_classes);
    Mistake mistake = { data, i, predicted, means->row[i][predicted] };

    if (mistake.probability > 0 && predicted != data->samples[i].label)
      g_array_append_val (mistakes, mistake);
  }
  g_array_sort (mistakes, surest_first);
  return g_array_set_size (mistakes, MIN (mistakes->len, MOST_MISTAKES));
}

/* Means of squares of @factor pixels, into every @stride-th byte. */
static void
shrink_channel (const MtImage *image, int channel, size_t factor, guint8 *out, size_t stride)
{
  size_t width = (image->width + factor - 1) / factor;
  g_autofree float *line = g_new (float, image->width), *sums = g_new (float, image->width);
  float low = 0, high = 1;

  /* Fluorescence and 16-bit images use a small part of their range, and would look black. */
  if (!image->colour || image->type != MT_PIXEL_U8)
    mt_image_range (image, image->colour ? channel : MT_GREY, &low, &high);
  for (size_t top = 0; top < image->height; top += factor) {
    size_t rows = MIN (factor, image->height - top);

    memset (sums, 0, image->width * sizeof *sums);
    for (size_t y = top; y < top + rows; y++) {
      mt_image_read (image, channel, 0, y, image->width, line);
      for (size_t x = 0; x < image->width; x++)
        sums[x] += line[x];
    }
    for (size_t x = 0; x < width; x++, out += stride) {
      size_t columns = MIN (factor, image->width - x * factor);
      float mean = 0;

      for (size_t k = 0; k < columns; k++)
        mean += sums[x * factor + k];
      mean /= (float) (rows * columns);

      *out = (guint8) fminf (fmaxf (255 * (mean - low) / (high - low) + 0.5f, 0), 255);
    }
  }
}

/* An image that has gone since the run is listed without its picture. */
static void
make_thumbnail (size_t index, void *mistakes)
{
  Mistake *mistake = &((Mistake *) mistakes)[index];
  g_autoptr (MtImage) image = mt_dataset_load (mistake->data, mistake->sample, NULL);

  mistake->thumbnail = g_string_new (NULL);
  if (!image)
    return;
  size_t factor = (MAX (image->width, image->height) + THUMBNAIL_SIDE - 1) / THUMBNAIL_SIDE;
  size_t width = (image->width + factor - 1) / factor, channels = image->colour ? 3 : 1;
  size_t height = (image->height + factor - 1) / factor;
  g_autofree guint8 *pixels = g_malloc (width * height * channels);

  for (size_t c = 0; c < channels; c++)
    shrink_channel (image, (int) c, factor, pixels + c, channels);
  g_string_append (mistake->thumbnail, "<img alt=\"\" src=\"");
  mt_append_png (mistake->thumbnail, pixels, width, height, channels);
  g_string_append (mistake->thumbnail, "\">");
}

static void
show_images (MtPage *page, Mistake *mistakes, size_t count)
{
  mt_parallel_for (count, make_thumbnail, mistakes);
  g_string_append (page->body, "<div class=\"mistakes\">\n");
  for (const Mistake *m = mistakes; m < mistakes + count; m++) {
    const MtSample *sample = &m->data->samples[m->sample];

    g_string_append_printf (page->body, "<figure>%s<figcaption>", m->thumbnail->str);
    mt_page_element (page, "b", "%s, taken for %s (%s)", m->data->classes[sample->label],
                     m->data->classes[m->predicted], mt_percent (m->probability).text);
    mt_page_element (page, "div", "%s", sample->name);
    g_string_append (page->body, "</figcaption></figure>\n");
    g_string_free (m->thumbnail, TRUE);
  }
  g_string_append (page->body, "</div>\n");
}

static void
show_rows (MtPage *page, const Mistake *mistakes, size_t count)
{
  g_autoptr (MtTable) table = mt_table_new ();

  mt_table_column (table, "sample", MT_LEFT);
  mt_table_column (table, "label", MT_LEFT);
  mt_table_column (table, "taken for", MT_LEFT);
  mt_table_column (table, "probability", MT_RIGHT);
  for (const Mistake *m = mistakes; m < mistakes + count; m++) {
    mt_table_cell (table, m->data->samples[m->sample].name);
    mt_table_cell (table, m->data->classes[m->data->samples[m->sample].label]);
    mt_table_cell (table, m->data->classes[m->predicted]);
    mt_table_cell (table, mt_percent (m->probability).text);
  }
  mt_table_append_html (table, page->body);
}

void
mt_show_mistakes (MtPage *page)
{
  g_autoptr (GArray) mistakes = find_mistakes (page->analysis);

  if (!mistakes->len)
    return;
  mt_page_section (page, "Surest mistakes");
  mt_page_element (page, "p", "What %s got wrong with most confidence. Check these labels first.",
                   page->analysis->entries[0].name);
  if (page->analysis->results->data->table)
    show_rows (page, (Mistake *) mistakes->data, mistakes->len);
  else
    show_images (page, (Mistake *) mistakes->data, mistakes->len);
}
