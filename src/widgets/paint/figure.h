/* Charts as a file: each with its title and legend, one under another, and a caption that names the report. */
#pragma once

#include "pva/model/report.h"
#include "widgets/paint/painter.h"

#define TS_MIN_PICTURE_SCALE 0.25
#define TS_MAX_PICTURE_SCALE 8.0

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
  double height; /* to which the panels are stretched or shrunk; 0 to keep theirs */
} TsFigure;

/* By the ending of a file's name. FALSE if it is none of these. */
gboolean ts_figure_format_of(const char *name, TsFigureFormat *format);
/* The file's contents. SVG and PDF hold shapes and text, and no pixels; in a PDF a pixel is a point. */
GBytes *ts_figure_render(const TsFigure *figure, TsFigureFormat format, GError **error);
/* The height that shows all the rows of a chart that scrolls, or the shape of a picture; otherwise `usual`. */
double ts_figure_natural_height(const TsPainter *painter, const TsTheme *theme, double width, double usual);
/* Names one report or two, and says which is synthetic. `b` may be NULL. */
char *ts_figure_caption(PvaReport *a, PvaReport *b);

/* The values of --size and --scale. */
gboolean ts_figure_parse_size(const char *text, int *width, int *height, GError **error);
gboolean ts_figure_check_scale(double scale, GError **error);
