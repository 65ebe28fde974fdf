#include "widgets/paint/figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define MAX_PIXELS 400e6
#define MAX_NATURAL_HEIGHT 6000
/* A figure that would have less room is laid out larger, and scaled down to its size. */
#define MIN_WIDTH_EMS 40
#define MIN_HEIGHT_EMS 6
#define MIN_SCROLLING_HEIGHT_EMS 60
#define MIN_SIDE 200
#define MAX_SIDE 16000

gboolean ts_figure_format_of(const char *name, TsFigureFormat *format) {
  static const char *const endings[] = {[TS_FIGURE_PNG] = ".png", [TS_FIGURE_SVG] = ".svg", [TS_FIGURE_PDF] = ".pdf"};
  const char *ending = strrchr(name, '.');
  for (guint i = 0; ending && i < G_N_ELEMENTS(endings); i++)
    if (g_ascii_strcasecmp(ending, endings[i]) == 0) {
      *format = i;
      return TRUE;
    }
  return FALSE;
}

double ts_figure_natural_height(const TsPainter *painter, const TsTheme *theme, double width, double usual) {
  const TsView *all = &painter->extent;
  double margins = (painter->margins.top + painter->margins.bottom) * theme->em;
  if (painter->y_mode == TS_Y_SCROLL)
    return ceil(MIN((all->y1 - all->y0) * theme->em + margins + 1, MAX_NATURAL_HEIGHT));
  if (painter->y_mode == TS_Y_UNIFORM && all->x1 > all->x0)
    return ceil(CLAMP(width * (all->y1 - all->y0) / (all->x1 - all->x0) + margins, usual / 2, usual * 3));
  return usual;
}

/* Lists the entries that are not hidden, in as many lines as they need from `top` down. Returns where they end. */
static double lay_out_legend(TsCanvas *canvas, const TsPainter *painter, double width, double top) {
  double em = canvas->theme->em;
  double x = em;
  double y = top + em * 0.8;
  for (guint i = 0; i < painter->legend->len; i++) {
    const TsLegendEntry *entry = ts_painter_legend(painter, i);
    if (entry->is_hidden)
      continue;
    double text_width = MIN(ts_canvas_text_width(canvas, entry->name, 0) + 1, MAX(width - 4 * em, em));
    if (x > em && x + text_width + 2.3 * em > width) {
      x = em;
      y += em * 1.6;
    }
    if (canvas->cr) {
      ts_canvas_fill(canvas, (TsRect){round(x), round(y - em * 0.45), round(em * 0.9), round(em * 0.9)},
                     ts_theme_ink(canvas->theme, entry->ink));
      ts_canvas_text(canvas, entry->name, x + em * 1.3, y, text_width, 0, canvas->theme->text);
    }
    x += text_width + em * 2.6;
  }
  return x > em ? ceil(y + em) : top;
}

static void paint_panel(TsCanvas *canvas, const TsPanel *panel, double width, double top) {
  TsFrame frame = ts_painter_frame(panel->painter, canvas->theme, width, panel->height, panel->view);
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, 0, top);
  ts_painter_paint(panel->painter, canvas->cr, &frame);
  cairo_restore(canvas->cr);
}

/* Paints it, unless `cr` is NULL. Returns the height. */
static double lay_out(const TsFigure *figure, cairo_t *cr) {
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, figure->theme);
  double em = figure->theme->em;
  double y = 0;
  for (guint i = 0; i < figure->n_panels; i++) {
    const TsPanel *panel = &figure->panels[i];
    if (cr && panel->painter->title)
      ts_canvas_text(&canvas, panel->painter->title, em, y + em * 1.4, figure->width - 2 * em, TS_TEXT_BOLD,
                     figure->theme->text);
    y += panel->painter->title ? round(em * 2.4) : 0;
    if (cr)
      paint_panel(&canvas, panel, figure->width, y);
    y = lay_out_legend(&canvas, panel->painter, figure->width, y + panel->height);
  }
  if (cr && figure->caption)
    ts_canvas_text(&canvas, figure->caption, figure->width - em, y + em, figure->width - 2 * em, TS_TEXT_END,
                   figure->theme->dim_text);
  return ceil(y + em * (figure->caption ? 2.2 : 0.6));
}

/* A chart that scrolls would be cut off, which is fine only for a table that has the figure to itself. */
static double least_height(const TsFigure *figure, const TsPanel *panel) {
  TsMargins margins = panel->painter->margins;
  double ems =
      panel->painter->y_mode == TS_Y_SCROLL && figure->n_panels > 1 ? MIN_SCROLLING_HEIGHT_EMS : MIN_HEIGHT_EMS;
  return MIN(panel->height, ceil((margins.top + margins.bottom + ems) * figure->theme->em));
}

/* Gives `panels`, a copy of the figure's, heights that add up to its height. Returns the scale at which they do. */
static double fit_panels(TsFigure *figure, TsPanel *panels) {
  const TsPanel *natural = figure->panels;
  double width = figure->width;
  double all = 0;
  for (guint i = 0; i < figure->n_panels; i++) {
    panels[i].height = least_height(figure, &natural[i]);
    all += natural[i].height;
  }
  figure->panels = panels;
  figure->width = MAX(width, MIN_WIDTH_EMS * figure->theme->em);
  double room;
  while ((room = figure->height * figure->width / width - lay_out(figure, NULL)) < 0)
    figure->width = ceil(figure->width * 1.05);
  for (guint i = 0; i < figure->n_panels; i++) {
    double share = floor(room * natural[i].height / all);
    panels[i].height += share;
    all -= natural[i].height;
    room -= share;
  }
  return width / figure->width;
}

char *ts_figure_caption(PvaReport *a, PvaReport *b) {
  g_autoptr(GString) text = g_string_new("");
  PvaReport *reports[] = {a, b};
  for (guint side = 0; side < 2 && reports[side]; side++) {
    const PvaOverview *overview = pva_report_overview(reports[side]);
    g_string_append(text, side ? " → " : "");
    g_string_append_printf(text, overview->is_synthetic ? _("%s (synthetic)") : "%s", overview->title);
  }
  return g_strdup(text->str);
}

gboolean ts_figure_parse_size(const char *text, int *width, int *height, GError **error) {
  g_auto(GStrv) sides = g_strsplit(text, "x", -1);
  gint64 across;
  gint64 down;
  if (g_strv_length(sides) != 2 || !g_ascii_string_to_signed(sides[0], 10, MIN_SIDE, MAX_SIDE, &across, NULL) ||
      !g_ascii_string_to_signed(sides[1], 10, MIN_SIDE, MAX_SIDE, &down, NULL))
    return pva_fail(error, PVA_ERROR_USAGE, _("--size takes a width and a height from %d to %d, such as 1440x900."),
                    MIN_SIDE, MAX_SIDE);
  *width = across;
  *height = down;
  return TRUE;
}

gboolean ts_figure_check_scale(double scale, GError **error) {
  return (scale >= TS_MIN_PICTURE_SCALE && scale <= TS_MAX_PICTURE_SCALE) ||
         pva_fail(error, PVA_ERROR_USAGE, _("--scale takes a number from %g to %g."), TS_MIN_PICTURE_SCALE,
                  TS_MAX_PICTURE_SCALE);
}

static cairo_status_t append(void *contents, const unsigned char *data, unsigned int length) {
  g_string_append_len(contents, (const char *)data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *make_surface(TsFigureFormat format, double width, double height, GString *contents) {
  if (format == TS_FIGURE_PNG)
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  if (format == TS_FIGURE_PDF)
    return cairo_pdf_surface_create_for_stream(append, contents, width, height);
  cairo_surface_t *surface = cairo_svg_surface_create_for_stream(append, contents, width, height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

GBytes *ts_figure_render(const TsFigure *figure, TsFigureFormat format, GError **error) {
  double scale = format == TS_FIGURE_PNG ? figure->scale : 1;
  double width = round(figure->width * scale);
  double height = round((figure->height > 0 ? figure->height : lay_out(figure, NULL)) * scale);
  TsFigure fitted = *figure;
  g_autofree TsPanel *panels = g_memdup2(figure->panels, figure->n_panels * sizeof(TsPanel));
  if (figure->height > 0)
    scale *= fit_panels(&fitted, panels);
  if (format == TS_FIGURE_PNG && (width * height > MAX_PIXELS || MAX(width, height) > G_MAXINT16)) {
    pva_fail(error, PVA_ERROR_LIMIT, _("Cannot make a picture of %d by %d pixels."), (int)width, (int)height);
    return NULL;
  }
  g_autoptr(GString) contents = g_string_new("");
  cairo_surface_t *surface = make_surface(format, width, height, contents);
  cairo_t *cr = cairo_create(surface);
  TsColor paper = figure->theme->background;
  cairo_set_source_rgb(cr, paper.red, paper.green, paper.blue);
  cairo_paint(cr);
  cairo_scale(cr, scale, scale);
  lay_out(&fitted, cr);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (status == CAIRO_STATUS_SUCCESS && format == TS_FIGURE_PNG)
    status = cairo_surface_write_to_png_stream(surface, append, contents);
  cairo_surface_finish(surface);
  status = status == CAIRO_STATUS_SUCCESS ? cairo_surface_status(surface) : status;
  cairo_surface_destroy(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_string_free_to_bytes(g_steal_pointer(&contents));
  pva_fail(error, PVA_ERROR_LIMIT, _("Cannot make the picture: %s."), cairo_status_to_string(status));
  return NULL;
}
