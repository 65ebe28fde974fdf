#include "widgets/paint/memory/tile-map-painter.h"

#include <math.h>

#include "widgets/paint/memory/tile-map-key.h"
#include "widgets/paint/pixels.h"

#define MAX_MARKED_TILES 4096
/* The widths of a tile, in pixels, from which it is ruled off, and crossed out when over capacity. */
#define RULED_FROM 5
#define CROSSED_FROM 7

/* One IPU of one report. */
typedef struct {
  guint layer;
  guint32 device;
  guint32 first_tile;
  const TsChipLayout *chip;
  double x, y;
} Panel;

static const PvaTarget *target_of(const TsTileMapPainter *self, guint layer) {
  return pva_report_target(self->map->layers[layer].report);
}

static gboolean get_panel(const TsTileMapPainter *self, guint slot, guint layer, Panel *panel) {
  if (slot >= target_of(self, layer)->n_devices)
    return FALSE;
  guint n = slot * self->n_per_device + layer % self->n_per_device;
  guint row = n / self->n_across;
  guint32 device = self->map->layers[layer].devices[slot];
  *panel = (Panel){layer,
                   device,
                   device * target_of(self, layer)->tiles_per_device,
                   &self->chips[layer],
                   n % self->n_across * self->panel_width + self->margin / 2,
                   row * self->panel_height + self->margin * 1.5};
  return TRUE;
}

static gboolean find_panel(const TsTileMapPainter *self, guint layer, guint32 tile, Panel *panel) {
  const PvaTarget *target = target_of(self, layer);
  return tile < target->n_tiles && get_panel(self, self->slots[layer][tile / target->tiles_per_device], layer, panel);
}

static TsRect to_pixels(const TsFrame *frame, const Panel *panel, TsRect rect) {
  double scale = frame->area.width / (frame->view.x1 - frame->view.x0);
  return (TsRect){frame->area.x + (panel->x + rect.x - frame->view.x0) * scale,
                  frame->area.y + (panel->y + rect.y - frame->view.y0) * scale, rect.width * scale,
                  rect.height * scale};
}

static gboolean overlaps(TsRect a, TsRect b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static gboolean is_over(const PvaTileLayer *layer, guint32 tile) {
  return layer->memory && pva_memory_is_over(layer->memory, tile);
}

static gboolean has_overflow(const PvaTileMap *map) {
  for (guint layer = 0; layer < map->n_layers; layer++)
    if (map->layers[layer].memory && map->layers[layer].memory->n_tiles_over > 0)
      return TRUE;
  return FALSE;
}

/* The part of a tile's rectangle that a layer fills. */
static TsRect face_of(const TsTileMapPainter *self, TsRect rect, guint layer) {
  gboolean is_ruled = rect.width >= RULED_FROM;
  rect = ts_rect_snap(rect);
  rect.width -= is_ruled;
  rect.height -= is_ruled;
  if (!self->is_overlaid || rect.height < 2)
    return rect;
  double upper = floor(rect.height / 2);
  return layer ? (TsRect){rect.x, rect.y + upper, rect.width, rect.height - upper}
               : (TsRect){rect.x, rect.y, rect.width, upper};
}

typedef struct {
  const TsTileMapPainter *self;
  const TsFrame *frame;
  TsCanvas *canvas;
  TsShades shades;
} Pass;

typedef void (*TileFunc)(Pass *pass, const Panel *panel, guint32 tile, TsRect rect);

/* Finds the first panel from `*n` on that is in view. */
static gboolean next_visible_panel(const Pass *pass, guint *n, Panel *panel) {
  const TsTileMapPainter *self = pass->self;
  for (; *n < self->n_panels / self->n_per_device * self->map->n_layers; ++*n)
    if (get_panel(self, *n / self->map->n_layers, *n % self->map->n_layers, panel) &&
        overlaps(to_pixels(pass->frame, panel, (TsRect){0, 0, panel->chip->width, panel->chip->height}),
                 pass->frame->area))
      return TRUE;
  return FALSE;
}

static TsRect rect_at(const Pass *pass, const Panel *panel, guint column, guint row) {
  TsRect rect =
      to_pixels(pass->frame, panel, (TsRect){ts_chip_column_x(panel->chip, column), 0, 1, panel->chip->tile_height});
  rect.y += row * rect.height;
  return rect;
}

static void for_visible_tiles(Pass *pass, TileFunc func) {
  Panel panel;
  for (guint n = 0; next_visible_panel(pass, &n, &panel); n++) {
    const TsChipLayout *chip = panel.chip;
    for (guint column = 0; column < chip->n_columns; column++) {
      TsRect top = rect_at(pass, &panel, column, 0);
      for (guint row = 0; row < chip->n_rows; row++) {
        TsRect rect = {top.x, top.y + row * top.height, top.width, top.height};
        guint32 tile = chip->tiles[row * chip->n_columns + column];
        if (tile != PVA_NONE && overlaps(rect, pass->frame->area))
          func(pass, &panel, panel.first_tile + tile, rect);
      }
    }
  }
}

static TsColor color_of(const Pass *pass, const Panel *panel, guint32 tile) {
  const PvaTileLayer *layer = &pass->self->map->layers[panel->layer];
  return is_over(layer, tile) && pass->self->map->unit == PVA_UNIT_BYTES ? pass->shades.over
                                                                         : ts_shade(&pass->shades, layer->shades[tile]);
}

/* Each row is one line of pixels, stretched. */
static void paint_rows(Pass *pass, const Panel *panel) {
  const TsChipLayout *chip = panel->chip;
  TsRect area = ts_rect_snap(pass->frame->area);
  g_autofree TsRect *faces = g_new0(TsRect, chip->n_columns);
  for (guint column = 0; column < chip->n_columns; column++)
    faces[column] = face_of(pass->self, rect_at(pass, panel, column, 0), panel->layer);
  TsRect last = faces[chip->n_columns - 1];
  double left = MAX(faces[0].x, area.x);
  int width = MIN(last.x + last.width, area.x + area.width) - left;
  g_autofree guint32 *pixels = g_new(guint32, MAX(width, 1));
  for (guint row = 0; row < chip->n_rows && width > 0; row++) {
    TsRect line = face_of(pass->self, rect_at(pass, panel, 0, row), panel->layer);
    if (line.y >= area.y + area.height || line.y + line.height <= area.y)
      continue;
    memset(pixels, 0, width * sizeof *pixels);
    for (guint column = 0; column < chip->n_columns; column++) {
      guint32 tile = chip->tiles[row * chip->n_columns + column];
      int from = CLAMP(faces[column].x - left, 0, width);
      int to = CLAMP(faces[column].x + faces[column].width - left, 0, width);
      guint32 pixel =
          tile != PVA_NONE && from < to ? ts_color_pixel(color_of(pass, panel, panel->first_tile + tile)) : 0;
      for (int x = from; x < to; x++)
        pixels[x] = pixel;
    }
    ts_paint_pixel_row(pass->canvas, pixels, width, (TsRect){left, line.y, width, line.height});
  }
}

/* Where tiles share a pixel, those at the top of the scale go on last. */
static void fill_hot_tile(Pass *pass, const Panel *panel, guint32 tile, TsRect rect) {
  const PvaTileLayer *layer = &pass->self->map->layers[panel->layer];
  if (fabsf(layer->shades[tile]) > 0.9F || is_over(layer, tile))
    ts_canvas_fill(pass->canvas, face_of(pass->self, rect, panel->layer), color_of(pass, panel, tile));
}

static void cross_tile(Pass *pass, const Panel *panel, guint32 tile, TsRect rect) {
  if (pass->self->map->unit != PVA_UNIT_BYTES || !is_over(&pass->self->map->layers[panel->layer], tile))
    return;
  TsRect face = face_of(pass->self, rect, panel->layer);
  double side = MIN(MIN(face.width, face.height), pass->frame->theme->em * 0.8);
  gboolean has_label = face.width > pass->frame->theme->em * 2;
  ts_paint_cross(pass->canvas, has_label ? (TsRect){face.x + face.width - side, face.y, side, side} : face,
                 ts_color_on(pass->shades.over));
}

static void label_tile(Pass *pass, const Panel *panel, guint32 tile, TsRect rect) {
  const TsTileMapPainter *self = pass->self;
  double em = pass->frame->theme->em;
  TsRect face = face_of(self, rect, panel->layer);
  TsColor ink = ts_color_on(color_of(pass, panel, tile));
  guint32 physical = pva_target_physical_id(target_of(self, panel->layer), tile);
  gboolean has_value = face.width > em * 5.5 && face.height > em * 2.6;
  double x = face.x + face.width / 2;
  double y = face.y + face.height / 2;
  if (!self->is_overlaid || panel->layer == 0 || has_value)
    ts_canvas_text(pass->canvas,
                   pva_exact(PVA_UNIT_ID, self->shows_physical_ids && physical != PVA_NONE ? physical : tile).text, x,
                   y - has_value * em * 0.6, 0, TS_TEXT_CENTER, ink);
  if (has_value)
    ts_canvas_text(pass->canvas, pva_short(self->map->unit, self->map->layers[panel->layer].values[tile]).text, x,
                   y + em * 0.6, 0, TS_TEXT_CENTER, ink);
}

static void paint_tiles(Pass *pass, double tile_width) {
  Panel panel;
  for (guint n = 0; next_visible_panel(pass, &n, &panel); n++)
    paint_rows(pass, &panel);
  if (tile_width < 1)
    for_visible_tiles(pass, fill_hot_tile);
}

static void paint_titles(const TsTileMapPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  double em = frame->theme->em;
  for (guint n = 0; n < self->n_panels; n++) {
    Panel panel;
    guint slot = n / self->n_per_device;
    if (!get_panel(self, slot, n % self->n_per_device, &panel) &&
        !(self->is_overlaid && get_panel(self, slot, 1, &panel)))
      continue;
    TsRect room = to_pixels(frame, &panel, (TsRect){0, -self->margin * 2, panel.chip->width, self->margin * 2});
    if (room.height < em * 0.95 || !overlaps(room, frame->area))
      continue;
    g_autofree char *title =
        g_strconcat(ts_side_prefix(self->n_per_device == 2, panel.layer),
                    pva_word_numbered(self->map->layers[0].report, PVA_WORD_DEVICE_NUMBERED, panel.device).text, NULL);
    ts_canvas_text(canvas, title, MAX(room.x, frame->area.x), room.y + room.height - MIN(em * 0.8, room.height / 2),
                   room.width, TS_TEXT_BOLD, frame->theme->text);
  }
}

static void paint_selection(const TsTileMapPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  for (guint32 i = 0; i < MIN(pva_id_set_count(self->selection), MAX_MARKED_TILES); i++) {
    guint32 tile = pva_id_set_nth(self->selection, i);
    for (guint layer = 0; layer < self->map->n_layers; layer++) {
      Panel panel;
      if (!find_panel(self, layer, tile, &panel))
        continue;
      TsRect rect = ts_rect_snap(to_pixels(frame, &panel, ts_chip_tile_rect(panel.chip, tile - panel.first_tile)));
      if (overlaps(rect, frame->area))
        ts_canvas_mark_selected(canvas, (TsRect){rect.x - 2, rect.y - 2, rect.width + 3, rect.height + 3});
    }
  }
}

static double tile_width_in(const TsFrame *frame) {
  return frame->area.width / (frame->view.x1 - frame->view.x0);
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const TsTileMapPainter *self = (TsTileMapPainter *)painter;
  Pass pass = {self, frame, canvas};
  ts_shades_init(&pass.shades, frame->theme, self->map->is_difference);
  ts_paint_tile_map_key(canvas, frame, self->map, &pass.shades, self->is_overlaid);
  ts_canvas_push_clip(canvas, frame->area);
  paint_tiles(&pass, tile_width_in(frame));
  if (tile_width_in(frame) >= CROSSED_FROM && has_overflow(self->map))
    for_visible_tiles(&pass, cross_tile);
  if (tile_width_in(frame) >= frame->theme->em * 3.6)
    for_visible_tiles(&pass, label_tile);
  paint_titles(self, canvas, frame);
  paint_selection(self, canvas, frame);
  cairo_restore(canvas->cr);
}

static void paint_minimap(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  Pass pass = {(TsTileMapPainter *)painter, frame, canvas};
  ts_shades_init(&pass.shades, frame->theme, pass.self->map->is_difference);
  paint_tiles(&pass, tile_width_in(frame));
}

static void describe_tile(const TsTileMapPainter *self, const Panel *panel, guint32 tile, TsHit *hit) {
  const PvaTileMap *map = self->map;
  guint32 physical = pva_target_physical_id(target_of(self, panel->layer), tile);
  ts_hit_add(hit, pva_word_numbered(map->layers[0].report, PVA_WORD_TILE_NUMBERED, tile).text, NULL);
  ts_hit_add(hit, pva_word(map->layers[0].report, PVA_WORD_DEVICE), pva_exact(PVA_UNIT_ID, panel->device).text);
  if (physical != PVA_NONE)
    ts_hit_add(hit, _("Physical id"), pva_exact(PVA_UNIT_ID, physical).text);
  for (guint l = 0; l < map->n_layers; l++) {
    const PvaTileLayer *layer = &map->layers[l];
    if (tile >= target_of(self, l)->n_tiles)
      continue;
    const char *letter = ts_side_prefix(map->n_layers == 2, l);
    g_autofree char *label = g_strconcat(letter, map->is_difference ? _("B less A") : map->title, NULL);
    g_autofree char *over = g_strconcat(letter, _("Over capacity"), NULL);
    ts_hit_add(hit, label, (map->is_difference ? pva_signed : pva_full)(map->unit, layer->values[tile]).text);
    if (is_over(layer, tile))
      ts_hit_add(hit, over, NULL);
  }
}

static gboolean hit_tile(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  const TsTileMapPainter *self = (TsTileMapPainter *)painter;
  double data_x = ts_frame_data_x(frame, x);
  double data_y = ts_frame_data_y(frame, y);
  if (!ts_rect_contains(frame->area, x, y) ||
      !ts_rect_contains((TsRect){0, 0, painter->extent.x1, painter->extent.y1}, data_x, data_y))
    return FALSE;
  guint n = (guint)(data_y / self->panel_height) * self->n_across + (guint)(data_x / self->panel_width);
  Panel panel;
  if (!get_panel(self, n / self->n_per_device, n % self->n_per_device, &panel) &&
      !(self->is_overlaid && get_panel(self, n, 1, &panel)))
    return FALSE;
  guint32 tile = ts_chip_tile_at(panel.chip, data_x - panel.x, data_y - panel.y);
  if (tile == PVA_NONE)
    return FALSE;
  hit->index = panel.first_tile + tile;
  hit->link = (PvaLink){PVA_LINK_TILE, panel.layer, hit->index, PVA_NONE};
  hit->rect = ts_rect_snap(to_pixels(frame, &panel, ts_chip_tile_rect(panel.chip, tile)));
  describe_tile(self, &panel, hit->index, hit);
  return TRUE;
}

static void clear(TsPainter *painter) {
  TsTileMapPainter *self = (TsTileMapPainter *)painter;
  for (guint layer = 0; layer < self->map->n_layers; layer++) {
    ts_chip_layout_clear(&self->chips[layer]);
    g_free(self->slots[layer]);
  }
  pva_tile_map_free(self->map);
  pva_id_set_unref(self->selection);
}

/* Chooses the number of panels in a row that makes them largest. A stays beside B, unless they are the only two. */
static void arrange(TsTileMapPainter *self, double aspect) {
  guint group = self->n_per_device == 2 && self->n_panels > 2 ? 2 : 1;
  double best = 0;
  for (guint across = group; across <= self->n_panels; across += group) {
    guint down = (self->n_panels + across - 1) / across;
    double scale = MIN(aspect / (across * self->panel_width), 1 / (down * self->panel_height));
    if (across == group || scale > best) {
      best = scale;
      self->n_across = across;
      self->base.extent = (TsView){0, across * self->panel_width, 0, down * self->panel_height};
    }
  }
}

TsTileMapPainter *ts_tile_map_painter_new(PvaTileMap *map, gboolean overlaid, double aspect) {
  static const TsPainterClass klass = {paint, paint_minimap, hit_tile, clear};
  g_autofree char *title = g_strdup_printf(_("Tile map: %s"), map->title);
  TsTileMapPainter *self = ts_painter_new(&klass, sizeof *self, title);
  self->map = map;
  guint32 n_devices = 1;
  for (guint layer = 0; layer < map->n_layers; layer++) {
    const PvaTarget *target = target_of(self, layer);
    self->chips[layer] = ts_chip_layout_make(target);
    self->slots[layer] = g_new(guint32, target->n_devices + 1);
    for (guint32 slot = 0; slot < target->n_devices; slot++)
      self->slots[layer][map->layers[layer].devices[slot]] = slot;
    self->panel_width = MAX(self->panel_width, self->chips[layer].width);
    self->panel_height = MAX(self->panel_height, self->chips[layer].height);
    n_devices = MAX(n_devices, target->n_devices);
  }
  self->is_overlaid = overlaid && map->n_layers == 2 && self->chips[0].is_physical == self->chips[1].is_physical &&
                      target_of(self, 0)->tiles_per_device == target_of(self, 1)->tiles_per_device;
  self->n_per_device = self->is_overlaid ? 1 : map->n_layers;
  self->n_panels = n_devices * self->n_per_device;
  self->margin = self->panel_height * (self->n_panels > 8 ? 0.11 : 0.07);
  self->panel_width += self->margin;
  self->panel_height += self->margin * 2;
  arrange(self, aspect);
  self->base.min_x_span = MIN(12, self->panel_width);
  self->base.y_mode = TS_Y_UNIFORM;
  self->base.margins = (TsMargins){0.5, TS_TILE_MAP_KEY_HEIGHT, 0.5, 0.3};
  return self;
}

void ts_tile_map_painter_select(TsTileMapPainter *painter, const PvaIdSet *tiles) {
  g_autoptr(PvaIdSet) before = painter->selection;
  painter->selection = pva_id_set_ref(tiles);
}

static gboolean find_in_any(const TsTileMapPainter *self, guint32 tile, Panel *panel) {
  return find_panel(self, 0, tile, panel) || (self->map->n_layers == 2 && find_panel(self, 1, tile, panel));
}

gboolean ts_tile_map_painter_locate(const TsTileMapPainter *painter, guint32 tile, TsRect *rect) {
  Panel panel;
  if (!find_in_any(painter, tile, &panel))
    return FALSE;
  *rect = ts_chip_tile_rect(panel.chip, tile - panel.first_tile);
  rect->x += panel.x;
  rect->y += panel.y;
  return TRUE;
}

guint32 ts_tile_map_painter_step(const TsTileMapPainter *painter, guint32 tile, int dx, int dy) {
  Panel panel;
  if (!find_in_any(painter, tile, &panel))
    return 0;
  guint32 own = tile - panel.first_tile;
  guint32 next = ts_chip_neighbour(panel.chip, own, dx, dy);
  if (next != own)
    return panel.first_tile + next;
  /* Over the edge, to the facing tile of the next IPU. */
  guint slot =
      painter->slots[panel.layer][panel.device] + dx + dy * (int)MAX(painter->n_across / painter->n_per_device, 1);
  if (!get_panel(painter, slot, panel.layer, &panel))
    return tile;
  return panel.first_tile +
         ts_chip_neighbour(panel.chip, own, -dx * (int)panel.chip->n_columns, -dy * (int)panel.chip->n_rows);
}
