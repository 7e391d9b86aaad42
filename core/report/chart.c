#include "report/chart.h"
#include "report/text.h"
#include <math.h>

enum { MARGIN = 12, ROW = 20, KEY_ROW = 17, AXIS_ROOM = 44, MOST_TICKS = 7, LONG_CHART = 25 };

MtAxis
mt_axis (const char *title, gboolean percent)
{
  return (MtAxis){ title, INFINITY, -INFINITY, percent };
}

void
mt_axis_cover (MtAxis *axis, double value)
{
  if (!isfinite (value))
    return;
  axis->low = MIN (axis->low, value);
  axis->high = MAX (axis->high, value);
}

/* Widens the axis to whole ticks, and returns their distance. */
static double
round_out (MtAxis *axis)
{
  static const double multiples[] = { 1, 2, 5, 10 };

  if (axis->low > axis->high)
    axis->low = axis->high = 0;
  if (axis->high - axis->low <= 1e-9 * fabs (axis->high)) {
    double spare = axis->percent ? 0.05 : axis->high ? 0.1 * fabs (axis->high) : 1;

    axis->low -= axis->low ? spare : 0;
    axis->high = axis->percent ? MIN (axis->high + spare, 1) : axis->high + spare;
  }
  double least = MAX ((axis->high - axis->low) / (MOST_TICKS - 1), axis->whole);
  double decade = pow (10, floor (log10 (least))), tick = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (multiples) && tick < least; i++)
    tick = decade * multiples[i];
  axis->low = floor (axis->low / tick + 1e-9) * tick;
  axis->high = ceil (axis->high / tick - 1e-9) * tick;
  return tick;
}

double
mt_chart_x (const MtChart *chart, double value)
{
  return chart->left + chart->width * (value - chart->x.low) / (chart->x.high - chart->x.low);
}

double
mt_chart_y (const MtChart *chart, double value)
{
  return chart->top + chart->height * (chart->y.high - value) / (chart->y.high - chart->y.low);
}

static MtWord
tick_word (const MtAxis *axis, long number, double tick)
{
  double value = (double) number * tick;

  return axis->percent ? mt_word ("%g%%", 100 * value) : mt_word ("%g", value);
}

static void
draw_x_axis (MtChart *chart, gboolean above_too)
{
  double tick = round_out (&chart->x), bottom = chart->top + chart->height;

  for (long i = lround (chart->x.low / tick); i <= lround (chart->x.high / tick); i++) {
    double x = mt_chart_x (chart, (double) i * tick);
    MtWord word = tick_word (&chart->x, i, tick);

    mt_svg_line (chart->svg, x, chart->top, x, bottom, MT_RULE, 1);
    mt_svg_text (chart->svg, x, bottom + 11, MT_MIDDLE, MT_FAINT, word.text);
    if (above_too)
      mt_svg_text (chart->svg, x, chart->top - 9, MT_MIDDLE, MT_FAINT, word.text);
  }
  mt_svg_text (chart->svg, chart->left + chart->width / 2, bottom + 30, MT_MIDDLE, MT_INK,
               chart->x.title);
}

static void
draw_y_axis (MtChart *chart)
{
  double tick = round_out (&chart->y);

  for (long i = lround (chart->y.low / tick); i <= lround (chart->y.high / tick); i++) {
    double y = mt_chart_y (chart, (double) i * tick);

    mt_svg_line (chart->svg, chart->left, y, chart->left + chart->width, y, MT_RULE, 1);
    mt_svg_text (chart->svg, chart->left - 6, y, MT_END, MT_FAINT,
                 tick_word (&chart->y, i, tick).text);
  }
  mt_svg_text (chart->svg, MARGIN, chart->top + chart->height / 2, MT_UPWARD_MIDDLE, MT_INK,
               chart->y.title);
}

MtChart
mt_chart_rows (MtAxis x, const char *const *names, const char *const *notes, size_t rows,
               const char *const *keys)
{
  gboolean long_chart = rows > LONG_CHART;
  MtChart chart = { .x = x,
                    .y = { .low = (double) rows - 0.5, .high = -0.5 },
                    .left = mt_svg_widest (names, rows) + 2 * MARGIN,
                    .top = MARGIN + (keys ? ROW : 0) + (long_chart ? ROW : 0),
                    .width = 400,
                    .height = ROW * (double) rows };
  double right = chart.left + chart.width + MARGIN, key_x = chart.left;

  chart.svg = mt_svg_new (right + MARGIN + (notes ? mt_svg_widest (notes, rows) : 0),
                          chart.top + chart.height + AXIS_ROOM);
  for (size_t i = 0; i < rows; i++) {
    double y = mt_chart_y (&chart, (double) i);

    if (i % 2)
      mt_svg_box (chart.svg, 0, y - ROW / 2.0, right - MARGIN, ROW, "#f6f6f6");
    mt_svg_name (chart.svg, chart.left - MARGIN, y, MT_END, names[i]);
    if (notes)
      mt_svg_name (chart.svg, right, y, MT_START, notes[i]);
  }
  draw_x_axis (&chart, long_chart);
  for (size_t i = 0; keys && keys[i]; i++) {
    mt_svg_mark (chart.svg, key_x + 4, MARGIN + 2, 4, i);
    mt_svg_name (chart.svg, key_x + 14, MARGIN + 2, MT_START, keys[i]);
    key_x += 26 + mt_svg_widest (&keys[i], 1);
  }
  return chart;
}

void
mt_chart_estimate (const MtChart *chart, size_t row, double value, double low, double high,
                   size_t series)
{
  double y = mt_chart_y (chart, (double) row);

  if (!isnan (low))
    mt_svg_line (chart->svg, mt_chart_x (chart, low), y, mt_chart_x (chart, high), y,
                 mt_colour (series), 2);
  if (!isnan (value))
    mt_svg_mark (chart->svg, mt_chart_x (chart, value), y, 4.5, series);
}

void
mt_chart_bar (const MtChart *chart, size_t row, double from, double to, size_t series)
{
  double start = mt_chart_x (chart, MIN (from, to)), end = mt_chart_x (chart, MAX (from, to));

  if (isfinite (from + to))
    mt_svg_box (chart->svg, start, mt_chart_y (chart, (double) row) - 6, end - start, 12,
                mt_colour (series));
}

MtChart
mt_chart_plane (MtAxis x, MtAxis y, const char *const *keys, gboolean curves)
{
  size_t n_keys = g_strv_length ((char **) keys);
  MtChart chart = { .x = x, .y = y, .left = 66, .top = MARGIN, .width = 340 };
  double key_x = chart.left + chart.width + 2 * MARGIN;

  chart.height = CLAMP (KEY_ROW * (double) n_keys, 280, 440);
  chart.svg = mt_svg_new (key_x + 30 + mt_svg_widest (keys, n_keys) + MARGIN,
                          MARGIN + MAX (chart.height + AXIS_ROOM, KEY_ROW * (n_keys + 1.0)));
  draw_x_axis (&chart, FALSE);
  draw_y_axis (&chart);
  for (size_t i = 0; i < n_keys; i++) {
    double key_y = chart.top + KEY_ROW * ((double) i + 0.5);

    if (curves)
      mt_svg_curve (chart.svg, (double[]){ key_x, key_y, key_x + 24, key_y }, 2, i);
    else
      mt_svg_mark (chart.svg, key_x + 18, key_y, 4, i);
    mt_svg_name (chart.svg, key_x + 30, key_y, MT_START, keys[i]);
  }
  return chart;
}

void
mt_chart_curve (const MtChart *chart, const double *values, size_t count, size_t series)
{
  g_autofree double *points = g_new (double, 2 * count);

  for (size_t i = 0; i < count; i++) {
    points[2 * i] = mt_chart_x (chart, values[2 * i]);
    points[2 * i + 1] = mt_chart_y (chart, values[2 * i + 1]);
  }
  mt_svg_curve (chart->svg, points, count, series);
}
