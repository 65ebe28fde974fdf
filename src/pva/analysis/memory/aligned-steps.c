#include "pva/analysis/memory/aligned-steps.h"

#include "pva/analysis/memory/compare.h"
#include "pva/analysis/program/alignment.h"
#include "pva/model/liveness.h"

static guint32 step_at(const PvaAlignedSteps *aligned, guint side, guint32 position) {
  const PvaPair *pair = &g_array_index(aligned->pairs, PvaPair, position);
  return side ? pair->b : pair->a;
}

PvaAlignedSteps *pva_aligned_steps_new(PvaReport *a, PvaReport *b, GError **error) {
  GArray *pairs = pva_align_liveness(a, b, NULL, error);
  if (!pairs)
    return NULL;
  PvaAlignedSteps *aligned = g_new0(PvaAlignedSteps, 1);
  aligned->pairs = pairs;
  for (guint side = 0; side < 2; side++) {
    aligned->n_steps[side] = pva_report_liveness(side ? b : a, NULL)->n_steps;
    aligned->positions[side] = g_new0(guint32, aligned->n_steps[side] + 1);
    for (guint32 position = 0; position < pairs->len; position++)
      if (step_at(aligned, side, position) < aligned->n_steps[side])
        aligned->positions[side][step_at(aligned, side, position)] = position;
  }
  return aligned;
}

void pva_aligned_steps_free(PvaAlignedSteps *aligned) {
  if (!aligned)
    return;
  g_array_unref(aligned->pairs);
  g_free(aligned->positions[0]);
  g_free(aligned->positions[1]);
  g_free(aligned);
}

guint32 pva_aligned_steps_at(const PvaAlignedSteps *aligned, guint side, guint32 position) {
  guint32 first = 0;
  for (guint32 end = aligned->n_steps[side]; first < end;) {
    guint32 middle = first + (end - first) / 2;
    if (aligned->positions[side][middle] <= position)
      first = middle + 1;
    else
      end = middle;
  }
  return first ? first - 1 : 0;
}

PvaIdSet *pva_aligned_steps_positions(const PvaAlignedSteps *aligned, PvaIdSet *const steps[2]) {
  PvaRange positions[2];
  guint n_positions = 0;
  for (guint side = 0; side < 2; side++) {
    guint32 step = pva_id_set_nth(steps[side], 0);
    if (step < aligned->n_steps[side])
      positions[n_positions++] = (PvaRange){aligned->positions[side][step], aligned->positions[side][step] + 1};
  }
  return pva_id_set_new(positions, n_positions);
}

/* Where the report has no step, its curve is missing, or with `stays_level` goes on as it was. */
static PvaPlot *stretch(const PvaPlot *steps, const PvaAlignedSteps *aligned, guint side, gboolean stays_level) {
  PvaPlot *plot = pva_plot_new(steps->title, _("Place"), steps->unit, aligned->pairs->len);
  plot->x_title = _("The steps of both programs, lined up");
  plot->note = pva_strings_keep(plot->strings, steps->note);
  for (guint s = 0; s < steps->series->len; s++) {
    const PvaSeries *source = pva_plot_series(steps, s);
    gint64 *values = pva_plot_add(plot, source->name, source->ink, source->style, source->stack)->values;
    for (guint32 position = 0; position < plot->n_points; position++) {
      guint32 step = step_at(aligned, side, position);
      values[position] = step < steps->n_points    ? source->values[step]
                         : stays_level && position ? values[position - 1]
                                                   : PVA_MISSING;
    }
  }
  for (guint i = 0; i < steps->limits->len; i++)
    pva_plot_add_limit(plot, g_array_index(steps->limits, PvaLimit, i).label,
                       g_array_index(steps->limits, PvaLimit, i).value);
  return plot;
}

/* For each report, by step: the same step in the other, wherever that lies, or PVA_NONE. */
typedef struct {
  guint32 *of[2];
} Partners;

static Partners find_partners(PvaReport *const reports[2], const PvaAlignedSteps *aligned) {
  g_autofree guint8 *moved = NULL;
  g_autoptr(GArray) pairs = pva_align_liveness(reports[0], reports[1], &moved, NULL);
  Partners partners = {{pva_nones_new(aligned->n_steps[0]), pva_nones_new(aligned->n_steps[1])}};
  for (guint i = 0; pairs && i < pairs->len; i++) {
    PvaPair pair = g_array_index(pairs, PvaPair, i);
    if (pair.a == PVA_NONE || pair.b == PVA_NONE)
      continue;
    partners.of[0][pair.a] = pair.b;
    partners.of[1][pair.b] = pair.a;
  }
  return partners;
}

typedef enum { IN_BOTH, ONLY_IN_A, ONLY_IN_B, MOVED } Presence;

static Presence presence_at(const PvaAlignedSteps *aligned, const Partners *partners, guint32 position) {
  guint side = step_at(aligned, 0, position) == PVA_NONE;
  if (step_at(aligned, !side, position) != PVA_NONE)
    return IN_BOTH;
  return partners->of[side][step_at(aligned, side, position)] != PVA_NONE ? MOVED : side ? ONLY_IN_B : ONLY_IN_A;
}

static void label_positions(PvaPlot *plot, const PvaAlignedSteps *aligned, const Partners *partners,
                            const PvaPlot *const sides[2]) {
  g_autoptr(GString) label = g_string_new("");
  plot->labels = g_new0(guint32, plot->n_points + 1);
  for (guint32 position = 0; position < plot->n_points; position++) {
    PvaPair pair = g_array_index(aligned->pairs, PvaPair, position);
    const PvaPlot *named = sides[pair.a == PVA_NONE];
    guint32 step = pair.a == PVA_NONE ? pair.b : pair.a;
    if (pair.a != PVA_NONE && pair.b != PVA_NONE)
      g_string_printf(label, _("Step %u in A, %u in B"), pair.a, pair.b);
    else if (presence_at(aligned, partners, position) == MOVED)
      g_string_printf(label, _("Moved: step %u in A, %u in B"), pair.a == PVA_NONE ? partners->of[1][step] : step,
                      pair.a == PVA_NONE ? step : partners->of[0][step]);
    else
      g_string_printf(label, _("Step %u, only in %c"), step, pair.a == PVA_NONE ? 'B' : 'A');
    if (named->labels && step < named->n_points)
      g_string_append_printf(label, "\n%s", pva_strings_get(named->strings, named->labels[step]));
    plot->labels[position] = pva_strings_add(plot->strings, label->str);
  }
}

/* Strips along the axis wherever the two reports do not have the same step. */
static void mark_unpaired(PvaPlot *plot, const PvaAlignedSteps *aligned, const Partners *partners) {
  const char *names[] = {NULL, _("Steps only in A"), _("Steps only in B"), _("Steps that moved")};
  static const PvaInk inks[] = {PVA_INK_NONE, PVA_INK_WARNING, PVA_INK_NTH(3), PVA_INK_NTH(13)};
  for (Presence presence = ONLY_IN_A; presence <= MOVED; presence++) {
    guint32 first = 0;
    while (first < plot->n_points && presence_at(aligned, partners, first) != presence)
      first++;
    gint64 *values = first < plot->n_points
                         ? pva_plot_add(plot, names[presence], inks[presence], PVA_SERIES_MARKS, 0)->values
                         : NULL;
    for (guint32 position = 0; values && position < plot->n_points; position++)
      values[position] = presence_at(aligned, partners, position) == presence ? 0 : PVA_MISSING;
  }
}

static PvaPlot *ask(const PvaQuestion *plain, PvaPlotFunc func, gboolean as_difference, GCancellable *cancellable,
                    GError **error) {
  g_autoptr(PvaQuestion) question = pva_question_matched(plain, FALSE);
  g_autoptr(PvaPlot) a = NULL;
  g_autoptr(PvaPlot) b = NULL;
  if (!pva_question_both_plots(question, func, cancellable, &a, &b))
    return pva_question_plot(question, func, cancellable, error);
  g_autoptr(PvaAlignedSteps) aligned = pva_aligned_steps_new(question->reports[0], question->reports[1], NULL);
  if (!aligned) {
    PvaPlot *plot = as_difference ? pva_plots_difference(a, b) : pva_plots_overlaid(a, b);
    plot->note = _("The programs cannot be read, so the steps are paired by number");
    return plot;
  }
  g_autoptr(PvaPlot) lined_a = stretch(a, aligned, 0, !as_difference);
  g_autoptr(PvaPlot) lined_b = stretch(b, aligned, 1, !as_difference);
  PvaPlot *plot = as_difference ? pva_plots_difference(lined_a, lined_b) : pva_plots_overlaid(lined_a, lined_b);
  if (!as_difference && !plot->note && MIN(a->n_points, b->n_points) < plot->n_points)
    plot->note = _("Where only one report has a step, the other’s curve stays level");
  Partners partners = find_partners(question->reports, aligned);
  label_positions(plot, aligned, &partners, (const PvaPlot *[]){a, b});
  mark_unpaired(plot, aligned, &partners);
  g_free(partners.of[0]);
  g_free(partners.of[1]);
  return plot;
}

PvaPlot *pva_ask_aligned(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  return ask(question, func, FALSE, cancellable, error);
}

PvaPlot *pva_ask_aligned_difference(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable,
                                    GError **error) {
  return ask(question, func, TRUE, cancellable, error);
}

static PvaCell step_cell(guint32 step) {
  return PVA_NUMBER(step == PVA_NONE ? PVA_MISSING : (gint64)step);
}

static void add_position_row(PvaTable *table, PvaTable *const sides[2], PvaPair steps, const guint8 *moved,
                             const char *filter) {
  guint side = steps.a == PVA_NONE;
  guint32 row = side ? steps.b : steps.a;
  const char *name = pva_table_text(sides[side], row, pva_table_find_column(sides[side], "name"));
  const char *kind = pva_table_text(sides[side], row, pva_table_find_column(sides[side], "kind"));
  if (!pva_text_matches(name ? name : "", filter) && !(kind && pva_text_matches(kind, filter)))
    return;
  guint live = pva_table_find_column(sides[0], "live_bytes");
  gint64 a = steps.a == PVA_NONE ? PVA_MISSING : pva_table_number(sides[0], steps.a, live);
  gint64 b = steps.b == PVA_NONE ? PVA_MISSING : pva_table_number(sides[1], steps.b, live);
  PvaRow *added =
      PVA_TABLE_ADD(table, sides[side]->rows[row].link, 0, step_cell(steps.a), step_cell(steps.b), PVA_TEXT(name),
                    PVA_TEXT(kind), PVA_NUMBER(a), PVA_NUMBER(b), PVA_NUMBER(pva_subtract(b, a)));
  added->link.side = side;
  added->ink = sides[side]->rows[row].ink;
  added->change = side ? PVA_ADDED : steps.b == PVA_NONE ? PVA_REMOVED : moved[steps.b] ? PVA_MOVED : PVA_UNCHANGED;
  added->marked = a != b || added->change;
}

PvaTable *pva_ask_aligned_steps(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                GError **error) {
  static const PvaColumn columns[] = {
      {"step_a", N_("Step in A"), PVA_UNIT_ID},
      {"step_b", N_("Step in B"), PVA_UNIT_ID},
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"live_bytes_a", N_("Live in A"), PVA_UNIT_BYTES},
      {"live_bytes_b", N_("Live in B"), PVA_UNIT_BYTES},
      {"live_bytes_delta", N_("Change"), PVA_UNIT_BYTES, PVA_COLUMN_DELTA},
  };
  PvaQuery unfiltered = question->queries[0];
  unfiltered.text = NULL;
  g_autoptr(PvaTable) a = question->n_sides == 2 ? func(question->reports[0], &unfiltered, cancellable, NULL) : NULL;
  g_autoptr(PvaTable) b = a ? func(question->reports[1], &unfiltered, cancellable, NULL) : NULL;
  if (!b)
    return pva_question_table(question, func, cancellable, error);
  g_autofree guint8 *moved = NULL;
  g_autoptr(GArray) pairs = pva_align_liveness(question->reports[0], question->reports[1], &moved, NULL);
  if (!pairs)
    return pva_question_table(question, func, cancellable, error);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  table->is_comparison = TRUE;
  for (guint position = 0; position < pairs->len; position++)
    add_position_row(table, (PvaTable *[]){a, b}, g_array_index(pairs, PvaPair, position), moved,
                     question->queries[0].text);
  return table;
}
