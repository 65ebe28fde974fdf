#include "widgets/paint/memory/address-painter.h"

#include <math.h>

#include "pva/analysis/memory/usage.h"
#include "widgets/paint/axes.h"

#define MAX_LABELS 120
#define MAX_OUTLINES 600
/* How far from a thin block the pointer may be, in pixels. */
#define REACH 3

typedef struct {
  TsRect rect;
  guint variable;
} Block;

static guint count_variables(const TsAddressPainter *self) {
  return self->space->variables->variables->len;
}

static gboolean is_hidden(const TsAddressPainter *self, guint n) {
  return self->entries[n] != PVA_NONE && ts_painter_legend(&self->base, self->entries[n])->is_hidden;
}

static guint first_ending_after(const PvaLiveRange *ranges, guint first, guint end, double step) {
  while (first < end) {
    guint middle = first + (end - first) / 2;
    if (ranges[middle].steps.end <= step)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

static void add_block(GArray *blocks, const TsFrame *frame, guint n, TsRect across, double first, double end) {
  double top = ts_frame_y(frame, MAX(first, frame->view.y0));
  double bottom = ts_frame_y(frame, MIN(end, frame->view.y1));
  g_array_append_vals(blocks, &(Block){ts_rect_snap((TsRect){across.x, top, across.width, bottom - top}), n}, 1);
}

static TsRect span_of(const TsFrame *frame, double from, double to) {
  double left = ts_frame_x(frame, MAX(from, frame->view.x0));
  return (TsRect){left, frame->area.y, ts_frame_x(frame, MIN(to, frame->view.x1)) - left, frame->area.height};
}

/* What is in view between two offsets. Of a variable's ranges, at most one is listed for each row of pixels. */
static GArray *list_blocks(const TsAddressPainter *self, const TsFrame *frame, double from, double to) {
  const PvaLiveness *liveness = self->space->liveness;
  double steps_per_pixel = (frame->view.y1 - frame->view.y0) / frame->area.height;
  GArray *blocks = g_array_new(FALSE, FALSE, sizeof(Block));
  for (guint n = 0; n < count_variables(self); n++) {
    const PvaVariable *variable = pva_variables_nth(self->space->variables, n);
    if (variable->offset >= to)
      break;
    if (variable->offset + variable->bytes <= from || is_hidden(self, n))
      continue;
    TsRect across = span_of(frame, variable->offset, variable->offset + variable->bytes);
    if (!liveness || variable->live_class >= liveness->n_classes ||
        pva_liveness_is_always_live(liveness, variable->live_class)) {
      add_block(blocks, frame, n, across, frame->view.y0, frame->view.y1);
      continue;
    }
    guint n_ranges;
    const PvaLiveRange *ranges = pva_liveness_ranges(liveness, variable->live_class, &n_ranges);
    for (guint r = first_ending_after(ranges, 0, n_ranges, frame->view.y0);
         r < n_ranges && ranges[r].steps.first < frame->view.y1;
         r = first_ending_after(ranges, r + 1, n_ranges, ranges[r].steps.first + steps_per_pixel))
      add_block(blocks, frame, n, across, ranges[r].steps.first, ranges[r].steps.end);
  }
  return blocks;
}

static TsColor color_of(const TsAddressPainter *self, const TsTheme *theme, guint n) {
  PvaInk ink = self->entries[n] == PVA_NONE ? PVA_INK_NTH(n) : ts_painter_legend(&self->base, self->entries[n])->ink;
  TsColor color = ts_theme_ink(theme, ink);
  gboolean is_faded = self->space->subject != PVA_NONE && self->space->liveness && !self->space->relations[n];
  return is_faded ? ts_color_mix(theme->background, color, 0.28) : color;
}

static gboolean gap_is_in_view(const PvaGap *gap, const TsFrame *frame) {
  return gap->to > frame->view.x0 && gap->from < frame->view.x1;
}

static void fill_blocks(const TsAddressPainter *self, TsCanvas *canvas, const TsFrame *frame, const GArray *blocks) {
  const TsTheme *theme = frame->theme;
  const GArray *gaps = self->space->gaps;
  TsLegendEntry *gaps_entry = gaps->len ? ts_painter_legend(&self->base, self->base.legend->len - 1) : NULL;
  ts_canvas_push_clip(canvas, frame->area);
  for (guint i = 0; gaps_entry && !gaps_entry->is_hidden && i < gaps->len; i++) {
    const PvaGap *gap = &g_array_index(gaps, PvaGap, i);
    if (gap_is_in_view(gap, frame))
      ts_canvas_fill(canvas, ts_rect_snap(span_of(frame, gap->from, gap->to)),
                     ts_color_mix(theme->background, ts_theme_ink(theme, PVA_INK_GAPS), 0.6));
  }
  for (guint i = 0; i < blocks->len; i++) {
    Block block = g_array_index(blocks, Block, i);
    TsColor color = color_of(self, theme, block.variable);
    TsRect face = block.rect;
    face.width -= face.width > 3;
    face.height -= face.height > 3;
    ts_canvas_fill(canvas, face, color);
  }
  cairo_restore(canvas->cr);
}

/* Down a block that is too narrow to write across. */
static void paint_label(const TsAddressPainter *self, TsCanvas *canvas, const Block *block, gboolean is_upright) {
  TsRect rect = block->rect;
  double em = canvas->theme->em;
  const char *title = pva_variable_title(pva_variables_nth(self->space->variables, block->variable));
  TsColor color = ts_color_on(color_of(self, canvas->theme, block->variable));
  if (!is_upright) {
    ts_canvas_text(canvas, title, rect.x + 4, rect.y + MIN(rect.height / 2, em), rect.width - 8, 0, color);
    return;
  }
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, round(rect.x + rect.width / 2), rect.y);
  cairo_rotate(canvas->cr, G_PI_2);
  ts_canvas_text(canvas, title, 4, 0, rect.height - 8, 0, color);
  cairo_restore(canvas->cr);
}

static void paint_details(const TsAddressPainter *self, TsCanvas *canvas, const TsFrame *frame, const GArray *blocks) {
  const TsTheme *theme = frame->theme;
  guint n_labels = 0;
  guint n_outlines = 0;
  for (guint i = 0; i < blocks->len; i++) {
    const Block *block = &g_array_index(blocks, Block, i);
    TsRect rect = block->rect;
    if (MAX(rect.width, rect.height) > theme->em * 5 && MIN(rect.width, rect.height) > theme->em * 1.3 &&
        n_labels++ < MAX_LABELS)
      paint_label(self, canvas, block, rect.height > rect.width && rect.width < theme->em * 12);
    if (self->space->relations[block->variable] & (PVA_RELATION_BANK | PVA_RELATION_REGION) &&
        n_outlines++ < MAX_OUTLINES)
      ts_canvas_outline(canvas, ts_rect_grow(rect, 1), ts_theme_ink(theme, PVA_INK_WORSE), 1.5);
  }
  for (guint i = 0; i < blocks->len; i++) {
    TsRect rect = g_array_index(blocks, Block, i).rect;
    if (g_array_index(blocks, Block, i).variable == self->space->subject)
      ts_canvas_mark_selected(canvas, ts_rect_grow(rect, 2));
  }
}

/* A stretch of addresses named in a row above the area. */
static void paint_band(TsCanvas *canvas, const TsFrame *frame, guint row, double from, double to, const char *name,
                       TsColor color) {
  double em = frame->theme->em;
  if (to <= frame->view.x0 || from >= frame->view.x1)
    return;
  TsRect rect = span_of(frame, from, to);
  rect = ts_rect_snap((TsRect){rect.x, frame->area.y - em * 1.4 * (row + 1), rect.width - 1, em * 1.4 - 1});
  ts_canvas_fill(canvas, rect, color);
  if (rect.width > strlen(name) * em * 0.62)
    ts_canvas_text(canvas, name, rect.x + rect.width / 2, rect.y + rect.height / 2, 0, TS_TEXT_CENTER,
                   frame->theme->text);
}

static gboolean has_banks(const PvaTarget *target) {
  return target->bank_offsets && target->bank_offsets->len;
}

static void paint_banks(const TsAddressPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  const PvaTarget *target = pva_report_target(self->space->report);
  const TsTheme *theme = frame->theme;
  double end =
      pva_target_bytes_per_tile(target) == PVA_MISSING ? self->base.extent.x1 : pva_target_bytes_per_tile(target);
  for (guint bank = 0; has_banks(target) && bank < target->bank_offsets->len; bank++) {
    double from = g_array_index(target->bank_offsets, gint64, bank);
    double to = bank + 1 < target->bank_offsets->len ? g_array_index(target->bank_offsets, gint64, bank + 1) : end;
    g_autofree char *name = g_strdup_printf(_("Bank %u"), bank);
    gboolean is_wide = span_of(frame, from, to).width > theme->em * 5;
    paint_band(canvas, frame, 0, from, to, is_wide ? name : pva_exact(PVA_UNIT_ID, bank).text, theme->grid);
    if (from > frame->view.x0 && from < frame->view.x1)
      ts_canvas_fill(canvas, (TsRect){round(ts_frame_x(frame, from)) - 1, frame->area.y, 1, frame->area.height},
                     ts_color_fade(theme->text, 0.22));
  }
  guint row = has_banks(target);
  if (target->interleaved_offset != PVA_MISSING) {
    paint_band(canvas, frame, row, 0, target->interleaved_offset, _("Non-interleaved"),
               ts_color_fade(ts_theme_ink(theme, PVA_INK_NTH(0)), 0.3));
    paint_band(canvas, frame, row, target->interleaved_offset, end, _("Interleaved"),
               ts_color_fade(ts_theme_ink(theme, PVA_INK_NTH(2)), 0.3));
  }
  if (end >= self->base.extent.x1)
    return;
  TsColor red = ts_theme_ink(theme, PVA_INK_WORSE);
  paint_band(canvas, frame, row, end, self->base.extent.x1, _("Overflowed"), ts_color_fade(red, 0.4));
  if (end > frame->view.x0 && end < frame->view.x1)
    ts_canvas_fill(canvas, (TsRect){round(ts_frame_x(frame, end)) - 1, frame->area.y, 2, frame->area.height}, red);
}

static void paint_axes(const TsAddressPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  double bottom = area.y + area.height;
  double step = ts_axis_step(PVA_UNIT_ADDRESS, frame->view.x1 - frame->view.x0, area.width / (theme->em * 8));
  ts_canvas_fill(canvas, (TsRect){area.x, bottom, area.width, 1}, theme->dim_text);
  for (gint64 n = ceil(frame->view.x0 / step); n * step <= frame->view.x1; n++) {
    double x = round(ts_frame_x(frame, n * step));
    ts_canvas_fill(canvas, (TsRect){x, bottom, 1, 4}, theme->dim_text);
    if (x + theme->em * 3 < frame->width)
      ts_canvas_text(canvas, pva_exact(PVA_UNIT_ADDRESS, pva_address_of(self->space->report, n * step)).text, x,
                     bottom + theme->em, 0, TS_TEXT_CENTER, theme->dim_text);
  }
  g_autofree char *name = g_strconcat(
      ts_side_prefix(self->side != PVA_NONE, self->side),
      pva_word_numbered(self->space->report, PVA_WORD_TILE_NUMBERED, self->space->variables->tile).text, NULL);
  ts_canvas_text(canvas, name, theme->em * 0.3, theme->em * 0.9, area.x - theme->em * 0.4, TS_TEXT_BOLD, theme->text);
  step = ts_axis_step(PVA_UNIT_COUNT, frame->view.y1 - frame->view.y0, area.height / (theme->em * 2.4));
  for (gint64 n = ceil((frame->view.y0 - 0.5) / step); self->space->liveness && n * step + 0.5 <= frame->view.y1; n++) {
    g_autofree char *label = g_strdup_printf(_("Step %u"), (guint)(n * step));
    double y = CLAMP(ts_frame_y(frame, n * step + 0.5), area.y + theme->em * 0.5, bottom - theme->em * 0.5);
    ts_canvas_text(canvas, label, area.x - theme->em * 0.5, y, 0, TS_TEXT_END, theme->dim_text);
  }
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const TsAddressPainter *self = (TsAddressPainter *)painter;
  if (count_variables(self) == 0) {
    ts_canvas_message(canvas, frame->area, _("Nothing is allocated here."));
    return;
  }
  g_autoptr(GArray) blocks = list_blocks(self, frame, frame->view.x0, frame->view.x1);
  fill_blocks(self, canvas, frame, blocks);
  paint_banks(self, canvas, frame);
  ts_canvas_push_clip(canvas, frame->area);
  paint_details(self, canvas, frame, blocks);
  cairo_restore(canvas->cr);
  paint_axes(self, canvas, frame);
}

static void paint_minimap(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  g_autoptr(GArray) blocks = list_blocks((TsAddressPainter *)painter, frame, frame->view.x0, frame->view.x1);
  fill_blocks((TsAddressPainter *)painter, canvas, frame, blocks);
}

static PvaLink link_to(const TsAddressPainter *self, guint n) {
  return (PvaLink){PVA_LINK_VARIABLE, self->side == 1, pva_variables_nth(self->space->variables, n)->id,
                   self->space->variables->tile};
}

static void describe_variable(const TsAddressPainter *self, guint n, TsHit *hit) {
  const PvaAddressSpace *space = self->space;
  const PvaVariable *variable = pva_variables_nth(space->variables, n);
  PvaText buffer;
  const char *lifetime = pva_lifetime_text(space->liveness, variable->live_class, &buffer);
  ts_hit_add(hit, pva_variable_title(variable), NULL);
  ts_hit_add(hit, _("Size"), pva_full(PVA_UNIT_BYTES, variable->bytes).text);
  ts_hit_add(hit, _("Starts at"), pva_exact(PVA_UNIT_ADDRESS, pva_address_of(space->report, variable->offset)).text);
  if (self->entries[n] != PVA_NONE)
    ts_hit_add(hit, _("Category"), ts_painter_legend(&self->base, self->entries[n])->name);
  if (lifetime)
    ts_hit_add(hit, _("Live at steps"), lifetime);
  if (space->relations[n] & PVA_RELATION_REGION)
    ts_hit_add(hit, _("May not share a region with the selection"), NULL);
  if (space->relations[n] & PVA_RELATION_BANK)
    ts_hit_add(hit, _("May not share a bank with the selection"), NULL);
}

static gboolean hit_gap(const TsAddressPainter *self, const TsFrame *frame, double offset, TsHit *hit) {
  for (guint i = 0; i < self->space->gaps->len; i++) {
    const PvaGap *gap = &g_array_index(self->space->gaps, PvaGap, i);
    if (offset < gap->from || offset >= gap->to)
      continue;
    hit->rect = ts_rect_snap(span_of(frame, gap->from, gap->to));
    ts_hit_add(hit, _("Gap"), NULL);
    ts_hit_add(hit, _("Size"), pva_full(PVA_UNIT_BYTES, gap->to - gap->from).text);
    ts_hit_add(hit, _("Starts at"), pva_exact(PVA_UNIT_ADDRESS, pva_address_of(self->space->report, gap->from)).text);
    return TRUE;
  }
  return FALSE;
}

static gboolean hit_block(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  const TsAddressPainter *self = (TsAddressPainter *)painter;
  if (!ts_rect_contains(frame->area, x, y))
    return FALSE;
  g_autoptr(GArray) blocks =
      list_blocks(self, frame, ts_frame_data_x(frame, x - REACH), ts_frame_data_x(frame, x + REACH));
  const Block *nearest = NULL;
  double least = REACH;
  for (guint i = 0; i < blocks->len; i++) {
    TsRect rect = g_array_index(blocks, Block, i).rect;
    double distance = MAX(MAX(MAX(rect.x - x, x - rect.x - rect.width), MAX(rect.y - y, y - rect.y - rect.height)), 0);
    if (distance <= least) {
      least = distance;
      nearest = &g_array_index(blocks, Block, i);
    }
  }
  if (!nearest)
    return hit_gap(self, frame, ts_frame_data_x(frame, x), hit);
  hit->link = link_to(self, nearest->variable);
  hit->rect = nearest->rect;
  describe_variable(self, nearest->variable, hit);
  return TRUE;
}

static void clear(TsPainter *painter) {
  pva_address_space_free(((TsAddressPainter *)painter)->space);
  g_free(((TsAddressPainter *)painter)->entries);
}

static void make_legend(TsAddressPainter *self) {
  const PvaAddressSpace *space = self->space;
  gsize size = (count_variables(self) + 1) * sizeof(guint);
  self->entries = memset(g_malloc(size), 0xff, size);
  for (guint id = 0; space->categories && id < space->categories->n_categories; id++) {
    guint entry = PVA_NONE;
    for (guint n = 0; n < count_variables(self); n++) {
      if (pva_variables_nth(space->variables, n)->category != id)
        continue;
      if (entry == PVA_NONE)
        entry = ts_painter_add_legend(&self->base, pva_categories_name(space->categories, id),
                                      pva_category_ink(space->report, id));
      self->entries[n] = entry;
    }
  }
  if (space->gaps->len)
    ts_painter_add_legend(&self->base, _("Gaps"), PVA_INK_GAPS);
}

TsAddressPainter *ts_address_painter_new(PvaAddressSpace *space, guint side) {
  static const TsPainterClass klass = {paint, paint_minimap, hit_block, clear};
  const PvaTarget *target = pva_report_target(space->report);
  g_autofree char *title = g_strdup_printf(
      _("Address map: %s"), pva_word_numbered(space->report, PVA_WORD_TILE_NUMBERED, space->variables->tile).text);
  TsAddressPainter *self = ts_painter_new(&klass, sizeof *self, title);
  self->space = space;
  self->side = side;
  self->base.extent = (TsView){0, space->end, 0, space->liveness ? space->liveness->n_steps : 1};
  self->base.min_x_span = 32;
  self->base.min_y_span = 4;
  self->base.y_mode = space->liveness ? TS_Y_ZOOM : TS_Y_FIXED;
  self->base.margins = (TsMargins){TS_Y_AXIS_MARGIN + 1.4, has_banks(target) ? 3 : 1.7, 1, 1.9};
  make_legend(self);
  return self;
}

PvaLink ts_address_painter_step(const TsAddressPainter *painter, int direction) {
  guint subject = painter->space->subject;
  for (guint n = subject == PVA_NONE ? 0 : subject + direction; n < count_variables(painter); n += direction)
    if (!is_hidden(painter, n))
      return link_to(painter, n);
  return PVA_NO_LINK;
}

gboolean ts_address_painter_locate(const TsAddressPainter *painter, const TsView *view, double *x, double *y) {
  const PvaAddressSpace *space = painter->space;
  if (space->subject == PVA_NONE)
    return FALSE;
  const PvaVariable *variable = pva_variables_nth(space->variables, space->subject);
  guint n_ranges = 0;
  const PvaLiveRange *ranges = space->liveness && !pva_liveness_is_always_live(space->liveness, variable->live_class)
                                   ? pva_liveness_ranges(space->liveness, variable->live_class, &n_ranges)
                                   : NULL;
  guint next = ranges ? first_ending_after(ranges, 0, n_ranges, view->y0) : 0;
  gboolean shows_x = variable->offset < view->x1 && variable->offset + variable->bytes > view->x0;
  gboolean shows_y = !ranges || n_ranges == 0 || (next < n_ranges && ranges[next].steps.first < view->y1);
  *x = shows_x ? (view->x0 + view->x1) / 2 : variable->offset + 0.5;
  *y = shows_y ? (view->y0 + view->y1) / 2 : ranges[0].steps.first + 0.5;
  return !shows_x || !shows_y;
}
