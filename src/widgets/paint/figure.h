/* Charts as a file: each with its title and legend, one under another, and a caption that names the report. */
#pragma once

#include "widgets/paint/painter.h"

typedef enum { TS_FIGURE_PNG, TS_FIGURE_SVG, TS_FIGURE_PDF } TsFigureFormat;

typedef struct {
  TsPainter *painter;
  const TsView *view; /* NULL for everything */
  double height;      /* of the chart alone, in pixels */
} TsPanel;

typedef struct {
  const TsTheme *theme;
  const char *caption;
  double width;
  double scale; /* pixels of a PNG to each of the figure's own */
  const TsPanel *panels;
  guint n_panels;
} TsFigure;

/* By the ending of a file's name. FALSE if it is none of these. */
gboolean ts_figure_format_of(const char *name, TsFigureFormat *format);
/* The file's contents. SVG and PDF hold shapes and text, and no pixels. */
GBytes *ts_figure_render(const TsFigure *figure, TsFigureFormat format, GError **error);
/* The height that shows all the rows of a chart that scrolls, or the shape of a picture; otherwise `usual`. */
double ts_figure_natural_height(const TsPainter *painter, const TsTheme *theme, double width, double usual);
