#include "widgets/paint/tooltip.h"

#include <math.h>

#define LINE_EMS 1.4
#define PADDING_EMS 0.6
#define MAX_WIDTH_EMS 46

/* Cuts the line at its tab, and returns what follows; or "". */
static const char *split_value(char *line) {
  char *tab = strchr(line, '\t');
  if (tab)
    *tab = 0;
  return tab ? tab + 1 : "";
}

TsRect ts_tooltip_bounds(TsCanvas *canvas, const TsFrame *frame, const char *text, double x, double y) {
  double em = frame->theme->em;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  double width = 0;
  for (guint i = 0; lines[i]; i++) {
    const char *value = split_value(lines[i]);
    width = MAX(width, ts_canvas_text_width(canvas, lines[i], i ? 0 : TS_TEXT_BOLD) +
                           (*value ? em * 1.5 + ts_canvas_text_width(canvas, value, 0) : 0));
  }
  TsRect box = {0, 0, ceil(MIN(MIN(width + 2, em * MAX_WIDTH_EMS) + 2 * em * PADDING_EMS, frame->width)),
                ceil(MIN(em * (g_strv_length(lines) * LINE_EMS + PADDING_EMS), frame->height))};
  box.x = round(MAX(0, x + em * 1.4 + box.width <= frame->width ? x + em * 1.4 : x - em - box.width));
  box.y = round(CLAMP(y + em, 0, frame->height - box.height));
  return box;
}

void ts_tooltip_paint(TsCanvas *canvas, TsRect box, const char *text) {
  const TsTheme *theme = canvas->theme;
  double padding = theme->em * PADDING_EMS;
  double room = box.width - 2 * padding;
  ts_canvas_fill(canvas, box, ts_color_mix(theme->background, theme->text, theme->is_dark ? 0.12 : 0.02));
  ts_canvas_outline(canvas, box, ts_color_mix(theme->background, theme->text, 0.35), 1);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (guint i = 0; lines[i]; i++) {
    double y = box.y + padding / 2 + theme->em * LINE_EMS * (i + 0.5);
    const char *value = split_value(lines[i]);
    double taken = *value ? theme->em + ts_canvas_text(canvas, value, box.x + padding + room, y, room * 0.8,
                                                       TS_TEXT_END, theme->text)
                          : 0;
    ts_canvas_text(canvas, lines[i], box.x + padding, y, MAX(room - taken, 1), i ? 0 : TS_TEXT_BOLD,
                   i && *value ? theme->dim_text : theme->text);
  }
}
