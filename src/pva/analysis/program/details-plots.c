#include "pva/analysis/program/selected-programs.h"

/* Takes `values`, which may be NULL. */
static void add_series(PvaPlot *plot, const char *name, PvaInk ink, PvaSeriesStyle style, guint stack, gint64 *values) {
  if (values)
    memcpy(pva_plot_add(plot, name, ink, style, stack)->values, values, plot->n_points * sizeof *values);
  g_free(values);
}

static void add_by_type(PvaPlot *plot, PvaSelection *selection, PvaTileSum what, const char *prefix) {
  guint32 types = 0;
  for (guint i = 0; i < selection->ids->len; i++)
    types |= 1U << selection->programs->programs[pva_selection_id(selection, i)].type;
  for (guint type = 0; type < PVA_N_PROGRAM_TYPES; type++) {
    if (!(types & 1U << type))
      continue;
    g_autofree char *name = g_strconcat(prefix, *prefix ? ": " : "", pva_program_type_name(type), NULL);
    add_series(plot, name, pva_program_ink(&(PvaProgram){.type = type}), PVA_SERIES_AREA, 1,
               pva_selection_sum(selection, what, type));
  }
}

static void fill_cycles(PvaPlot *plot, PvaSelection *selection) {
  add_by_type(plot, selection, PVA_SUM_MEASURED, _("Measured"));
  if (plot->series->len == 0)
    add_by_type(plot, selection, PVA_SUM_ESTIMATED, _("Estimated"));
  else
    add_series(plot, _("Estimated"), PVA_INK_GROUP, PVA_SERIES_LINE, 0,
               pva_selection_sum(selection, PVA_SUM_ESTIMATED, PVA_ANY_PROGRAM));
  if (selection->n_overflows)
    plot->note = pva_strings_keep(plot->strings, _("A cycle counter overflowed. Its tile is left blank."));
}

static void fill_data(PvaPlot *plot, PvaSelection *selection) {
  add_series(plot, _("Sent"), PVA_INK_NTH(0), PVA_SERIES_AREA, 1,
             pva_selection_sum(selection, PVA_SUM_SENT, PVA_ANY_PROGRAM));
  add_series(plot, _("Received"), PVA_INK_NTH(1), PVA_SERIES_AREA, 1,
             pva_selection_sum(selection, PVA_SUM_RECEIVED, PVA_ANY_PROGRAM));
}

static void fill_code(PvaPlot *plot, PvaSelection *selection) {
  add_by_type(plot, selection, PVA_SUM_CODE, "");
  add_series(plot, _("Vertex code (shared)"), PVA_INK_NTH(2), PVA_SERIES_AREA, 1, pva_selection_vertex_code(selection));
}

static void fill_flops(PvaPlot *plot, PvaSelection *selection) {
  add_series(plot, _("FLOPs"), PVA_INK_COMPUTE, PVA_SERIES_AREA, 0,
             pva_selection_sum(selection, PVA_SUM_FLOPS, PVA_ANY_PROGRAM));
}

typedef struct {
  const char *title;
  PvaUnit unit;
  void (*fill)(PvaPlot *plot, PvaSelection *selection);
  const char *when_empty;
} Kind;

static gboolean order_ipus(PvaPlot *plot, const PvaTarget *target, const char *order, GError **error) {
  g_autofree guint32 *devices = pva_target_parse_ipu_order(target, order, error);
  if (!devices)
    return FALSE;
  guint32 *tiles = g_new(guint32, target->n_tiles + 1);
  for (guint32 i = 0; i < target->n_tiles; i++)
    tiles[i] = devices[i / target->tiles_per_device] * target->tiles_per_device + i % target->tiles_per_device;
  pva_plot_reorder(plot, tiles);
  return TRUE;
}

static PvaPlot *make_plot(Kind kind, PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                          GError **error) {
  g_autoptr(PvaSelection) selection = pva_selection_new(report, query, cancellable, error);
  if (!selection)
    return NULL;
  const PvaTarget *target = pva_report_target(report);
  g_autoptr(PvaPlot) plot = pva_plot_new(kind.title, _("Tile"), kind.unit, target->n_tiles);
  plot->point_kind = PVA_LINK_TILE;
  plot->group_size = target->n_devices > 1 ? target->tiles_per_device : 0;
  kind.fill(plot, selection);
  pva_plot_drop_empty(plot);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (plot->series->len == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s", plot->note ? plot->note : kind.when_empty);
    return NULL;
  }
  return !query->ipu_order || order_ipus(plot, target, query->ipu_order, error) ? g_steal_pointer(&plot) : NULL;
}

PvaPlot *pva_program_cycles_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Kind kind = {_("Cycles per tile"), PVA_UNIT_CYCLES, fill_cycles, _("The report has no cycles per tile for this.")};
  return make_plot(kind, report, query, cancellable, error);
}

PvaPlot *pva_program_data_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Kind kind = {_("Bytes sent and received per tile"), PVA_UNIT_BYTES, fill_data, _("No data moves here.")};
  return make_plot(kind, report, query, cancellable, error);
}

PvaPlot *pva_program_code_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Kind kind = {_("Code per tile"), PVA_UNIT_BYTES, fill_code, _("This takes no code.")};
  return make_plot(kind, report, query, cancellable, error);
}

PvaPlot *pva_program_flops_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Kind kind = {_("FLOPs per tile"), PVA_UNIT_FLOPS, fill_flops, _("The report counts no FLOPs here.")};
  return pva_report_require(report, PVA_HAS_FLOPS, error) ? make_plot(kind, report, query, cancellable, error) : NULL;
}
