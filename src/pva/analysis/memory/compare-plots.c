/* Two reports' plots as one. */
#include "pva/analysis/memory/compare.h"
#include "pva/base/names.h"

/* No series yet, along the points of whichever plot has more. */
static PvaPlot *new_frame(const PvaPlot *a, const PvaPlot *b) {
  const PvaPlot *longer = !a || (b && b->n_points > a->n_points) ? b : a;
  PvaPlot *plot = pva_plot_new(longer->title, longer->point_name, longer->unit, longer->n_points);
  plot->x_title = pva_strings_keep(plot->strings, longer->x_title);
  plot->note = pva_strings_keep(plot->strings, longer->note);
  plot->point_kind = longer->point_kind;
  plot->group_size = longer->group_size;
  if (longer->ids)
    pva_plot_reorder(plot, g_memdup2(longer->ids, longer->n_points * sizeof *longer->ids));
  if (longer->labels)
    plot->labels = g_new0(guint32, plot->n_points + 1);
  for (guint32 i = 0; longer->labels && i < plot->n_points; i++)
    plot->labels[i] = pva_strings_add(plot->strings, pva_strings_get(longer->strings, longer->labels[i]));
  return plot;
}

/* What `values` of `from` hold for the point at a position of `frame`. */
static gint64 value_at(const PvaPlot *frame, guint32 position, const PvaPlot *from, const gint64 *values) {
  guint32 id = pva_plot_id(frame, position);
  return id >= from->n_points ? PVA_MISSING : values ? values[pva_plot_position(from, id)] : 0;
}

static PvaSeries *add_lettered(PvaPlot *plot, guint side, PvaSeries like) {
  g_autofree char *name = g_strdup_printf("%c: %s", 'A' + side, like.name);
  PvaSeries *series = pva_plot_add(plot, name, like.ink, like.style, like.stack);
  for (guint32 i = 0; i < plot->n_points; i++)
    series->values[i] = PVA_MISSING;
  return series;
}

static void add_values(const PvaPlot *plot, PvaSeries *series, const PvaPlot *from, const PvaSeries *source) {
  for (guint32 i = 0; i < plot->n_points; i++) {
    series->values[i] = pva_add(series->values[i], value_at(plot, i, from, source->values));
    if (series->bases)
      series->bases[i] = value_at(plot, i, from, source->bases);
  }
}

static void add_limits(PvaPlot *plot, const PvaPlot *a, const PvaPlot *b) {
  const PvaLimit *limits[] = {a && a->limits->len ? &g_array_index(a->limits, PvaLimit, 0) : NULL,
                              b && b->limits->len ? &g_array_index(b->limits, PvaLimit, 0) : NULL};
  gboolean are_equal = limits[0] && limits[1] && limits[0]->value == limits[1]->value;
  for (guint side = 0; side < (are_equal ? 1 : 2); side++) {
    g_autofree char *label = limits[side] ? g_strdup_printf("%c: %s", 'A' + side, limits[side]->label) : NULL;
    if (label)
      pva_plot_add_limit(plot, are_equal ? limits[side]->label : label, limits[side]->value);
  }
}

PvaPlot *pva_plots_overlaid(const PvaPlot *a, const PvaPlot *b) {
  PvaPlot *plot = new_frame(a, b);
  for (guint s = 0; a && s < a->series->len; s++)
    add_values(plot, add_lettered(plot, 0, *pva_plot_series(a, s)), a, pva_plot_series(a, s));
  guint n_of_a = plot->series->len;
  PvaSeries *line = NULL;
  for (guint s = 0; b && s < b->series->len; s++) {
    const PvaSeries *source = pva_plot_series(b, s);
    gboolean is_piled = source->stack && b->series->len > 1;
    PvaSeries like = {is_piled ? _("Total") : source->name, PVA_INK_NTH(MAX(n_of_a, 1) + s),
                      source->bases ? PVA_SERIES_BAND : PVA_SERIES_LINE};
    if (is_piled || (n_of_a > 1 && b->series->len == 1) || (n_of_a == 1 && pva_plot_series(plot, 0)->ink == like.ink))
      like.ink = PVA_INK_COMPUTE; /* not in the palette, which A's stack may use up */
    line = is_piled && line ? line : add_lettered(plot, 1, like);
    add_values(plot, line, b, source);
  }
  add_limits(plot, a, b);
  return plot;
}

/* The series of `plot` that is named like `series` and not yet taken, or NULL. */
static const PvaSeries *take_partner(const PvaPlot *plot, const PvaSeries *series, guint8 *taken) {
  for (guint pass = 0; pass < 2; pass++)
    for (guint s = 0; s < plot->series->len; s++) {
      const char *name = pva_plot_series(plot, s)->name;
      if (!taken[s] && (pass ? pva_name_key(name) == pva_name_key(series->name) : g_str_equal(name, series->name))) {
        taken[s] = TRUE;
        return pva_plot_series(plot, s);
      }
    }
  return NULL;
}

/* A series that a plot lacks was dropped for being all zero. */
static void add_change(PvaPlot *plot, const PvaPlot *a, const PvaSeries *in_a, const PvaPlot *b,
                       const PvaSeries *in_b) {
  const PvaSeries *like = in_a ? in_a : in_b;
  gint64 *values = pva_plot_add(plot, like->name, like->ink, PVA_SERIES_LINE, 0)->values;
  for (guint32 i = 0; i < plot->n_points; i++)
    values[i] = pva_subtract(value_at(plot, i, b, in_b ? in_b->values : NULL),
                             value_at(plot, i, a, in_a ? in_a->values : NULL));
}

static void split_by_sign(PvaPlot *plot) {
  pva_plot_add(plot, _("More in B"), PVA_INK_WORSE, PVA_SERIES_AREA, 0);
  pva_plot_add(plot, _("Less in B"), PVA_INK_BETTER, PVA_SERIES_AREA, 0);
  for (guint32 i = 0; i < plot->n_points; i++) {
    gint64 change = pva_plot_series(plot, 0)->values[i];
    pva_plot_series(plot, 1)->values[i] = change > 0 ? change : PVA_MISSING;
    pva_plot_series(plot, 2)->values[i] = change < 0 ? change : PVA_MISSING;
  }
  g_array_remove_index(plot->series, 0);
}

PvaPlot *pva_plots_difference(const PvaPlot *a, const PvaPlot *b) {
  PvaPlot *plot = new_frame(a, b);
  g_autofree char *title = g_strdup_printf(_("%s: B less A"), plot->title);
  plot->title = pva_strings_keep(plot->strings, title);
  g_autofree guint8 *taken = g_new0(guint8, b->series->len + 1);
  for (guint s = 0; s < a->series->len; s++)
    add_change(plot, a, pva_plot_series(a, s), b, take_partner(b, pva_plot_series(a, s), taken));
  for (guint s = 0; s < b->series->len; s++)
    if (!taken[s])
      add_change(plot, a, NULL, b, pva_plot_series(b, s));
  if (plot->series->len == 1)
    split_by_sign(plot);
  pva_plot_drop_empty(plot);
  if (plot->series->len == 0)
    plot->note =
        a->n_points == b->n_points ? _("Nothing changed.") : _("Nothing changed where both reports have a figure.");
  else if (a->n_points != b->n_points)
    plot->note = _("B less A, where both reports have a figure");
  return plot;
}

gboolean pva_question_both_plots(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, PvaPlot **a,
                                 PvaPlot **b) {
  *a = question->n_sides == 2 ? func(question->reports[0], &question->queries[0], cancellable, NULL) : NULL;
  *b = *a ? func(question->reports[1], &question->queries[1], cancellable, NULL) : NULL;
  return *b != NULL;
}

static PvaPlot *ask_both(const PvaQuestion *plain, PvaPlotFunc func, gboolean as_difference, GCancellable *cancellable,
                         GError **error) {
  g_autoptr(PvaQuestion) question = pva_question_matched(plain, TRUE);
  g_autoptr(PvaPlot) a = NULL;
  g_autoptr(PvaPlot) b = NULL;
  if (!pva_question_both_plots(question, func, cancellable, &a, &b))
    return pva_question_plot(question, func, cancellable, error);
  return as_difference ? pva_plots_difference(a, b) : pva_plots_overlaid(a, b);
}

PvaPlot *pva_ask_overlaid(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  return ask_both(question, func, FALSE, cancellable, error);
}

PvaPlot *pva_ask_difference(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  return ask_both(question, func, TRUE, cancellable, error);
}

static gint64 highest_of(const PvaPlot *plot) {
  gint64 highest = 0;
  for (guint32 i = 0; i < plot->n_points; i++) {
    gint64 level = 0;
    for (guint s = 0; s < plot->series->len; s++) {
      const PvaSeries *series = pva_plot_series(plot, s);
      level = pva_add(series->stack ? level : 0, series->values[i]);
      highest = MAX(highest, level);
    }
  }
  return highest;
}

static PvaPlot *ask_side(const PvaQuestion *plain, guint side, PvaPlotFunc func, GCancellable *cancellable,
                         GError **error) {
  g_autoptr(PvaQuestion) question = pva_question_matched(plain, TRUE);
  PvaPlot *plot = func(question->reports[side], &question->queries[side], cancellable, error);
  if (!plot || question->n_sides == 1)
    return plot;
  g_autoptr(PvaPlot) other = func(question->reports[!side], &question->queries[!side], cancellable, NULL);
  g_autofree char *title = g_strdup_printf("%c: %s", 'A' + side, plot->title);
  g_autofree char *x_title = g_strdup_printf("%c: %s", 'A' + side, plot->x_title);
  plot->title = pva_strings_keep(plot->strings, title);
  plot->x_title = pva_strings_keep(plot->strings, x_title);
  plot->least_top = other ? highest_of(other) : 0;
  return plot;
}

PvaPlot *pva_ask_side_a(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  return ask_side(question, 0, func, cancellable, error);
}

PvaPlot *pva_ask_side_b(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  return ask_side(question, 1, func, cancellable, error);
}
