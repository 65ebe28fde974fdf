/* A line of text that grows and shrinks with the graph. */
#pragma once

#include "widgets/paint/canvas.h"

typedef struct {
  PangoLayout *layout;
  double width; /* in ems */
} TsScaledText;

/* For ts_scaled_text_make(). It has no hinting, so that widths scale with the size. */
PangoContext *ts_scaled_text_context_new(const TsTheme *theme);
/* Shortened in the middle to `max_ems`. */
TsScaledText ts_scaled_text_make(PangoContext *context, const char *text, gboolean is_bold, int max_ems);
void ts_scaled_text_clear(TsScaledText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsScaledText, ts_scaled_text_clear)

/* Starts at `x` and is centred on `y`. `size` is the em in pixels. */
void ts_scaled_text_draw(const TsScaledText *text, TsCanvas *canvas, double x, double y, double size, TsColor color);
/* Rounds down to one of a few sizes, so that cairo finds the glyphs in its cache. */
double ts_scaled_text_size(double size);
