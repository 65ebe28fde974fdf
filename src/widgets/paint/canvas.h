/* A cairo context with a theme: the few strokes that charts are made of. Text is never markup. */
#pragma once

#include <pango/pangocairo.h>

#include "widgets/paint/theme.h"

typedef struct {
  double x, y, width, height;
} TsRect;

typedef struct {
  cairo_t *cr;
  const TsTheme *theme;
  PangoLayout *layout;
} TsCanvas;

/* With a NULL `cr`, it can only measure text. */
TsCanvas ts_canvas_make(cairo_t *cr, const TsTheme *theme);
void ts_canvas_clear(TsCanvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsCanvas, ts_canvas_clear)

static inline gboolean ts_rect_contains(TsRect rect, double x, double y) {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static inline TsRect ts_rect_grow(TsRect rect, double by) {
  return (TsRect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

/* On whole pixels, and at least one wide and high. */
TsRect ts_rect_snap(TsRect rect);

/* Whether it paints into a file that is to hold shapes and no pixels. */
gboolean ts_canvas_keeps_vectors(const TsCanvas *canvas);
void ts_canvas_color(TsCanvas *canvas, TsColor color);
/* Rectangles may reach far outside the surface, further than cairo's own coordinates do. */
void ts_canvas_add_rect(TsCanvas *canvas, TsRect rect);
void ts_canvas_fill(TsCanvas *canvas, TsRect rect, TsColor color);
/* For many that hardly overlap. */
void ts_canvas_fill_all(TsCanvas *canvas, const TsRect *rects, guint n_rects, TsColor color);
/* The line lies just inside the rectangle. */
void ts_canvas_outline(TsCanvas *canvas, TsRect rect, TsColor color, double line_width);
/* The one way that a selected thing is marked. It shows on any fill. */
void ts_canvas_mark_selected(TsCanvas *canvas, TsRect rect);
/* Saves the context and clips; undo it with cairo_restore(). */
void ts_canvas_push_clip(TsCanvas *canvas, TsRect rect);

typedef enum {
  TS_TEXT_START = 0,
  TS_TEXT_CENTER = 1,
  TS_TEXT_END = 2,
  TS_TEXT_BOLD = 4,
} TsTextFlags;

/* One line, centred on `y`, and ellipsized to `max_width` unless that is 0. Returns its width. */
double ts_canvas_text(TsCanvas *canvas, const char *text, double x, double y, double max_width, guint flags,
                      TsColor color);
double ts_canvas_text_width(TsCanvas *canvas, const char *text, guint flags);
/* The one way that text gets into a layout: printable, as one paragraph. Replaces the layout's attributes. */
void ts_layout_set_text(PangoLayout *layout, const char *text, gsize max_bytes, gboolean is_bold);
/* Ellipsizes the layout's line to `width`, but never inside a number, whose remains would read as another. */
void ts_layout_shorten(PangoLayout *layout, double width, PangoEllipsizeMode mode);
/* Wrapped and centred in `rect`: for a chart that has nothing to show. */
void ts_canvas_message(TsCanvas *canvas, TsRect rect, const char *text);
