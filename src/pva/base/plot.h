/* Figures along a row of tiles, devices or steps: what a series chart draws.
 * Built on one thread, then immutable and reference counted. */
#pragma once

#include "pva/base/link.h"
#include "pva/base/string-pool.h"
#include "pva/base/units.h"

typedef enum {
  PVA_SERIES_AREA,
  PVA_SERIES_LINE,
  PVA_SERIES_BAND,  /* floats between `bases` and `values` */
  PVA_SERIES_MARKS, /* a strip along the axis wherever its value, which is 0, is not missing */
} PvaSeriesStyle;

typedef struct {
  const char *name;
  PvaInk ink;
  PvaSeriesStyle style;
  guint stack;    /* neighbouring areas with the same stack, other than 0, are piled up */
  gint64 *values; /* one per point */
  gint64 *bases;  /* bands only */
} PvaSeries;

typedef struct {
  const char *label;
  gint64 value;
} PvaLimit;

typedef struct {
  const char *title;
  const char *point_name; /* "Tile", "Step": starts a tooltip */
  PvaLinkKind point_kind; /* what a point stands for */
  const char *x_title;
  const char *note; /* a remark on the whole plot; may be NULL */
  PvaUnit unit;
  gint64 least_top; /* the value axis reaches at least this far */
  guint32 n_points;
  guint32 *ids;       /* the tile, device or step at each position; NULL when that is the position itself */
  guint32 *positions; /* the inverse of `ids` */
  guint32 *labels;    /* per point, an id in `strings` for the tooltip; may be NULL */
  guint32 group_size; /* points per device, for the lines between devices; or 0 */
  GArray *series;     /* PvaSeries */
  GArray *limits;     /* PvaLimit: lines such as the capacity */
  PvaStrings *strings;
} PvaPlot;

PvaPlot *pva_plot_new(const char *title, const char *point_name, PvaUnit unit, guint32 n_points);
PvaPlot *pva_plot_ref(const PvaPlot *plot);
void pva_plot_unref(PvaPlot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPlot, pva_plot_unref)

/* Its values (and bases) start at 0. The result is valid until the next series is added. */
PvaSeries *pva_plot_add(PvaPlot *plot, const char *name, PvaInk ink, PvaSeriesStyle style, guint stack);
/* Does nothing when the value is missing. */
void pva_plot_add_limit(PvaPlot *plot, const char *label, gint64 value);
/* Moves the points, which are in the order of their ids so far, so that position i shows `ids[i]`. Takes `ids`. */
void pva_plot_reorder(PvaPlot *plot, guint32 *ids);
/* Drops the series that are 0 or missing everywhere. */
void pva_plot_drop_empty(PvaPlot *plot);

static inline const PvaSeries *pva_plot_series(const PvaPlot *plot, guint n) {
  return &g_array_index(plot->series, PvaSeries, n);
}
static inline guint32 pva_plot_id(const PvaPlot *plot, guint32 position) {
  return plot->ids && position < plot->n_points ? plot->ids[position] : position;
}
static inline guint32 pva_plot_position(const PvaPlot *plot, guint32 id) {
  return plot->positions && id < plot->n_points ? plot->positions[id] : id;
}

/* Report A's series with report B's over them as lines. Either may be NULL. */
PvaPlot *pva_plot_overlay(const PvaPlot *a, const PvaPlot *b);
