/* Text that zooms. Each is shaped once and then drawn at any size, since shaping costs far more than drawing. */
#pragma once

#include "widgets/paint/canvas.h"

typedef struct TsLettering TsLettering;

typedef struct {
  PangoLayout *layout;
  double width; /* in ems */
} TsWord;

TsLettering *ts_lettering_new(void);
void ts_lettering_free(TsLettering *lettering);
/* Call before each painting. Words from earlier ones are not valid any more. */
void ts_lettering_begin(TsLettering *lettering, const TsTheme *theme);
/* Shortened in the middle to `max_ems`. */
const TsWord *ts_lettering_shape(TsLettering *lettering, const char *text, gboolean is_bold, int max_ems);
/* Starts at `x` and is centred on `y`. `size` is the em in pixels. */
void ts_word_draw(const TsWord *word, TsCanvas *canvas, double x, double y, double size, TsColor color);
/* The largest size up to `size` that is one of a few, so that cairo finds the glyphs in its cache. */
double ts_word_size(double size);
