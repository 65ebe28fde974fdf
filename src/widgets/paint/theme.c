#include "widgets/paint/theme.h"

#include <math.h>

/* Light, then dark. */
static const guint32 inks[PVA_INK_SERIES][2] = {
    [PVA_INK_NONE] = {0xc8c8cc, 0x55555a},          [PVA_INK_COMPUTE] = {0xf2606c, 0xe5535f},
    [PVA_INK_EXCHANGE] = {0x62a8ea, 0x4f9be0},      [PVA_INK_GLOBAL_EXCHANGE] = {0x2f5fc4, 0x7d86f0},
    [PVA_INK_STREAM_HOST] = {0xff8a1f, 0xf5851f},   [PVA_INK_STREAM_REMOTE] = {0xa565d6, 0xb37be0},
    [PVA_INK_STREAM_MIXED] = {0xa8642a, 0xb9773d},  [PVA_INK_STREAM_BEGIN] = {0xffcf9e, 0x7d5430},
    [PVA_INK_STREAM_END] = {0x6e3a0e, 0xffd3ab},    [PVA_INK_SYNC] = {0xf7e07a, 0xcdb64e},
    [PVA_INK_SYNC_EXTERNAL] = {0xd9b52b, 0x9f8518}, [PVA_INK_SYNC_ANS] = {0xe8e4c9, 0x55513a},
    [PVA_INK_GROUP] = {0xc5cbd8, 0x566074},         [PVA_INK_CONTROL] = {0x3fb5a3, 0x35a897},
    [PVA_INK_RUN] = {0x45454d, 0x77777f},           [PVA_INK_GAPS] = {0xc4c4ca, 0x5c5c63},
    [PVA_INK_BETTER] = {0x1b8553, 0x6fd99a},        [PVA_INK_WORSE] = {0xd01c28, 0xff6b62},
    [PVA_INK_WARNING] = {0xa36a00, 0xf5c84c},
};

static const guint32 series[] = {0x3584e4, 0xf08c1a, 0x2fa87a, 0xb060d0, 0xd8b400, 0x3cc0d8, 0xe86aa6,
                                 0x8a6240, 0x7f8ff0, 0x93b82e, 0x1b6a7a, 0xf0a890, 0x6a3fa8, 0x8a9aa8};

static TsColor rgb(guint32 code) {
  return (TsColor){(code >> 16) / 255.0, (code >> 8 & 0xff) / 255.0, (code & 0xff) / 255.0, 1};
}

TsTheme ts_theme_make(gboolean is_dark, gboolean is_high_contrast) {
  TsColor background = rgb(is_dark ? 0x1e1e1e : 0xffffff);
  TsColor text = rgb(is_dark ? 0xffffff : is_high_contrast ? 0x000000 : 0x2e2e32);
  return (TsTheme){
      .is_dark = is_dark,
      .is_high_contrast = is_high_contrast,
      .background = background,
      .text = text,
      .dim_text = ts_color_mix(background, text, is_high_contrast ? 0.95 : 0.68),
      .grid = ts_color_mix(background, text, is_high_contrast ? 0.4 : 0.11),
      .accent = rgb(is_dark ? 0x78aeed : 0x1c71d8),
      .font_family = "Sans",
      .em = 12,
  };
}

gboolean ts_themes_share_colors(const TsTheme *a, const TsTheme *b) {
  return a->is_dark == b->is_dark && a->is_high_contrast == b->is_high_contrast;
}

TsColor ts_theme_ink(const TsTheme *theme, PvaInk ink) {
  if (ink < PVA_INK_SERIES)
    return rgb(inks[ink][theme->is_dark != 0]);
  guint n = ink - PVA_INK_SERIES;
  TsColor color = rgb(series[n % G_N_ELEMENTS(series)]);
  return n / G_N_ELEMENTS(series) % 2 ? ts_color_mix(color, rgb(0xffffff), 0.5) : color;
}

TsColor ts_theme_text_ink(const TsTheme *theme, PvaInk ink) {
  gboolean is_readable = ink == PVA_INK_BETTER || ink == PVA_INK_WORSE || ink == PVA_INK_WARNING;
  return is_readable ? ts_theme_ink(theme, ink) : ts_color_mix(ts_theme_ink(theme, ink), theme->text, 0.4);
}

TsColor ts_theme_heat(double fraction) {
  static const guint32 stops[] = {0x2a2a72, 0x2c5f94, 0x24908f, 0x52bd74, 0xb4dc3c, 0xfbe83a};
  double position = (isnan(fraction) ? 0 : CLAMP(fraction, 0, 1)) * (G_N_ELEMENTS(stops) - 1);
  guint low = MIN((guint)position, G_N_ELEMENTS(stops) - 2);
  return ts_color_mix(rgb(stops[low]), rgb(stops[low + 1]), position - low);
}

TsColor ts_theme_change(const TsTheme *theme, double fraction) {
  if (fraction == 0 || isnan(fraction))
    return theme->grid;
  TsColor end = ts_theme_ink(theme, fraction < 0 ? PVA_INK_BETTER : PVA_INK_WORSE);
  return ts_color_mix(theme->grid, end, 0.2 + 0.8 * MIN(fabs(fraction), 1));
}

TsColor ts_color_mix(TsColor from, TsColor to, double fraction) {
  return (TsColor){from.red + (to.red - from.red) * fraction, from.green + (to.green - from.green) * fraction,
                   from.blue + (to.blue - from.blue) * fraction, from.alpha + (to.alpha - from.alpha) * fraction};
}

TsColor ts_color_fade(TsColor color, double alpha) {
  color.alpha *= alpha;
  return color;
}

TsColor ts_color_on(TsColor fill) {
  double luminance = 0.2126 * fill.red * fill.red + 0.7152 * fill.green * fill.green + 0.0722 * fill.blue * fill.blue;
  return rgb(luminance > 0.2 ? 0x141418 : 0xffffff);
}
