/* Points on two axes. A chart of them is a struct that starts with TsScatter, and adds what is its own. */
#pragma once

#include "pva/base/units.h"
#include "widgets/paint/painter.h"

typedef struct {
  const char *title; /* may be NULL */
  PvaUnit unit;      /* PVA_UNIT_ID for a bare number */
  gboolean is_log;   /* so its coordinates are powers of ten */
} TsScatterAxis;

typedef struct {
  double x, y;
  double radius; /* in ems; no point is larger than those before it */
  guint entry;   /* of the legend, below 8 */
  PvaLink link;
} TsScatterPoint;

typedef struct TsScatter TsScatter;

/* Only `describe` is needed. */
typedef struct {
  /* Adds the tooltip of the nth point. */
  void (*describe)(TsScatter *scatter, guint n, TsHit *hit);
  /* Both are clipped to the area. */
  void (*paint_below)(TsScatter *scatter, TsCanvas *canvas, const TsFrame *frame);
  void (*paint_above)(TsScatter *scatter, TsCanvas *canvas, const TsFrame *frame);
  void (*clear)(TsScatter *scatter);
} TsScatterClass;

struct TsScatter {
  TsPainter base;
  const TsScatterClass *klass;
  TsScatterAxis x, y;
  GArray *points; /* TsScatterPoint */
  PvaLink selected;
};

/* Without points or a legend. The caller sets its extent, and keeps the axes' titles. */
gpointer ts_scatter_new(const TsScatterClass *klass, gsize size, const char *title, TsScatterAxis x, TsScatterAxis y);
static inline const TsScatterPoint *ts_scatter_point(const TsScatter *scatter, guint n) {
  return &g_array_index(scatter->points, TsScatterPoint, n);
}
/* The square around a point. Returns FALSE for one that the legend hides, or that is out of view. */
gboolean ts_scatter_locate(const TsScatter *scatter, const TsFrame *frame, guint n, TsRect *rect);
/* Marks the point with this link, if there is one. `painter` is a TsScatter. */
void ts_scatter_select(TsPainter *painter, PvaLink link);
