/* The plots and the tables of details.h. */
#include "pva/analysis/trace/details.h"

#include "pva/analysis/program/details.h"
#include "pva/analysis/trace/steps.h"
#include "pva/model/trace/measured.h"

static PvaPlot *new_plot(const PvaSteps *steps, const char *title, PvaUnit unit) {
  PvaPlot *plot = pva_plot_new(title, _("Tile"), unit, steps->n_tiles);
  if (pva_report_target(steps->report)->n_devices > 1) {
    g_autofree char *x_title = g_strdup_printf(_("Tile within IPU %u"), steps->lane->device);
    plot->x_title = pva_strings_keep(plot->strings, x_title);
  }
  plot->point_kind = steps->first_tile == 0 ? PVA_LINK_TILE : PVA_LINK_NONE;
  return plot;
}

static void add_figure(PvaPlot *plot, const PvaSteps *steps, PvaFigure figure, const PvaSeries *series,
                       GCancellable *cancellable) {
  g_autofree gint64 *sums = pva_steps_sum_figure(steps, figure, cancellable);
  if (sums)
    memcpy(pva_plot_add(plot, series->name, series->ink, series->style, 0)->values, sums,
           steps->n_tiles * sizeof(gint64));
}

PvaPlot *pva_step_cycles_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(PvaSteps) steps = {0};
  if (!pva_steps_init(&steps, report, query, error))
    return NULL;
  g_autoptr(PvaPlot) plot = new_plot(&steps, _("Cycles per tile"), PVA_UNIT_CYCLES);
  for (PvaInk ink = 0; ink <= PVA_INK_SERIES; ink++) {
    for (guint i = 0; i < steps.events->len; i++) {
      const PvaAction *action = pva_event_action(steps.trace, pva_steps_event(&steps, i));
      if (pva_action_ink(action) != ink)
        continue;
      const char *name = steps.is_group ? pva_ink_title(ink) : _("Measured");
      if (!pva_steps_sum_cycles(&steps, 1U << ink, pva_plot_add(plot, name, ink, PVA_SERIES_AREA, 1)->values,
                                cancellable, error))
        return NULL;
      break;
    }
  }
  add_figure(plot, &steps, PVA_FIGURE_ESTIMATED_CYCLES, &(PvaSeries){_("Estimated"), PVA_INK_RUN, PVA_SERIES_LINE},
             cancellable);
  pva_plot_drop_empty(plot);
  return g_steal_pointer(&plot);
}

PvaPlot *pva_step_data_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(PvaSteps) steps = {0};
  if (!pva_steps_init(&steps, report, query, error))
    return NULL;
  g_autoptr(PvaPlot) plot = new_plot(&steps, _("Bytes sent and received per tile"), PVA_UNIT_BYTES);
  add_figure(plot, &steps, PVA_FIGURE_BYTES_RECEIVED, &(PvaSeries){_("Received"), PVA_INK_NTH(0), PVA_SERIES_AREA},
             cancellable);
  add_figure(plot, &steps, PVA_FIGURE_BYTES_SENT, &(PvaSeries){_("Sent"), PVA_INK_NTH(1), PVA_SERIES_LINE},
             cancellable);
  pva_plot_drop_empty(plot);
  if (plot->series->len > 0)
    return g_steal_pointer(&plot);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The selection moves no data on this IPU."));
  return NULL;
}

static void add_member(PvaTable *table, const PvaSteps *steps, const PvaEvent *event, guint depth) {
  const PvaAction *action = pva_event_action(steps->trace, event);
  guint32 n_tiles = pva_event_n_tiles(steps->trace, event);
  PvaRow *row = PVA_TABLE_ADD(
      table, pva_event_link(steps->lane, event, steps->n_tiles), depth, PVA_TEXT(pva_action_name(steps->trace, action)),
      PVA_TEXT(pva_ink_title(pva_action_ink(action))), PVA_NUMBER(event->from),
      PVA_NUMBER(pva_event_overflowed(steps->trace, event) ? PVA_MISSING : pva_event_time(steps->trace, event)));
  row->ink = pva_action_ink(action);
  if (steps->lane->has_tiles && n_tiles != PVA_NONE)
    pva_table_set(table, table->n_rows - 1, table->n_columns - 1, PVA_NUMBER(n_tiles));
}

static void add_inner_members(PvaTable *table, const PvaSteps *steps) {
  guint32 outer = g_array_index(steps->events, guint32, 0);
  g_autofree guint32 *parents = pva_lane_parents(steps->lane);
  for (guint32 i = outer + 1; i < steps->lane->events->len && parents[i] != PVA_NONE && parents[i] >= outer; i++)
    add_member(table, steps, pva_lane_event(steps->lane, i),
               MIN(table->rows[parents[i] - outer].depth + 1, PVA_MAX_NESTING));
}

PvaTable *pva_step_members(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(PvaSteps) steps = {0};
  if (!pva_steps_init(&steps, report, query, error))
    return NULL;
  const PvaColumn columns[] = {
      {"name", N_("Step"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"from", N_("Start"), steps.trace->unit, PVA_COLUMN_SINGLE},
      {"time", pva_unit_title(steps.trace->unit), steps.trace->unit},
      {"tiles", N_("Tiles"), PVA_UNIT_COUNT},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns) - !steps.lane->has_tiles);
  for (guint i = 0; i < steps.events->len; i++)
    add_member(table, &steps, pva_steps_event(&steps, i), 0);
  if (steps.lane->is_nested)
    add_inner_members(table, &steps);
  for (guint row = 0; query->flags & PVA_TRACE_OF_COMPILER && row < table->n_rows; row++)
    table->rows[row].link = PVA_NO_LINK;
  return table;
}

static PvaTable *ask_programs(PvaTableFunc func, PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                              GError **error) {
  g_auto(PvaSteps) steps = {0};
  if (!pva_steps_init(&steps, report, query, error) || !pva_report_require(report, PVA_HAS_PROGRAMS, error))
    return NULL;
  g_autoptr(PvaIdSet) programs = pva_steps_programs(&steps);
  if (programs)
    return func(report, PVA_QUERY(.ids = programs), cancellable, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This step runs no program."));
  return NULL;
}

PvaTable *pva_step_vertices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return ask_programs(pva_program_vertices, report, query, cancellable, error);
}

PvaTable *pva_step_transfers(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return ask_programs(pva_program_transfers, report, query, cancellable, error);
}
