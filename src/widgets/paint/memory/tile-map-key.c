#include "widgets/paint/memory/tile-map-key.h"

#include <math.h>

#define N_BANDS 48

/* Blue-green for less and red for more, which differ in more than the red and green that some eyes confuse. */
static TsColor change_color(const TsTheme *theme, double shade) {
  TsColor color = ts_theme_change(theme, shade);
  return shade < 0 ? ts_color_mix(color, ts_theme_ink(theme, PVA_INK_EXCHANGE), 0.12 - 0.2 * shade) : color;
}

void ts_shades_init(TsShades *shades, const TsTheme *theme, gboolean is_difference) {
  for (int n = -TS_N_SHADES; n <= TS_N_SHADES; n++) {
    double shade = (double)n / TS_N_SHADES;
    shades->by_shade[n + TS_N_SHADES] = is_difference ? change_color(theme, shade) : ts_theme_heat(shade);
  }
  shades->missing = ts_color_mix(theme->background, theme->grid, 0.4);
  shades->over = (TsColor){0.9, 0.05, 0.2, 1};
}

TsColor ts_shade(const TsShades *shades, float shade) {
  if (isnan(shade))
    return shades->missing;
  int step = ceilf(fabsf(shade) * TS_N_SHADES);
  return shades->by_shade[TS_N_SHADES + (shade < 0 ? -step : step)];
}

void ts_paint_cross(TsCanvas *canvas, TsRect rect, TsColor color) {
  cairo_move_to(canvas->cr, rect.x + 1, rect.y + 1);
  cairo_rel_line_to(canvas->cr, rect.width - 2, rect.height - 2);
  cairo_move_to(canvas->cr, rect.x + rect.width - 1, rect.y + 1);
  cairo_rel_line_to(canvas->cr, 2 - rect.width, rect.height - 2);
  ts_canvas_color(canvas, color);
  cairo_set_line_width(canvas->cr, 1.2);
  cairo_stroke(canvas->cr);
}

static void paint_ramp(TsCanvas *canvas, TsRect ramp, const PvaTileMap *map, const TsShades *shades) {
  for (int n = 0; n < N_BANDS; n++) {
    double left = round(ramp.width * n / N_BANDS);
    double along = (n + 0.5) / N_BANDS;
    ts_canvas_fill(canvas, (TsRect){ramp.x + left, ramp.y, round(ramp.width * (n + 1) / N_BANDS) - left, ramp.height},
                   ts_shade(shades, map->is_difference ? along * 2 - 1 : along));
  }
  const gint64 figures[] = {map->low, map->middle, map->high};
  const guint alignments[] = {TS_TEXT_START, TS_TEXT_CENTER, TS_TEXT_END};
  for (guint n = 0; n < G_N_ELEMENTS(figures); n++) {
    g_autofree char *label =
        g_strconcat(map->is_difference && figures[n] > 0 ? "+" : "", pva_short(map->unit, figures[n]).text, NULL);
    ts_canvas_text(canvas, label, ramp.x + ramp.width * n / 2, ramp.y + ramp.height + canvas->theme->em * 0.8, 0,
                   alignments[n], canvas->theme->dim_text);
  }
}

static char *describe_overflow(const PvaTileMap *map) {
  guint32 counts[2] = {0, 0};
  for (guint l = 0; l < map->n_layers && map->unit == PVA_UNIT_BYTES; l++)
    counts[l] = map->layers[l].memory ? map->layers[l].memory->n_tiles_over : 0;
  if (counts[0] + counts[1] == 0)
    return NULL;
  if (map->n_layers == 2)
    return g_strdup_printf(_("Over capacity: %u in A, %u in B"), counts[0], counts[1]);
  return g_strdup_printf(ngettext("%s tile over capacity", "%s tiles over capacity", counts[0]),
                         pva_exact(PVA_UNIT_COUNT, counts[0]).text);
}

void ts_paint_tile_map_key(TsCanvas *canvas, const TsFrame *frame, const PvaTileMap *map, const TsShades *shades,
                           gboolean is_overlaid) {
  const TsTheme *theme = frame->theme;
  double em = theme->em;
  /* The zoom controls float in the corner. */
  double right = frame->area.x + frame->area.width - em * 14;
  TsRect ramp = {round(frame->area.x + em * 0.5), round(em * 0.7), round(em * 18), round(em * 0.9)};
  paint_ramp(canvas, ramp, map, shades);
  double x = ramp.x + ramp.width + em * 1.5;
  double y = ramp.y + ramp.height / 2;
  const char *remark = map->note                             ? map->note
                       : map->is_difference && map->low == 0 ? _("Nothing changed")
                       : map->is_difference                  ? _("B less A")
                       : is_overlaid                         ? _("A is the upper half of each tile, B the lower")
                       : map->scale == PVA_SCALE_RANKED      ? _("By rank: half of the tiles are below the middle")
                       : map->scale == PVA_SCALE_ABSOLUTE    ? _("From nothing up")
                                                             : _("From the least to the most");
  if (map->note || map->is_difference || is_overlaid || x + ts_canvas_text_width(canvas, remark, 0) <= right)
    ts_canvas_text(canvas, remark, x, ramp.y + ramp.height + em * 0.8, MAX(right - x, 1), 0, theme->dim_text);
  x += ts_canvas_text(canvas, map->title, x, y, MAX(right - x, 1), TS_TEXT_BOLD, theme->text) + em * 1.5;
  g_autofree char *overflow = describe_overflow(map);
  if (!overflow || x + em * 4 > right)
    return;
  TsRect swatch = {round(x), ramp.y, ramp.height, ramp.height};
  ts_canvas_fill(canvas, swatch, shades->over);
  ts_paint_cross(canvas, swatch, ts_color_on(shades->over));
  ts_canvas_text(canvas, overflow, x + em * 1.4, y, right - x - em * 1.4, 0, ts_theme_ink(theme, PVA_INK_WORSE));
}
