/* Draws one row of a table, for the window and for a file alike. */
#pragma once

#include "widgets/paint/canvas.h"
#include "widgets/paint/table/column-geometry.h"

/* What a row is drawn with. The window keeps text as glyphs, which is faster than going through cairo. */
typedef struct {
  const TsTheme *theme;
  PangoLayout *layout;
  gpointer target;
  void (*fill)(gpointer target, TsRect rect, TsColor color);
  void (*write)(gpointer target, PangoLayout *layout, double x, double y, TsColor color);
  /* A context for a small shape within `rect`. The caller destroys it. */
  cairo_t *(*open)(gpointer target, TsRect rect);
} TsRowCanvas;

typedef enum { TS_HIGHLIGHT_NONE, TS_HIGHLIGHT_MATCH, TS_HIGHLIGHT_RELATED } TsHighlight;

typedef struct {
  const PvaTableOrder *order;
  const GArray *geometries;
  guint position;
  TsHighlight highlight;
  gboolean is_selected;
  double scroll; /* how far the columns have moved to the left */
} TsRowState;

void ts_row_draw(const TsRowCanvas *out, const TsRowState *state, TsRect rect);
/* One line within `rect`, shortened in the middle if need be. */
void ts_row_canvas_text(const TsRowCanvas *out, const char *text, TsRect rect, guint flags, TsColor color);

gboolean ts_row_is_open(const PvaTableOrder *order, guint position);
gboolean ts_cell_is_bold(const PvaTable *table, guint row, guint column);
