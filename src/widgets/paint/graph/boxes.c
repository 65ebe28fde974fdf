/* The boxes: their fills, their texts and the rings around them. */
#include "widgets/paint/graph/graph-painter-private.h"

#define TITLE_SIZE 12
#define CAPTION_SIZE 10
#define MARGIN 7
#define EXPANDER_SIZE 11
/* In pixels: the smallest text, the size of text that has stopped shrinking with its box, the smallest round corner. */
#define MIN_TEXT 6.5
#define FAR_TEXT 11
#define MIN_RADIUS 3.5
#define MIN_EMS 4
/* From this scale on a box has two lines of text. */
#define NEAR_SCALE 0.66

static TsColor tint(const TsTheme *theme, double share) {
  return ts_color_mix(theme->background, theme->text, share);
}

TsColor ts_graph_shade(const TsTheme *theme, PvaShadeKind kind, double fraction) {
  if (kind == PVA_SHADE_CHANGE)
    return fraction == 0 ? tint(theme, 0.06) : ts_theme_change(theme, fraction);
  TsColor warm = ts_theme_ink(theme, PVA_INK_STREAM_HOST);
  TsColor hot = theme->is_dark ? ts_color_mix(ts_theme_ink(theme, PVA_INK_SYNC), theme->text, 0.35)
                               : ts_theme_ink(theme, PVA_INK_WORSE);
  return fraction < 0.7 ? ts_color_mix(tint(theme, 0.06), warm, fraction / 0.7)
                        : ts_color_mix(warm, hot, (fraction - 0.7) / 0.3);
}

TsColor ts_graph_mark_fill(const TsTheme *theme, PvaMark mark) {
  return ts_color_mix(theme->background, ts_theme_ink(theme, pva_mark_ink(mark)), 0.45);
}

static PvaMark mark_of(const TsGraphPass *pass, const PvaBox *box) {
  return pass->drawing->diagram->sums[box->item].mark;
}

static gboolean is_present(const TsGraphPass *pass, const PvaBox *box) {
  return pva_diagram_has(pass->drawing->diagram, pass->painter->side, box->item);
}

static TsColor fill_of(const TsGraphPass *pass, const PvaBox *box) {
  const TsGraphPainter *painter = pass->painter;
  if (box->is_open)
    return ts_color_mix(pass->theme->background, pass->theme->accent, box->depth % 2 ? 0.055 : 0.015);
  if (painter->shading.kind == PVA_SHADE_MARKS && mark_of(pass, box) != PVA_MARK_SAME)
    return ts_graph_mark_fill(pass->theme, mark_of(pass, box));
  gint64 value = pva_shading_value(pass->drawing->diagram, painter->shading, painter->side, box->item);
  gboolean has_shade = painter->shading.kind >= PVA_SHADE_COST && value != PVA_MISSING && painter->extreme > 0;
  return ts_graph_shade(pass->theme, painter->shading.kind, has_shade ? (double)value / painter->extreme : 0);
}

static void fill_rounded(const TsGraphPass *pass, TsRect rect, double radius, TsColor color) {
  cairo_t *cr = pass->canvas->cr;
  if (radius <= 0) {
    ts_canvas_fill(pass->canvas, rect, color);
    return;
  }
  ts_canvas_color(pass->canvas, color);
  for (int corner = 0; corner < 4; corner++)
    cairo_arc(cr, corner == 0 || corner == 3 ? rect.x + rect.width - radius : rect.x + radius,
              corner < 2 ? rect.y + rect.height - radius : rect.y + radius, radius, corner * G_PI_2,
              (corner + 1) * G_PI_2);
  cairo_fill(cr);
}

/* Operations are square, and parameters and constants round. */
static double radius_of(const TsGraphPass *pass, const PvaBox *box) {
  const PvaNode *node = pva_diagram_node(pass->drawing->diagram, pass->painter->side, box->item);
  double radius = box->is_open || (node && node->kind == PVA_NODE_OPERATION) ? 0 : (node ? 14 : 6) * pass->scale;
  return pass->is_vector || (radius >= MIN_RADIUS && pass->scale > 0.4) ? radius : 0;
}

/* What only the other side has leaves a faint outline. */
static void paint_box(const TsGraphPass *pass, const PvaBox *box, TsRect rect) {
  const TsTheme *theme = pass->theme;
  gboolean is_here = is_present(pass, box);
  gboolean is_marked = is_here && mark_of(pass, box) != PVA_MARK_SAME;
  double line = pass->is_vector ? pass->scale : 1;
  double radius = radius_of(pass, box);
  TsColor fill = is_here ? fill_of(pass, box) : theme->background;
  TsColor border = is_marked  ? ts_theme_ink(theme, pva_mark_ink(mark_of(pass, box)))
                   : !is_here ? tint(theme, 0.13)
                              : tint(theme, theme->is_high_contrast ? 0.9
                                            : box->is_open          ? 0.3
                                                                    : 0.5);
  if (is_marked && !box->is_open && (pass->is_vector || rect.height > 12))
    line *= 2;
  if (!pass->is_vector && MIN(rect.width, rect.height) < 4) {
    ts_canvas_fill(pass->canvas, rect, ts_color_mix(fill, border, 0.4));
    return;
  }
  fill_rounded(pass, rect, radius, border);
  fill_rounded(pass, ts_rect_grow(rect, -line), radius - line, fill);
}

/* The next box to paint: what is inside a box is skipped when that is out of view or tiny. */
static guint32 next_box(const TsGraphPass *pass, guint32 id, TsRect *rect) {
  guint32 count = pass->drawing->boxes->len;
  for (id = id == 0 || pass->is_vector || rect->width + rect->height > 8 ? id + 1
                                                                         : pva_drawing_box(pass->drawing, id)->end;
       id < count; id = pva_drawing_box(pass->drawing, id)->end)
    if (ts_graph_shows(pass, *rect = ts_graph_rect(pass, pva_drawing_box(pass->drawing, id)->area)))
      return id;
  return 0;
}

static void paint_open_or_closed(const TsGraphPass *pass, gboolean are_open) {
  TsRect rect;
  for (guint32 id = 0; (id = next_box(pass, id, &rect));)
    if (pva_drawing_box(pass->drawing, id)->is_open == are_open)
      paint_box(pass, pva_drawing_box(pass->drawing, id), rect);
}

void ts_graph_paint_groups(const TsGraphPass *pass) {
  paint_open_or_closed(pass, TRUE);
}

void ts_graph_paint_boxes(const TsGraphPass *pass) {
  paint_open_or_closed(pass, FALSE);
}

TsRect ts_graph_expander(const TsGraphPass *pass, guint32 box) {
  const PvaBox *own = pva_drawing_box(pass->drawing, box);
  float middle = (own->is_open ? PVA_HEADER_HEIGHT : own->area.height) / 2;
  if (!pva_nesting_can_open(pass->drawing->diagram->nesting, own->item) ||
      (pass->scale < NEAR_SCALE && !pass->is_vector))
    return (TsRect){0};
  return ts_graph_rect(
      pass, (PvaArea){own->area.x + MARGIN, own->area.y + middle - EXPANDER_SIZE / 2.0F, EXPANDER_SIZE, EXPANDER_SIZE});
}

static void paint_expander(const TsGraphPass *pass, TsRect rect, gboolean is_open, TsColor color) {
  double line = pass->is_vector ? pass->scale : MAX(rint(pass->scale), 1);
  double arm = pass->is_vector ? rect.width / 3 : floor(rect.width / 3);
  double x = rect.x + arm + line;
  double y = rect.y + arm + line;
  ts_canvas_fill(pass->canvas, (TsRect){x - arm, y, 2 * arm + line, line}, color);
  if (!is_open)
    ts_canvas_fill(pass->canvas, (TsRect){x, y - arm, line, 2 * arm + line}, color);
}

typedef struct {
  const TsScaledText *title, *caption;
} Words;

static TsScaledText shape_title(const TsGraphPass *pass, const PvaBox *box, double room) {
  const PvaDiagram *diagram = pass->drawing->diagram;
  PvaMark mark = mark_of(pass, box);
  g_autofree char *signed_title = NULL;
  const char *title = pva_diagram_label(diagram, pass->painter->side, box->item);
  const PvaItem *item = pva_diagram_item(diagram, box->item);
  gboolean is_backward = item->kind == PVA_ITEM_SCOPE && item->direction == PVA_DIRECTION_BACKWARD;
  if (mark != PVA_MARK_SAME || is_backward)
    title = signed_title = g_strconcat(pva_mark_sign(mark), mark ? " " : "", is_backward ? "∇" : "", title, NULL);
  return ts_scaled_text_make(pass->text_context, title, item->kind != PVA_ITEM_NODE, MIN(room / TITLE_SIZE + 1, 20));
}

static TsScaledText shape_caption(const TsGraphPass *pass, const PvaBox *box, double room, gboolean with_cost) {
  const TsGraphPainter *painter = pass->painter;
  const PvaDiagram *diagram = pass->drawing->diagram;
  gint64 value = with_cost ? pva_shading_value(diagram, painter->shading, painter->side, box->item) : 0;
  PvaText buffer;
  const char *caption = pva_diagram_caption(diagram, painter->side, box->item, &buffer);
  g_autofree char *both = NULL;
  if (value != PVA_MISSING && value != 0) {
    const char *sign = value < 0 ? "−" : painter->shading.kind == PVA_SHADE_CHANGE ? "+" : "";
    caption = both = g_strconcat(caption, "  ", sign,
                                 pva_short(pva_metric_unit(diagram, painter->shading.metric), ABS(value)).text, NULL);
  }
  return ts_scaled_text_make(pass->text_context, caption, FALSE, MIN(room / CAPTION_SIZE + 1, 26));
}

/* Side by side, no wider than `line` and no larger than `size`. The caption goes first when there is no room. Returns
 * whether anything could be read. */
static gboolean paint_in_line(const TsGraphPass *pass, Words words, TsRect line, double size, TsColor fill,
                              gboolean is_header) {
  double least = pass->is_vector ? 0 : MIN_TEXT;
  double ems = words.title->width + 0.6 + words.caption->width * 0.9;
  gboolean has_caption = line.width / ems >= MAX(least, size * 0.8);
  ems = has_caption ? ems : words.title->width;
  size = ts_scaled_text_size(MIN(size, line.width / MAX(ems, 1)));
  if (size < least || size <= 0)
    return FALSE;
  double x = is_header ? line.x : line.x + (line.width - ems * size) / 2;
  double y = line.y + line.height / 2;
  TsColor color = ts_color_on(fill);
  if (is_header)
    ts_canvas_fill(pass->canvas, (TsRect){x - 1, y - size * 0.6, ems * size + 2, size * 1.25},
                   ts_color_fade(fill, 0.88));
  ts_scaled_text_draw(words.title, pass->canvas, x, y, size, color);
  if (has_caption)
    ts_scaled_text_draw(words.caption, pass->canvas, x + (words.title->width + 0.6) * size, y,
                        ts_scaled_text_size(size * 0.9), ts_color_mix(color, fill, 0.2));
  return TRUE;
}

static void paint_centred(const TsGraphPass *pass, const TsScaledText *word, TsRect rect, double share, double size,
                          TsColor color) {
  size = ts_scaled_text_size(MIN(size * pass->scale, rect.width / MAX(word->width, 1)));
  if (size > 0)
    ts_scaled_text_draw(word, pass->canvas, rect.x + (rect.width - word->width * size) / 2,
                        rect.y + rect.height * share, size, color);
}

/* Returns whether the name covers the box's contents, as it does from afar. */
static gboolean paint_name(const TsGraphPass *pass, guint32 id, TsRect rect) {
  const PvaBox *box = pva_drawing_box(pass->drawing, id);
  gboolean is_near = pass->is_vector || pass->scale >= NEAR_SCALE;
  if (!is_near && (rect.height < MIN_TEXT + 2 || rect.width < 3 * MIN_TEXT))
    return FALSE;
  TsColor fill = fill_of(pass, box);
  TsRect expander = ts_graph_expander(pass, id);
  double indent = expander.width + MARGIN * pass->scale;
  double room = box->area.width - 2 * MARGIN -
                (pva_nesting_can_open(pass->drawing->diagram->nesting, box->item) ? EXPANDER_SIZE : 0);
  /* From afar a long name is shortened, since it cannot shrink further. */
  double legible = is_near ? room : MIN(room, floor((rect.width - 4) / (MIN_TEXT + 0.5) - 1) * TITLE_SIZE);
  if (!is_near && legible < MIN_EMS * TITLE_SIZE && legible < room)
    return FALSE;
  g_auto(TsScaledText) title = shape_title(pass, box, legible);
  g_auto(TsScaledText) caption = shape_caption(pass, box, room, is_near);
  Words words = {&title, &caption};
  TsRect inside = {rect.x + indent, rect.y, rect.width - indent - MARGIN * pass->scale / 2, rect.height};
  if (expander.width > 0)
    paint_expander(pass, expander, box->is_open, ts_color_on(fill));
  if (box->is_open) {
    /* The name stays in view while the box's top does. */
    double shift = CLAMP(pass->area.x - inside.x, 0, inside.width) + 2;
    TsRect header = {inside.x + shift, rect.y, inside.width - shift,
                     MAX(PVA_HEADER_HEIGHT * pass->scale, is_near ? 0 : FAR_TEXT + 3)};
    return paint_in_line(pass, words, header, is_near ? TITLE_SIZE * pass->scale : FAR_TEXT - 1, fill, TRUE) &&
           pass->scale < 0.3 && !is_near;
  }
  if (is_near) {
    paint_centred(pass, words.title, inside, 0.33, TITLE_SIZE, ts_color_on(fill));
    paint_centred(pass, words.caption, inside, 0.72, CAPTION_SIZE, ts_color_mix(ts_color_on(fill), fill, 0.2));
  } else {
    paint_in_line(pass, words, (TsRect){rect.x + 2, rect.y, rect.width - 4, rect.height},
                  MIN(FAR_TEXT, rect.height - 2), fill, FALSE);
  }
  return FALSE;
}

void ts_graph_paint_names(const TsGraphPass *pass) {
  TsRect rect;
  guint32 covered_until = 0;
  double covered_to = 0;
  for (guint32 id = 0; (id = next_box(pass, id, &rect));) {
    const PvaBox *box = pva_drawing_box(pass->drawing, id);
    if (is_present(pass, box) && (id >= covered_until || rect.y >= covered_to) && paint_name(pass, id, rect)) {
      covered_until = MAX(covered_until, box->end);
      covered_to = rect.y + FAR_TEXT + 3;
    }
  }
}

void ts_graph_paint_rings(const TsGraphPass *pass) {
  const TsGraphPainter *painter = pass->painter;
  for (guint32 id = 1; id < pass->drawing->boxes->len; id++) {
    guint8 role = painter->roles[id];
    TsRect rect = role ? ts_graph_rect(pass, pva_drawing_box(pass->drawing, id)->area) : (TsRect){0};
    if (!role || !ts_graph_shows(pass, rect) || !is_present(pass, pva_drawing_box(pass->drawing, id)))
      continue;
    if (role & TS_BOX_MATCHES)
      ts_canvas_outline(pass->canvas, ts_rect_grow(rect, 3), ts_theme_ink(pass->theme, TS_MATCH_INK), 3);
    else if (role == TS_BOX_IS_JOINED)
      ts_canvas_outline(pass->canvas, ts_rect_grow(rect, 2), pass->theme->text, 1);
    else
      ts_canvas_outline(pass->canvas, ts_rect_grow(rect, 2),
                        ts_theme_ink(pass->theme, role & TS_BOX_PRODUCES ? TS_PRODUCER_INK : TS_CONSUMER_INK), 2);
  }
  if (painter->selected.part == TS_GRAPH_BOX)
    ts_canvas_mark_selected(
        pass->canvas, ts_rect_grow(ts_graph_rect(pass, pva_drawing_box(pass->drawing, painter->selected.id)->area), 1));
}
