#include "pva/analysis/program/selected-programs.h"

#include "pva/analysis/program/costs.h"
#include "pva/analysis/program/tree.h"
#include "pva/model/trace/measured.h"
#include "pva/model/trace/tile-cycles.h"

static void add(PvaSelection *selection, guint32 id, gboolean descends, guint8 *seen) {
  const PvaProgram *program = pva_programs_get(selection->programs, id);
  if (!program || seen[id])
    return;
  seen[id] = TRUE;
  g_array_append_val(selection->ids, id);
  for (guint32 i = 0; descends && i < pva_program_n_below(program); i++)
    add(selection, pva_program_below(selection->programs, program, i), descends, seen);
}

PvaSelection *pva_selection_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  g_autoptr(PvaSelection) selection = g_new(PvaSelection, 1);
  *selection = (PvaSelection){report,
                              cancellable,
                              programs,
                              pva_report_target(report)->n_tiles,
                              PVA_NONE,
                              PVA_NONE,
                              g_array_new(FALSE, FALSE, sizeof(guint32))};
  g_autofree guint8 *seen = g_new0(guint8, programs->n_programs + 1);
  selection->step = !query->ids && query->subject.kind == PVA_LINK_TRACE_STEP ? query->subject.id : PVA_NONE;
  gboolean descends = !(query->flags & PVA_DETAILS_ALONE);
  if (pva_id_set_count(query->ids) <= 1) {
    selection->subject = query->ids ? pva_id_set_nth(query->ids, 0) : pva_link_program(report, query->subject);
    add(selection, selection->subject, descends, seen);
  }
  for (guint i = 0; query->ids && i < query->ids->n_ranges; i++)
    for (guint32 id = query->ids->ranges[i].first; id < MIN(query->ids->ranges[i].end, programs->n_programs); id++)
      add(selection, id, descends, seen);
  if (selection->ids->len > 0)
    return g_steal_pointer(&selection);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s",
           query->ids || query->subject.kind != PVA_LINK_NONE ? _("No program belongs to this.")
                                                              : _("This report does not have the step."));
  return NULL;
}

void pva_selection_free(PvaSelection *selection) {
  g_array_unref(selection->ids);
  g_free(selection);
}

static gboolean read_step(PvaSelection *selection, guint32 id, PvaPerTile *values) {
  PvaReport *report = selection->report;
  const PvaTrace *trace = pva_report_trace(report, NULL);
  PvaCyclesStore *store = trace && trace->has_tiles ? pva_report_cycles_store(report, NULL) : NULL;
  if (!store)
    return FALSE;
  guint32 step = id == selection->subject ? selection->step : PVA_NONE;
  if (step == PVA_NONE)
    step = pva_measured_get(pva_report_measured(report, NULL), id).first_step;
  guint32 tiles_per_device = pva_report_target(report)->tiles_per_device;
  gboolean found = FALSE;
  values->n_spans = 0;
  for (guint i = 0; step != PVA_NONE && i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    guint32 index = lane->has_tiles ? pva_trace_find_event(trace, i, step) : PVA_NONE;
    g_autoptr(PvaTileCycles) cycles =
        index == PVA_NONE ? NULL : pva_cycles_store_read(store, pva_lane_event(lane, index)->tile_cycles, NULL);
    for (guint32 tile = 0; cycles && cycles->summary.n_active && tile < tiles_per_device; tile++)
      pva_per_tile_append(values, lane->device * tiles_per_device + tile, 1, cycles->cycles[tile]);
    found |= cycles != NULL;
  }
  return found;
}

static gboolean read_figure(PvaSelection *selection, PvaFigure figure, guint32 id, PvaPerTile *values) {
  return id != PVA_NONE && pva_report_read_figure(selection->report, figure, id, values, NULL);
}

static gboolean add_figure(PvaSelection *selection, PvaFigure figure, guint32 id, gint64 factor, PvaPerTile *scratch,
                           gint64 *sums) {
  gboolean found = read_figure(selection, figure, id, scratch);
  if (found)
    pva_per_tile_add_to(scratch, factor, sums, selection->n_tiles);
  return found;
}

static gboolean add_measured(PvaSelection *selection, guint32 id, PvaPerTile *scratch, gint64 *sums) {
  if (!read_step(selection, id, scratch) &&
      !read_figure(selection, PVA_FIGURE_MEASURED_CYCLES, selection->programs->programs[id].compute_set, scratch))
    return FALSE;
  for (guint i = 0; i < scratch->n_spans; i++) {
    const PvaSpan *span = &scratch->spans[i];
    gboolean overflowed = span->value == PVA_COUNTER_OVERFLOW;
    selection->n_overflows += overflowed ? span->end - span->first : 0;
    for (guint32 tile = span->first; tile < MIN(span->end, selection->n_tiles); tile++)
      sums[tile] = overflowed || sums[tile] == PVA_MISSING ? PVA_MISSING : pva_add(sums[tile], span->value);
  }
  return TRUE;
}

static gboolean add_code(PvaSelection *selection, guint32 id, PvaPerTile *scratch, gint64 *sums) {
  const PvaProgram *program = &selection->programs->programs[id];
  gboolean found = add_figure(selection, PVA_FIGURE_CONTROL_CODE_BYTES, id, 1, scratch, sums);
  for (guint32 i = 0; found && i < program->n_children; i++)
    add_figure(selection, PVA_FIGURE_CONTROL_CODE_BYTES, pva_programs_child(selection->programs, program, i), -1,
               scratch, sums);
  return add_figure(selection, PVA_FIGURE_EXCHANGE_CODE_BYTES, id, 1, scratch, sums) || found;
}

static gboolean add_program(PvaSelection *selection, PvaTileSum what, guint32 id, PvaPerTile *scratch, gint64 *sums) {
  switch (what) {
  case PVA_SUM_MEASURED:
    return add_measured(selection, id, scratch, sums);
  case PVA_SUM_ESTIMATED:
    return add_figure(selection, PVA_FIGURE_ESTIMATED_CYCLES, id, 1, scratch, sums);
  case PVA_SUM_FLOPS:
    return add_figure(selection, PVA_FIGURE_FLOPS, selection->programs->programs[id].compute_set, 1, scratch, sums);
  case PVA_SUM_SENT:
    return add_figure(selection, PVA_FIGURE_BYTES_SENT, id, 1, scratch, sums);
  case PVA_SUM_RECEIVED:
    return add_figure(selection, PVA_FIGURE_BYTES_RECEIVED, id, 1, scratch, sums);
  default:
    return add_code(selection, id, scratch, sums);
  }
}

gint64 *pva_selection_sum(PvaSelection *selection, PvaTileSum what, PvaProgramType type) {
  g_autofree gint64 *sums = g_new0(gint64, selection->n_tiles + 1);
  g_auto(PvaPerTile) scratch = {0};
  gboolean found = FALSE;
  for (guint i = 0; i < selection->ids->len && !g_cancellable_is_cancelled(selection->cancellable); i++) {
    guint32 id = pva_selection_id(selection, i);
    if (type == PVA_ANY_PROGRAM || selection->programs->programs[id].type == type)
      found |= add_program(selection, what, id, &scratch, sums);
  }
  return found ? g_steal_pointer(&sums) : NULL;
}

GArray *pva_selection_vertex_groups(const PvaSelection *selection) {
  const PvaPrograms *programs = selection->programs;
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autofree guint8 *seen = g_new0(guint8, programs->n_compute_sets + 1);
  for (guint i = 0; i < selection->ids->len; i++) {
    guint32 id = programs->programs[pva_selection_id(selection, i)].compute_set;
    if (id == PVA_NONE || seen[id])
      continue;
    seen[id] = TRUE;
    for (guint32 n = 0; n < programs->compute_sets[id].n_groups; n++)
      g_array_append_vals(groups, &(guint32){programs->compute_sets[id].first_group + n}, 1);
  }
  return groups;
}

static guint32 type_of_group(const PvaPrograms *programs, guint32 group) {
  return g_array_index(programs->vertex_groups, PvaVertexGroup, group).vertex_type;
}

static int compare_by_type(gconstpointer a, gconstpointer b, gpointer programs) {
  return PVA_COMPARE(type_of_group(programs, *(const guint32 *)a), type_of_group(programs, *(const guint32 *)b));
}

gint64 *pva_selection_vertex_code(const PvaSelection *selection) {
  g_autoptr(GArray) groups = pva_selection_vertex_groups(selection);
  g_array_sort_with_data(groups, compare_by_type, (gpointer)selection->programs);
  g_autofree gint64 *sums = g_new0(gint64, selection->n_tiles + 1);
  g_autofree gint64 *instances = g_new0(gint64, selection->n_tiles + 1);
  g_auto(PvaPerTile) values = {0};
  gboolean found = FALSE;
  for (guint i = 0; i < groups->len && !g_cancellable_is_cancelled(selection->cancellable); i++) {
    guint32 group = g_array_index(groups, guint32, i);
    guint32 type = type_of_group(selection->programs, group);
    if (pva_report_read_figure(selection->report, PVA_FIGURE_VERTEX_INSTANCES, group, &values, NULL))
      pva_per_tile_add_to(&values, 1, instances, selection->n_tiles);
    if (i + 1 < groups->len && type_of_group(selection->programs, g_array_index(groups, guint32, i + 1)) == type)
      continue;
    found |= pva_report_read_figure(selection->report, PVA_FIGURE_VERTEX_CODE_BYTES, type, &values, NULL);
    for (const PvaSpan *span = values.spans; span && span < values.spans + values.n_spans; span++)
      for (guint32 tile = span->first; tile < MIN(span->end, selection->n_tiles); tile++)
        sums[tile] = pva_add(sums[tile], instances[tile] ? span->value : 0);
    memset(instances, 0, selection->n_tiles * sizeof *instances);
  }
  return found ? g_steal_pointer(&sums) : NULL;
}
