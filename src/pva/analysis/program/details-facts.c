#include "pva/analysis/program/selected-programs.h"
#include "pva/analysis/program/times.h"
#include "pva/model/debug/describe.h"
#include "pva/model/graph/graph.h"

typedef struct {
  gint64 sum;
  gint64 max;
  guint32 busiest;
  guint32 n_tiles;
  guint32 n_active;
} Spread;

static Spread spread_of(const PvaSelection *selection, const gint64 *values, const PvaIdSet *tiles) {
  Spread spread = {PVA_MISSING, PVA_MISSING, PVA_NONE};
  for (guint32 tile = 0; values && tile < selection->n_tiles; tile++) {
    if (values[tile] == PVA_MISSING || (tiles && !pva_id_set_contains(tiles, tile)))
      continue;
    spread.sum = pva_add(spread.sum, values[tile]);
    spread.n_tiles++;
    spread.n_active += values[tile] > 0;
    spread.busiest = values[tile] > spread.max ? tile : spread.busiest;
    spread.max = MAX(spread.max, values[tile]);
  }
  return spread;
}

static Spread read_spread(PvaSelection *selection, PvaTileSum what, const PvaIdSet *tiles) {
  g_autofree gint64 *values = pva_selection_sum(selection, what, PVA_ANY_PROGRAM);
  return spread_of(selection, values, tiles);
}

static void add_known(PvaFacts *facts, const char *label, PvaUnit unit, gint64 number) {
  if (number != PVA_MISSING)
    pva_facts_number(facts, label, unit, number);
}

static void add_identity(const PvaSelection *selection, PvaFacts *facts) {
  const PvaPrograms *programs = selection->programs;
  const PvaProgram *program = pva_programs_get(programs, selection->subject);
  pva_facts_heading(facts, "%s", program ? _("Program") : _("Programs"));
  if (program && program->name)
    pva_facts_text(facts, _("Name"), pva_programs_title(programs, selection->subject));
  if (program) {
    pva_facts_text(facts, _("Type"), pva_programs_type_name(programs, selection->subject))->ink =
        pva_program_ink(program);
    add_known(facts, _("Repeat count"), PVA_UNIT_COUNT, program->repeat_count);
  }
  if (program && program->callee != PVA_NONE)
    pva_facts_text(facts, _("Calls"), pva_programs_title(programs, program->callee))->link =
        PVA_LINK(PROGRAM, program->callee);
  if (program && program->streams)
    pva_facts_text(facts, _("Stream names"), pva_strings_get(programs->strings, program->streams));
  if (program && program->stream_ends)
    pva_facts_text(facts, _("Streams"),
                   program->stream_ends == PVA_STREAM_HOST            ? _("Host")
                   : program->stream_ends == PVA_STREAM_REMOTE_BUFFER ? _("Remote buffer")
                                                                      : _("Host and remote buffer"));
  if (selection->ids->len > 1)
    pva_facts_number(facts, _("Programs in all"), PVA_UNIT_COUNT, selection->ids->len);
  if (program && (program->type == PVA_PROGRAM_SANS || program->type == PVA_PROGRAM_SYNC_ANS)) {
    g_autoptr(GArray) tiles = pva_report_read_ids(selection->report, PVA_IDS_SYNC_TILES, selection->subject, NULL);
    add_known(facts, _("Tiles that take part"), PVA_UNIT_COUNT, tiles ? (gint64)tiles->len : PVA_MISSING);
  }
}

/* Returns how many executions were left out because a counter overflowed. */
static guint add_trace_totals(const PvaSelection *selection, PvaFacts *facts) {
  const PvaMeasured *measured = pva_report_measured(selection->report, NULL);
  PvaUnit unit = pva_report_target(selection->report)->time_unit;
  gint64 time = PVA_MISSING;
  guint n_overflows = 0;
  for (guint i = 0; measured && i < selection->ids->len; i++) {
    PvaProgramTime one = pva_measured_get(measured, pva_selection_id(selection, i));
    time = pva_add(time, pva_tree_times_self_time(selection->report, selection->programs, measured,
                                                  pva_selection_id(selection, i)));
    n_overflows += one.n_overflows;
  }
  /* A single step on an IPU needs no times of the tree, so it does not wait for the cost of every program. */
  gboolean needs_tree_times = selection->ids->len > 1 || !pva_report_has(selection->report, PVA_HAS_SERIAL_STEPS);
  const PvaTreeTimes *tree_times = measured && needs_tree_times ? pva_report_tree_times(selection->report, NULL) : NULL;
  if (tree_times && selection->subject != PVA_NONE && selection->ids->len > 1)
    time = tree_times->times[selection->subject].total;
  gint64 whole = tree_times ? tree_times->whole_time : 0;
  for (guint32 id = 0; measured && !tree_times && id < measured->n_programs; id++)
    whole = pva_add(whole, pva_tree_times_self_time(selection->report, selection->programs, measured, id));
  PvaProgramTime subject = pva_measured_get(measured, selection->subject);
  if (time == PVA_MISSING && subject.executions == PVA_MISSING)
    return n_overflows;
  const PvaRunSpan *run = pva_report_chosen_run(selection->report);
  if (run)
    pva_facts_heading(facts, _("In run %u"), run->id);
  else
    pva_facts_heading(facts, _("In the whole trace"));
  add_known(facts, _("Executions"), PVA_UNIT_COUNT, subject.executions);
  add_known(facts, _(pva_unit_measured_title(unit)), unit, time);
  add_known(facts, _("Share of all steps"), PVA_UNIT_RATIO, pva_ratio(time, whole));
  return n_overflows;
}

static void add_cycles(PvaSelection *selection, const PvaIdSet *tiles, PvaFacts *facts) {
  Spread measured = read_spread(selection, PVA_SUM_MEASURED, tiles);
  add_known(facts, _("Measured cycles, slowest tile"), PVA_UNIT_CYCLES, measured.max);
  add_known(facts, _("Estimated cycles, slowest tile"), PVA_UNIT_CYCLES,
            read_spread(selection, PVA_SUM_ESTIMATED, tiles).max);
  if (measured.max <= 0)
    return;
  pva_facts_number(facts, _("Slowest tile"), PVA_UNIT_ID, measured.busiest)->link = PVA_LINK(TILE, measured.busiest);
  pva_facts_number(facts, _("Active tiles"), PVA_UNIT_COUNT, measured.n_active);
  pva_facts_number(facts, _("Tile balance"), PVA_UNIT_RATIO,
                   pva_ratio(measured.sum, pva_multiply(measured.max, measured.n_tiles)));
  pva_facts_number(facts, _("Active tile balance"), PVA_UNIT_RATIO,
                   pva_ratio(measured.sum, pva_multiply(measured.max, measured.n_active)));
}

static void add_data(PvaSelection *selection, const PvaIdSet *tiles, PvaFacts *facts) {
  g_autofree gint64 *moved = pva_selection_sum(selection, PVA_SUM_SENT, PVA_ANY_PROGRAM);
  g_autofree gint64 *received = pva_selection_sum(selection, PVA_SUM_RECEIVED, PVA_ANY_PROGRAM);
  add_known(facts, _("Bytes sent"), PVA_UNIT_BYTES, spread_of(selection, moved, tiles).sum);
  add_known(facts, _("Bytes received"), PVA_UNIT_BYTES, spread_of(selection, received, tiles).sum);
  if (!moved || !received)
    return;
  for (guint32 tile = 0; tile < selection->n_tiles; tile++)
    moved[tile] = pva_add(moved[tile], received[tile]);
  Spread both = spread_of(selection, moved, tiles);
  add_known(facts, _("Data balance"), PVA_UNIT_RATIO, pva_ratio(both.sum, pva_multiply(both.max, both.n_tiles)));
}

static gint64 count_flops(PvaSelection *selection, const PvaIdSet *tiles) {
  const PvaGraph *graph = pva_report_graph(selection->report, NULL);
  gint64 flops = graph ? 0 : PVA_MISSING;
  for (guint i = 0; graph && i < selection->ids->len; i++) {
    const PvaNode *node = pva_graph_find_program(graph, pva_selection_id(selection, i));
    flops = node ? pva_add_bounded(flops, node->flops) : flops;
  }
  return graph || !pva_report_has(selection->report, PVA_HAS_FLOPS) ? flops
                                                                    : read_spread(selection, PVA_SUM_FLOPS, tiles).sum;
}

static void add_code(PvaSelection *selection, const PvaIdSet *tiles, PvaFacts *facts) {
  g_autofree gint64 *vertex_code = pva_selection_vertex_code(selection);
  Spread code = read_spread(selection, PVA_SUM_CODE, tiles);
  add_known(facts, _("Control and exchange code"), PVA_UNIT_BYTES, code.sum);
  add_known(facts, _("Most on one tile"), PVA_UNIT_BYTES, code.max);
  add_known(facts, _("Vertex code (shared)"), PVA_UNIT_BYTES, spread_of(selection, vertex_code, tiles).sum);
}

static void drop_empty_section(PvaFacts *facts) {
  if (pva_facts_nth(facts, facts->facts->len - 1)->is_heading)
    g_array_set_size(facts->facts, facts->facts->len - 1);
}

static void add_debug(const PvaSelection *selection, PvaFacts *facts) {
  const PvaProgram *program = &selection->programs->programs[pva_selection_id(selection, 0)];
  guint32 context = program->context;
  if (!context && program->compute_set != PVA_NONE)
    context = selection->programs->compute_sets[program->compute_set].context;
  pva_debug_describe(selection->report, context, facts);
}

PvaFacts *pva_program_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaSelection) selection = pva_selection_new(report, query, cancellable, error);
  if (!selection)
    return NULL;
  g_autoptr(PvaFacts) facts = pva_facts_new();
  gboolean has_vertices = pva_report_has(report, PVA_HAS_VERTICES);
  add_identity(selection, facts);
  guint n_overflows = add_trace_totals(selection, facts);
  pva_facts_heading(facts, "%s", selection->ids->len > 1 ? _("One execution of each step") : _("One execution"));
  if (has_vertices) {
    add_cycles(selection, query->tiles, facts);
    add_data(selection, query->tiles, facts);
  }
  add_known(facts, _("FLOPs"), PVA_UNIT_FLOPS, count_flops(selection, query->tiles));
  if (n_overflows || selection->n_overflows)
    pva_facts_text(facts, NULL, _("A cycle counter overflowed. What it timed is left out of these figures."))->ink =
        PVA_INK_WARNING;
  drop_empty_section(facts);
  if (has_vertices) {
    pva_facts_heading(facts, _("Code"));
    add_code(selection, query->tiles, facts);
    drop_empty_section(facts);
  }
  if (!(query->flags & PVA_DETAILS_NO_DEBUG) && selection->subject != PVA_NONE)
    add_debug(selection, facts);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&facts);
}
