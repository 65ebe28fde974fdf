#include "widgets/paint/graph/scaled-text.h"

#include <math.h>

#define SHAPED_SIZE 12
#define MAX_BYTES 240
/* From the middle of a line of text to its baseline, in ems. */
#define BASELINE 0.36

PangoContext *ts_scaled_text_context_new(const TsTheme *theme) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  pango_context_set_round_glyph_positions(context, FALSE);
  cairo_font_options_destroy(options);
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family(font, theme->font_family);
  pango_font_description_set_absolute_size(font, SHAPED_SIZE * PANGO_SCALE);
  pango_context_set_font_description(context, font);
  return context;
}

TsScaledText ts_scaled_text_make(PangoContext *context, const char *text, gboolean is_bold, int max_ems) {
  PangoLayout *layout = pango_layout_new(context);
  int width;
  ts_layout_set_text(layout, text, MAX_BYTES, is_bold);
  ts_layout_shorten(layout, CLAMP(max_ems, 1, 60) * SHAPED_SIZE, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_get_size(layout, &width, NULL);
  return (TsScaledText){layout, (double)width / (SHAPED_SIZE * PANGO_SCALE)};
}

void ts_scaled_text_clear(TsScaledText *text) {
  g_clear_object(&text->layout);
}

double ts_scaled_text_size(double size) {
  return size < 2 ? size : size < 16 ? floor(size * 2) / 2 : floor(size);
}

void ts_scaled_text_draw(const TsScaledText *text, TsCanvas *canvas, double x, double y, double size, TsColor color) {
  cairo_t *cr = canvas->cr;
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  ts_canvas_color(canvas, color);
  cairo_move_to(cr, x, size < 4 ? y + BASELINE * size : rint(y + BASELINE * size));
  cairo_scale(cr, size / SHAPED_SIZE, size / SHAPED_SIZE);
  pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(text->layout, 0));
  cairo_set_matrix(cr, &matrix);
  cairo_new_path(cr);
}
