#include "widgets/paint/canvas.h"

#include <math.h>

#include "widgets/paint/printable.h"

#define FAR 30000.0
#define MAX_TEXT_BYTES 4096
/* The time that cairo takes to fill a path grows with the square of the rectangles that lie side by side in it. */
#define RECTS_PER_FILL 48

TsCanvas ts_canvas_make(cairo_t *cr, const TsTheme *theme) {
  PangoContext *context =
      cr ? pango_cairo_create_context(cr) : pango_font_map_create_context(pango_cairo_font_map_get_default());
  TsCanvas canvas = {cr, theme, pango_layout_new(context)};
  g_object_unref(context);
  PangoFontDescription *font = pango_font_description_new();
  pango_font_description_set_family(font, theme->font_family);
  pango_font_description_set_absolute_size(font, theme->em * PANGO_SCALE);
  pango_layout_set_font_description(canvas.layout, font);
  pango_font_description_free(font);
  return canvas;
}

void ts_canvas_clear(TsCanvas *canvas) {
  g_clear_object(&canvas->layout);
}

TsRect ts_rect_snap(TsRect rect) {
  double left = floor(rect.x + 0.5);
  double top = floor(rect.y + 0.5);
  return (TsRect){left, top, MAX(floor(rect.x + rect.width + 0.5) - left, 1),
                  MAX(floor(rect.y + rect.height + 0.5) - top, 1)};
}

gboolean ts_canvas_keeps_vectors(const TsCanvas *canvas) {
  cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(canvas->cr));
  return type == CAIRO_SURFACE_TYPE_SVG || type == CAIRO_SURFACE_TYPE_PDF;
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

void ts_canvas_outline(TsCanvas *canvas, TsRect rect, TsColor color, double line_width) {
  ts_canvas_color(canvas, color);
  cairo_set_line_width(canvas->cr, line_width);
  ts_canvas_add_rect(canvas, ts_rect_grow(rect, -line_width / 2));
  cairo_stroke(canvas->cr);
}

void ts_canvas_mark_selected(TsCanvas *canvas, TsRect rect) {
  ts_canvas_outline(canvas, ts_rect_grow(rect, 1), canvas->theme->background, 2);
  ts_canvas_outline(canvas, ts_rect_grow(rect, 2), canvas->theme->text, 2);
}

void ts_canvas_push_clip(TsCanvas *canvas, TsRect rect) {
  cairo_save(canvas->cr);
  ts_canvas_add_rect(canvas, rect);
  cairo_clip(canvas->cr);
}

void ts_layout_set_text(PangoLayout *layout, const char *text, gsize max_bytes, gboolean is_bold) {
  g_autofree char *printable = ts_printable(text, max_bytes);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  if (is_bold)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_text(layout, printable, -1);
}

/* A comma between digits may group thousands, and otherwise divides a shape such as [8,2048]. */
static gboolean is_in_number(const char *text, int at) {
  gsize n_after = text[at] ? strspn(text + at + 1, "0123456789") : 0;
  gboolean joins = (text[at] == '.' && n_after > 0) || (text[at] == ',' && n_after == 3);
  return g_ascii_isdigit(text[at]) || (joins && at > 0 && g_ascii_isdigit(text[at - 1]));
}

static gboolean splits_number(const char *text, int cut) {
  return cut > 0 && is_in_number(text, cut - 1) && is_in_number(text, cut);
}

void ts_layout_shorten(PangoLayout *layout, double width, PangoEllipsizeMode mode) {
  pango_layout_set_ellipsize(layout, mode);
  pango_layout_set_width(layout, MIN(width, FAR) * PANGO_SCALE);
  if (!pango_layout_is_ellipsized(layout))
    return;
  const char *text = pango_layout_get_text(layout);
  for (GSList *run = pango_layout_get_line_readonly(layout, 0)->runs; run; run = run->next) {
    const PangoItem *item = ((PangoGlyphItem *)run->data)->item;
    if (!(item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS))
      continue;
    int from = item->offset;
    int to = item->offset + item->length;
    while (splits_number(text, from))
      from--;
    while (splits_number(text, to))
      to++;
    g_autofree char *shorter = to - from > item->length ? g_strdup_printf("%.*s…%s", from, text, text + to) : NULL;
    if (shorter)
      pango_layout_set_text(layout, shorter, -1);
    return;
  }
}

static PangoRectangle set_text(TsCanvas *canvas, const char *text, double max_width, guint flags) {
  PangoLayout *layout = canvas->layout;
  /* Shaping costs by the character, so what cannot fit is not shaped. */
  gsize max_bytes = max_width > 0 ? (gsize)(MIN(max_width, FAR) / canvas->theme->em * 6) + 8 : MAX_TEXT_BYTES;
  ts_layout_set_text(layout, text, max_bytes, (flags & TS_TEXT_BOLD) != 0);
  if (max_width > 0)
    ts_layout_shorten(layout, max_width, PANGO_ELLIPSIZE_END);
  else
    pango_layout_set_width(layout, -1);
  PangoRectangle extents;
  pango_layout_get_pixel_extents(layout, NULL, &extents);
  return extents;
}

double ts_canvas_text(TsCanvas *canvas, const char *text, double x, double y, double max_width, guint flags,
                      TsColor color) {
  ts_canvas_color(canvas, color);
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
  ts_layout_set_text(layout, text, MAX_TEXT_BYTES, FALSE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  pango_layout_set_width(layout, MAX(rect.width * 0.8, 1) * PANGO_SCALE);
  pango_layout_get_pixel_size(layout, NULL, &height);
  ts_canvas_color(canvas, canvas->theme->dim_text);
  cairo_move_to(canvas->cr, rect.x + rect.width * 0.1, rect.y + (rect.height - height) / 2);
  pango_cairo_show_layout(canvas->cr, layout);
  cairo_new_path(canvas->cr);
}
