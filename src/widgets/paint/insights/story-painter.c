#include "widgets/paint/insights/story-painter.h"

#include <math.h>

/* In ems. */
#define MARGIN 1.0
#define LINE_HEIGHT 1.6
#define STACK_HEIGHT 3.5
#define FIGURE_WIDTH 6.0
#define PERCENT_WIDTH 4.0

static gboolean has_rows(const TsStoryPainter *self) {
  return self->story.shares->len > 0;
}

/* Where the caption starts, in ems. */
static double findings_height(const TsStoryPainter *self) {
  const PvaStory *story = &self->story;
  return story->findings->len ? (story->findings->len + 0.5) * LINE_HEIGHT : 0;
}

static double rows_top(const TsStoryPainter *self) {
  return findings_height(self) + LINE_HEIGHT + (self->style == TS_BARS_STACKED ? STACK_HEIGHT : 0);
}

static TsRect band(const TsFrame *frame, double top, double height) {
  return (TsRect){frame->area.x, round(ts_frame_y(frame, top)), frame->area.width, round(height * frame->theme->em)};
}

static TsRect row_rect(const TsStoryPainter *self, const TsFrame *frame, guint row) {
  return band(frame, rows_top(self) + row * LINE_HEIGHT, LINE_HEIGHT);
}

static double middle(TsRect rect) {
  return rect.y + rect.height / 2;
}

static TsRect stack_rect(const TsStoryPainter *self, const TsFrame *frame) {
  return band(frame, findings_height(self) + LINE_HEIGHT + 0.3, 1.6);
}

static double stack_x(const TsStoryPainter *self, const TsFrame *frame, double value) {
  double whole = MAX(MAX(pva_story_total(&self->story), self->story.limit), 1);
  return frame->area.x + round(frame->area.width * value / whole);
}

static TsRect part_rect(const TsStoryPainter *self, const TsFrame *frame, guint row) {
  double before = 0;
  for (guint i = 0; i < row; i++)
    before += pva_story_share(&self->story, i)->value;
  TsRect rect = stack_rect(self, frame);
  rect.x = stack_x(self, frame, before);
  rect.width = MAX(stack_x(self, frame, before + pva_story_share(&self->story, row)->value) - rect.x, 1);
  return rect;
}

static void paint_limit(const TsStoryPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  gint64 limit = self->story.limit;
  gint64 excess = pva_subtract(pva_story_total(&self->story), limit);
  TsRect stack = stack_rect(self, frame);
  double x = stack_x(self, frame, limit);
  double right = stack.x + stack.width;
  double y = stack.y + stack.height + theme->em * 0.85;
  g_autofree char *label = excess > 0
                               ? g_strdup_printf(_("Capacity %s, passed by %s"), PVA_SIZE(limit), PVA_SIZE(excess))
                               : g_strdup_printf(_("Capacity %s"), PVA_SIZE(limit));
  TsColor color = excess > 0 ? ts_theme_text_ink(theme, PVA_INK_WORSE) : theme->dim_text;
  if (excess > 0)
    ts_canvas_fill(canvas, (TsRect){x, stack.y + stack.height + 2, right - x, 3}, color);
  ts_canvas_fill(canvas, (TsRect){x - 1, stack.y - 3, 2, stack.height + theme->em * 1.4}, theme->text);
  if (x - stack.x > ts_canvas_text_width(canvas, label, 0) + theme->em)
    ts_canvas_text(canvas, label, x - theme->em * 0.4, y, 0, TS_TEXT_END, color);
  else
    ts_canvas_text(canvas, label, x + theme->em * 0.4, y + 2, right - x, TS_TEXT_START, color);
}

static void paint_stack(const TsStoryPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  ts_canvas_fill(canvas, stack_rect(self, frame), frame->theme->grid);
  for (guint row = 0; row < self->story.shares->len; row++) {
    TsRect part = part_rect(self, frame, row);
    part.width -= part.width > 3;
    ts_canvas_fill(canvas, part, ts_theme_ink(frame->theme, pva_story_share(&self->story, row)->ink));
  }
  if (self->story.limit != PVA_MISSING)
    paint_limit(self, canvas, frame);
}

static void paint_bar_beside(const TsStoryPainter *self, TsCanvas *canvas, TsRect room, const PvaShare *share) {
  double least = 0;
  double most = 0;
  for (guint i = 0; i < self->story.shares->len; i++) {
    least = MIN(least, pva_story_share(&self->story, i)->value);
    most = MAX(most, pva_story_share(&self->story, i)->value);
  }
  double scale = room.width / (most - least);
  double zero = round(room.x - least * scale);
  double length = MAX(round(fabs(share->value * scale)), 1);
  ts_canvas_fill(canvas, (TsRect){share->value < 0 ? zero - length : zero + 1, room.y + 4, length, room.height - 8},
                 ts_theme_ink(canvas->theme, share->ink));
  ts_canvas_fill(canvas, (TsRect){zero, room.y, 1, room.height}, canvas->theme->dim_text);
}

/* The source line keeps its room, since it is what people come for. The scope or the shape shows if it fits. */
static void paint_name(TsCanvas *canvas, const PvaShare *share, double x, double right, double y) {
  const TsTheme *theme = canvas->theme;
  const PvaOrigin *origin = &share->origin;
  if (origin->source)
    right -=
        ts_canvas_text(canvas, origin->source, right, y, (right - x) * 0.45, TS_TEXT_END, theme->dim_text) + theme->em;
  x += ts_canvas_text(canvas, share->name, x, y, MAX(right - x, 1), TS_TEXT_START, theme->text) + theme->em * 0.7;
  const char *more = origin->form                                           ? origin->form
                     : origin->scope && !strstr(share->name, origin->scope) ? origin->scope
                                                                            : NULL;
  if (more && right - x >= ts_canvas_text_width(canvas, more, 0))
    ts_canvas_text(canvas, more, x, y, 0, TS_TEXT_START, theme->dim_text);
}

static void paint_row(const TsStoryPainter *self, TsCanvas *canvas, const TsFrame *frame, guint row) {
  const TsTheme *theme = frame->theme;
  const PvaStory *story = &self->story;
  const PvaShare *share = pva_story_share(story, row);
  TsRect rect = row_rect(self, frame, row);
  double em = theme->em;
  double y = middle(rect);
  double left = rect.x;
  double right = rect.x + rect.width;
  if (row == self->selection)
    ts_canvas_fill(canvas, rect, ts_color_fade(theme->accent, 0.2));
  else if (row % 2)
    ts_canvas_fill(canvas, rect, ts_color_fade(theme->text, 0.035));
  if (self->style == TS_BARS_STACKED) {
    ts_canvas_fill(canvas, (TsRect){left, round(y - em * 0.4), round(em * 0.8), round(em * 0.8)},
                   ts_theme_ink(theme, share->ink));
    ts_canvas_text(canvas, PVA_PERCENT(share->value, pva_story_total(story)), right, y, 0, TS_TEXT_END,
                   theme->dim_text);
    left += em * 1.3;
    right -= PERCENT_WIDTH * em;
  } else {
    double width = round(rect.width * 0.2);
    paint_bar_beside(self, canvas, (TsRect){right - width, rect.y, width, rect.height}, share);
    right -= width + em * 0.6;
  }
  if (story->is_change)
    ts_canvas_text(canvas, pva_short_signed(story->unit, share->value).text, right, y, 0, TS_TEXT_END,
                   ts_theme_text_ink(theme, share->ink));
  else
    ts_canvas_text(canvas, pva_short(story->unit, share->value).text, right, y, 0, TS_TEXT_END, theme->text);
  paint_name(canvas, share, left, right - FIGURE_WIDTH * em, y);
}

static void paint_findings(const PvaStory *story, TsCanvas *canvas, const TsFrame *frame) {
  for (guint i = 0; i < story->findings->len; i++)
    ts_canvas_text(canvas, pva_story_finding(story, i)->text, frame->area.x,
                   middle(band(frame, i * LINE_HEIGHT, LINE_HEIGHT)), frame->area.width, TS_TEXT_START,
                   frame->theme->text);
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const TsStoryPainter *self = (TsStoryPainter *)painter;
  paint_findings(&self->story, canvas, frame);
  if (!has_rows(self))
    return;
  ts_canvas_text(canvas, self->story.caption, frame->area.x, middle(band(frame, findings_height(self), LINE_HEIGHT)),
                 frame->area.width, TS_TEXT_BOLD, frame->theme->text);
  if (self->style == TS_BARS_STACKED)
    paint_stack(self, canvas, frame);
  for (guint row = 0; row < self->story.shares->len; row++)
    paint_row(self, canvas, frame, row);
}

/* Where paint_name() puts the source line. */
static TsRect source_rect(const TsStoryPainter *self, const TsFrame *frame, guint row) {
  g_auto(TsCanvas) canvas = ts_canvas_make(NULL, frame->theme);
  double em = frame->theme->em;
  TsRect rect = row_rect(self, frame, row);
  double end = rect.width - FIGURE_WIDTH * em -
               (self->style == TS_BARS_STACKED ? PERCENT_WIDTH * em : round(rect.width * 0.2) + em * 0.6);
  double width = MIN(ts_canvas_text_width(&canvas, pva_story_share(&self->story, row)->origin.source, 0), end * 0.45);
  return (TsRect){rect.x + end - width, rect.y, width, rect.height};
}

static gboolean hit_row(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  const TsStoryPainter *self = (TsStoryPainter *)painter;
  const PvaStory *story = &self->story;
  for (guint row = 0; row < story->shares->len; row++) {
    hit->rect = row_rect(self, frame, row);
    if (self->style == TS_BARS_STACKED && y < hit->rect.y)
      hit->rect = part_rect(self, frame, row);
    if (!ts_rect_contains(hit->rect, x, y))
      continue;
    const PvaShare *share = pva_story_share(story, row);
    hit->index = row;
    hit->link = share->link;
    if (share->origin.source && share->origin.context && ts_rect_contains(source_rect(self, frame, row), x, y)) {
      hit->rect = source_rect(self, frame, row);
      hit->link = (PvaLink){PVA_LINK_SOURCE, share->link.side, share->origin.context, PVA_NONE};
    }
    ts_hit_add(hit, share->name, NULL);
    const char *const lines[][2] = {
        {_("Shape"), share->origin.form}, {_("Scope"), share->origin.scope}, {_("Source line"), share->origin.source}};
    if (story->is_change)
      ts_hit_add(hit, _("Change"), pva_signed(story->unit, share->value).text);
    else
      ts_hit_add(hit, story->unit == PVA_UNIT_BYTES ? _("Size") : _(pva_unit_title(story->unit)),
                 pva_exact(story->unit, share->value).text);
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
      if (lines[i][1])
        ts_hit_add(hit, lines[i][0], lines[i][1]);
    return TRUE;
  }
  return FALSE;
}

static void clear(TsPainter *painter) {
  pva_story_clear(&((TsStoryPainter *)painter)->story);
}

static TsStoryPainter *start(const char *title, const char *caption, PvaUnit unit, TsBarStyle style) {
  static const TsPainterClass klass = {paint, NULL, hit_row, clear};
  TsStoryPainter *self = ts_painter_new(&klass, sizeof *self, title);
  pva_story_init(&self->story, unit);
  self->story.caption = pva_strings_keep(self->story.strings, caption);
  self->story.headline = self->base.title;
  self->style = style;
  self->selection = PVA_NONE;
  self->base.margins = (TsMargins){MARGIN, 0, MARGIN, 0};
  self->base.y_mode = TS_Y_SCROLL;
  self->base.min_x_span = 1;
  return self;
}

static void add_row(TsStoryPainter *self, PvaShare share) {
  const char **texts[] = {&share.origin.form, &share.origin.scope, &share.origin.source};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    *texts[i] = pva_strings_keep(self->story.strings, *texts[i]);
  pva_story_add_share(&self->story, share);
}

static TsStoryPainter *finish(TsStoryPainter *self) {
  double height = has_rows(self) ? rows_top(self) + self->story.shares->len * LINE_HEIGHT : findings_height(self);
  self->base.extent = (TsView){0, 1, 0, height + 0.2};
  return self;
}

TsStoryPainter *ts_story_painter_new(const PvaStory *story, guint side, gboolean has_findings) {
  TsStoryPainter *self =
      start(story->headline, story->caption, story->unit, story->is_change ? TS_BARS_BESIDE : TS_BARS_STACKED);
  self->story.is_change = story->is_change;
  self->story.limit = story->limit;
  self->story.tone = story->tone;
  for (guint i = 0; has_findings && i < story->findings->len; i++)
    pva_story_say(&self->story, PVA_NO_LINK, "%s", pva_story_finding(story, i)->text);
  for (guint i = 0; i < story->shares->len; i++) {
    PvaShare share = *pva_story_share(story, i);
    share.link.side |= side;
    add_row(self, share);
  }
  return finish(self);
}

TsPainter *ts_story_bar_painter_new(const PvaStory *story) {
  TsStoryPainter *self = ts_story_painter_new(story, 0, FALSE);
  self->story.headline = self->story.caption = "";
  g_clear_pointer(&self->base.title, g_free);
  self->base.margins = (TsMargins){0};
  self->base.extent = (TsView){0, 1, LINE_HEIGHT, rows_top(self) - (story->limit == PVA_MISSING ? LINE_HEIGHT : 0.2)};
  return &self->base;
}

const PvaStory *ts_painter_get_story(const TsPainter *painter) {
  return painter->klass->paint == paint ? &((const TsStoryPainter *)painter)->story : NULL;
}

TsStoryPainter *ts_advice_painter_new(const PvaAdviceList *list) {
  TsStoryPainter *self = start(list->title, _("Estimated savings"), list->unit, TS_BARS_BESIDE);
  pva_story_say(&self->story, PVA_NO_LINK, "%s", list->note);
  for (guint i = 0; i < list->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(list, i);
    if (advice->saving == PVA_MISSING) {
      pva_story_say(&self->story, PVA_NO_LINK, _("Without an estimate: %s"), advice->title);
      continue;
    }
    add_row(self, (PvaShare){advice->title,
                             advice->saving,
                             advice->is_enough ? PVA_INK_BETTER : PVA_INK_NTH(0),
                             advice->link,
                             {.form = advice->outcome, .source = advice->origin.source}});
  }
  return finish(self);
}
