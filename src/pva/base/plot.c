#include "pva/base/plot.h"

static void clear_series(gpointer data) {
  g_free(((PvaSeries *)data)->values);
  g_free(((PvaSeries *)data)->bases);
}

PvaPlot *pva_plot_new(const char *title, const char *point_name, PvaUnit unit, guint32 n_points) {
  PvaPlot *plot = g_atomic_rc_box_new0(PvaPlot);
  plot->strings = pva_strings_new();
  plot->title = pva_strings_keep(plot->strings, title);
  plot->point_name = plot->x_title = pva_strings_keep(plot->strings, point_name);
  plot->unit = unit;
  plot->n_points = n_points;
  plot->series = g_array_new(FALSE, FALSE, sizeof(PvaSeries));
  plot->limits = g_array_new(FALSE, FALSE, sizeof(PvaLimit));
  g_array_set_clear_func(plot->series, clear_series);
  return plot;
}

PvaPlot *pva_plot_ref(const PvaPlot *plot) {
  return g_atomic_rc_box_acquire((PvaPlot *)plot);
}

static void clear(gpointer data) {
  PvaPlot *plot = data;
  g_free(plot->ids);
  g_free(plot->positions);
  g_free(plot->labels);
  g_array_unref(plot->series);
  g_array_unref(plot->limits);
  pva_strings_free(plot->strings);
}

void pva_plot_unref(PvaPlot *plot) {
  if (plot)
    g_atomic_rc_box_release_full(plot, clear);
}

PvaSeries *pva_plot_add(PvaPlot *plot, const char *name, PvaInk ink, PvaSeriesStyle style, guint stack) {
  PvaSeries series = {pva_strings_keep(plot->strings, name), ink, style, stack, g_new0(gint64, plot->n_points + 1)};
  if (style == PVA_SERIES_BAND)
    series.bases = g_new0(gint64, plot->n_points + 1);
  g_array_append_val(plot->series, series);
  return &g_array_index(plot->series, PvaSeries, plot->series->len - 1);
}

void pva_plot_add_limit(PvaPlot *plot, const char *label, gint64 value) {
  if (value != PVA_MISSING)
    g_array_append_vals(plot->limits, &(PvaLimit){pva_strings_keep(plot->strings, label), value}, 1);
}

static void permute(const PvaPlot *plot, gint64 *values) {
  g_autofree gint64 *by_id = values ? g_memdup2(values, plot->n_points * sizeof *values) : NULL;
  for (guint32 i = 0; by_id && i < plot->n_points; i++)
    values[i] = by_id[plot->ids[i]];
}

static void set_ids(PvaPlot *plot, guint32 *ids) {
  plot->ids = ids;
  plot->positions = g_new(guint32, plot->n_points + 1);
  for (guint32 i = 0; i < plot->n_points; i++)
    plot->positions[ids[i]] = i;
}

void pva_plot_reorder(PvaPlot *plot, guint32 *ids) {
  set_ids(plot, ids);
  for (guint s = 0; s < plot->series->len; s++) {
    permute(plot, pva_plot_series(plot, s)->values);
    permute(plot, pva_plot_series(plot, s)->bases);
  }
  g_autofree guint32 *labels = g_memdup2(plot->labels, plot->n_points * sizeof *labels);
  for (guint32 i = 0; labels && i < plot->n_points; i++)
    plot->labels[i] = labels[ids[i]];
}

void pva_plot_drop_empty(PvaPlot *plot) {
  for (guint s = plot->series->len; s-- > 0;) {
    const gint64 *values = pva_plot_series(plot, s)->values;
    guint32 i = 0;
    while (i < plot->n_points && (values[i] == 0 || values[i] == PVA_MISSING))
      i++;
    if (i == plot->n_points)
      g_array_remove_index(plot->series, s);
  }
}

static void copy_values(const PvaPlot *to, gint64 *target, const PvaPlot *from, const gint64 *source) {
  for (guint32 i = 0; i < to->n_points; i++) {
    guint32 id = pva_plot_id(to, i);
    target[i] = id < from->n_points ? source[pva_plot_position(from, id)] : PVA_MISSING;
  }
}

static void overlay_side(PvaPlot *both, const PvaPlot *plot, guint side) {
  for (guint s = 0; s < plot->series->len; s++) {
    const PvaSeries *source = pva_plot_series(plot, s);
    g_autofree char *name = g_strdup_printf("%c: %s", 'A' + side, source->name);
    PvaSeriesStyle style = side && source->style == PVA_SERIES_AREA ? PVA_SERIES_LINE : source->style;
    PvaInk ink = side ? PVA_INK_NTH(both->series->len) : source->ink;
    PvaSeries *series = pva_plot_add(both, name, ink, style, source->stack ? source->stack * 2 + side : 0);
    copy_values(both, series->values, plot, source->values);
    if (source->bases)
      copy_values(both, series->bases, plot, source->bases);
  }
  for (guint i = 0; i < plot->limits->len; i++) {
    PvaLimit limit = g_array_index(plot->limits, PvaLimit, i);
    gboolean repeats = side && i < both->limits->len && g_array_index(both->limits, PvaLimit, i).value == limit.value;
    g_autofree char *label = g_strconcat(side ? "B: " : "", limit.label, NULL);
    if (!repeats)
      pva_plot_add_limit(both, label, limit.value);
  }
}

PvaPlot *pva_plot_overlay(const PvaPlot *a, const PvaPlot *b) {
  const PvaPlot *frame = !a || (b && b->n_points > a->n_points) ? b : a;
  g_return_val_if_fail(frame, NULL);
  PvaPlot *both = pva_plot_new(frame->title, frame->point_name, frame->unit, frame->n_points);
  both->x_title = pva_strings_keep(both->strings, frame->x_title);
  both->point_kind = frame->point_kind;
  both->group_size = frame->group_size;
  if (frame->ids)
    set_ids(both, g_memdup2(frame->ids, frame->n_points * sizeof *frame->ids));
  if (a)
    overlay_side(both, a, 0);
  if (b)
    overlay_side(both, b, 1);
  return both;
}
