#include "widgets/paint/canvas.h"

#include <math.h>

#define FAR 30000.0
/* The time that cairo takes to fill a path grows with the square of the rectangles that lie side by side in it. */
#define RECTS_PER_FILL 48
#define MAX_PLAIN_DIGITS 12

TsCanvas ts_canvas_make(cairo_t *cr, const TsTheme *theme) {
  TsCanvas canvas = {cr, theme, pango_cairo_create_layout(cr)};
  PangoFontDescription *font = pango_font_description_new();
  pango_font_description_set_family(font, theme->font_family);
  pango_font_description_set_absolute_size(font, theme->em * PANGO_SCALE);
  pango_layout_set_font_description(canvas.layout, font);
  pango_layout_set_single_paragraph_mode(canvas.layout, TRUE);
  pango_layout_set_auto_dir(canvas.layout, FALSE);
  pango_font_description_free(font);
  return canvas;
}

void ts_canvas_clear(TsCanvas *canvas) {
  g_clear_object(&canvas->layout);
  g_clear_object(&canvas->digits);
}

void ts_canvas_color(TsCanvas *canvas, TsColor color) {
  cairo_set_source_rgba(canvas->cr, color.red, color.green, color.blue, color.alpha);
}

void ts_canvas_add_rect(TsCanvas *canvas, TsRect rect) {
  double left = CLAMP(rect.x, -FAR, FAR);
  double top = CLAMP(rect.y, -FAR, FAR);
  cairo_rectangle(canvas->cr, left, top, CLAMP(rect.x + rect.width, -FAR, FAR) - left,
                  CLAMP(rect.y + rect.height, -FAR, FAR) - top);
}

void ts_canvas_fill(TsCanvas *canvas, TsRect rect, TsColor color) {
  ts_canvas_color(canvas, color);
  ts_canvas_add_rect(canvas, rect);
  cairo_fill(canvas->cr);
}

void ts_canvas_fill_all(TsCanvas *canvas, const TsRect *rects, guint n_rects, TsColor color) {
  ts_canvas_color(canvas, color);
  for (guint i = 0; i < n_rects; i++) {
    ts_canvas_add_rect(canvas, rects[i]);
    if ((i + 1) % RECTS_PER_FILL == 0 || i + 1 == n_rects)
      cairo_fill(canvas->cr);
  }
}

static TsRect inset(TsRect rect, double by) {
  return (TsRect){rect.x + by, rect.y + by, rect.width - 2 * by, rect.height - 2 * by};
}

void ts_canvas_outline(TsCanvas *canvas, TsRect rect, TsColor color, double line_width) {
  ts_canvas_color(canvas, color);
  cairo_set_line_width(canvas->cr, line_width);
  ts_canvas_add_rect(canvas, inset(rect, line_width / 2));
  cairo_stroke(canvas->cr);
}

void ts_canvas_mark_selected(TsCanvas *canvas, TsRect rect) {
  ts_canvas_outline(canvas, inset(rect, -1), canvas->theme->background, 2);
  ts_canvas_outline(canvas, inset(rect, -2), canvas->theme->text, 2);
}

void ts_canvas_push_clip(TsCanvas *canvas, TsRect rect) {
  cairo_save(canvas->cr);
  ts_canvas_add_rect(canvas, rect);
  cairo_clip(canvas->cr);
}

static PangoRectangle set_text(TsCanvas *canvas, const char *text, double max_width, guint flags) {
  PangoLayout *layout = canvas->layout;
  /* Shaping costs by the character, so what cannot fit is not shaped. */
  gsize length = strnlen(text, max_width > 0 ? (gsize)(MIN(max_width, FAR) / canvas->theme->em * 6) + 8 : 4096);
  while ((text[length] & 0xc0) == 0x80)
    length--;
  PangoAttrList *attributes = flags & TS_TEXT_BOLD ? pango_attr_list_new() : NULL;
  if (attributes)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
  pango_attr_list_unref(attributes);
  pango_layout_set_text(layout, text, length);
  pango_layout_set_ellipsize(layout, max_width > 0 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
  pango_layout_set_width(layout, max_width > 0 ? MIN(max_width, FAR) * PANGO_SCALE : -1);
  PangoRectangle extents;
  pango_layout_get_pixel_extents(layout, NULL, &extents);
  return extents;
}

/* The ten digits, shaped once; NULL in a font that joins them. */
static const PangoGlyphItem *shape_digits(TsCanvas *canvas) {
  if (!canvas->digits) {
    set_text(canvas, "0123456789", 0, 0);
    canvas->digits = pango_layout_copy(canvas->layout);
  }
  const GSList *runs = pango_layout_get_line_readonly(canvas->digits, 0)->runs;
  const PangoGlyphItem *run = runs ? runs->data : NULL;
  return run && run->glyphs->num_glyphs == 10 ? run : NULL;
}

/* A chart can hold a thousand whole numbers, and a layout for each would take longer than a frame. */
static gboolean show_number(TsCanvas *canvas, const char *text, double x, double y, guint flags, double *width) {
  int length = strspn(text, "0123456789");
  const PangoGlyphItem *digits =
      length > 0 && length <= MAX_PLAIN_DIGITS && !text[length] ? shape_digits(canvas) : NULL;
  if (!digits)
    return FALSE;
  PangoGlyphInfo glyphs[MAX_PLAIN_DIGITS];
  int clusters[MAX_PLAIN_DIGITS];
  for (int i = 0; i < length; i++) {
    glyphs[i] = digits->glyphs->glyphs[text[i] - '0'];
    clusters[i] = i;
  }
  PangoGlyphString number = {length, glyphs, clusters};
  int height;
  pango_layout_get_pixel_size(canvas->digits, NULL, &height);
  *width = PANGO_PIXELS_CEIL(pango_glyph_string_get_width(&number));
  cairo_move_to(canvas->cr, round(x - *width * (flags & 3) / 2),
                round(y - height / 2.0) + pango_units_to_double(pango_layout_get_baseline(canvas->digits)));
  pango_cairo_show_glyph_string(canvas->cr, digits->item->analysis.font, &number);
  cairo_new_path(canvas->cr);
  return TRUE;
}

double ts_canvas_text(TsCanvas *canvas, const char *text, double x, double y, double max_width, guint flags,
                      TsColor color) {
  double width;
  ts_canvas_color(canvas, color);
  if (max_width <= 0 && !(flags & TS_TEXT_BOLD) && show_number(canvas, text, x, y, flags, &width))
    return width;
  PangoRectangle extents = set_text(canvas, text, max_width, flags);
  cairo_move_to(canvas->cr, round(x - extents.width * (flags & 3) / 2.0), round(y - extents.height / 2.0));
  pango_cairo_show_layout(canvas->cr, canvas->layout);
  cairo_new_path(canvas->cr);
  return extents.width;
}

double ts_canvas_text_width(TsCanvas *canvas, const char *text, guint flags) {
  return set_text(canvas, text, 0, flags).width;
}

void ts_canvas_message(TsCanvas *canvas, TsRect rect, const char *text) {
  g_autoptr(PangoLayout) layout = pango_layout_copy(canvas->layout);
  int height;
  pango_layout_set_attributes(layout, NULL);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  pango_layout_set_width(layout, MAX(rect.width * 0.8, 1) * PANGO_SCALE);
  pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_size(layout, NULL, &height);
  ts_canvas_color(canvas, canvas->theme->dim_text);
  cairo_move_to(canvas->cr, rect.x + rect.width * 0.1, rect.y + (rect.height - height) / 2);
  pango_cairo_show_layout(canvas->cr, layout);
  cairo_new_path(canvas->cr);
}
