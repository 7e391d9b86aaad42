/* Frames with axes, for figures to draw their data in. */
#pragma once

#include "report/svg.h"

typedef struct {
  const char *title;
  double low, high;
  gboolean percent; /* of fractions; it then ends at 100% */
  gboolean whole;   /* no tick between integers */
} MtAxis;

/* An axis that covers nothing yet. */
MtAxis mt_axis (const char *title, gboolean percent);
/* Ignores NaN. */
void mt_axis_cover (MtAxis *axis, double value);

typedef struct {
  GString *svg;
  MtAxis x, y; /* widened to round numbers */
  double left, top, width, height;
} MtChart;

double mt_chart_x (const MtChart *chart, double value);
double mt_chart_y (const MtChart *chart, double value);

/* A row for each name, whose middle is at mt_chart_y() of its number. @notes, or NULL, stand to
 * the right of the rows; @keys, NULL-ended or NULL, name series above them. */
MtChart mt_chart_rows (MtAxis x, const char *const *names, const char *const *notes, size_t rows,
                       const char *const *keys);
void mt_chart_bar (const MtChart *chart, size_t row, double from, double to, size_t series);

/* A mark on a line from @low to @high; what is NaN is left out. */
void mt_chart_estimate (const MtChart *chart, size_t row, double value, double low, double high,
                        size_t series);

/* Two axes, with a key to the NULL-ended series @keys, drawn as curves or else as marks. */
MtChart mt_chart_plane (MtAxis x, MtAxis y, const char *const *keys, gboolean curves);
/* Through @count pairs of x and y values. */
void mt_chart_curve (const MtChart *chart, const double *values, size_t count, size_t series);
