/* The colours and the font that charts are painted in. A plain value, so that a file can be painted without GTK. */
#pragma once

#include "pva/base/link.h"

typedef struct {
  double red, green, blue, alpha;
} TsColor;

typedef struct {
  gboolean is_dark;
  gboolean is_high_contrast;
  TsColor background;
  TsColor text;
  TsColor dim_text;
  TsColor grid;
  TsColor accent;
  char font_family[64];
  double em; /* the font's size in pixels; every margin and row height follows it */
} TsTheme;

TsTheme ts_theme_make(gboolean is_dark, gboolean is_high_contrast);
gboolean ts_themes_share_colors(const TsTheme *a, const TsTheme *b);
TsColor ts_theme_ink(const TsTheme *theme, PvaInk ink);
/* For text: an ink that can be read on the background. */
TsColor ts_theme_text_ink(const TsTheme *theme, PvaInk ink);
/* From 0 to 1, dark blue to yellow. Lightness rises all the way, so it reads the same to the colour-blind. */
TsColor ts_theme_heat(double fraction);
/* From -1 (less) through 0 (no change) to 1 (more). */
TsColor ts_theme_change(const TsTheme *theme, double fraction);

TsColor ts_color_mix(TsColor from, TsColor to, double fraction);
TsColor ts_color_fade(TsColor color, double alpha);
/* Black or white, whichever reads better on `fill`. */
TsColor ts_color_on(TsColor fill);
