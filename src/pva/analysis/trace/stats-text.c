/* The statistics of a range as facts and as a table. */
#include "pva/analysis/trace/stats.h"

gint64 pva_trace_nanoseconds(const PvaTrace *trace, const PvaReport *report, gint64 cycles) {
  return trace->unit == PVA_UNIT_CYCLES ? pva_target_nanoseconds(pva_report_target(report), cycles) : PVA_MISSING;
}

static void describe_tile_cycles(PvaFacts *facts, const PvaTally *total) {
  pva_facts_heading(facts, _("Tile-cycles: what each tile did, summed over the tiles"));
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    pva_facts_number(facts, _(pva_step_kinds[i].title), PVA_UNIT_CYCLES, total->tile_cycles[i])->ink =
        pva_step_kinds[i].ink;
}

static void describe_time(PvaFacts *facts, const PvaTraceStats *stats) {
  pva_facts_heading(facts, _("%s elapsed, by the step in progress, summed over lanes"),
                    _(pva_unit_title(stats->trace->unit)));
  for (guint i = 0; i < PVA_N_STEP_KINDS; i++)
    if (stats->trace->kinds & 1U << i)
      pva_facts_number(facts, _(pva_step_kinds[i].title), stats->trace->unit, stats->total.time[i])->ink =
          pva_step_kinds[i].ink;
}

static void describe_bytes(PvaFacts *facts, const PvaTally *total) {
  gboolean has_heading = FALSE;
  for (guint i = 0; i < PVA_N_COPY_KINDS; i++) {
    if (total->bytes_in[i] <= 0 && total->bytes_out[i] <= 0)
      continue;
    if (!has_heading)
      pva_facts_heading(facts, _("Bytes into and out of the tiles"));
    has_heading = TRUE;
    g_autofree char *in = g_strdup_printf(_("%s, in"), _(pva_copy_kinds[i].title));
    g_autofree char *out = g_strdup_printf(_("%s, out"), _(pva_copy_kinds[i].title));
    pva_facts_number(facts, in, PVA_UNIT_BYTES, total->bytes_in[i])->ink = pva_copy_kinds[i].ink;
    pva_facts_number(facts, out, PVA_UNIT_BYTES, total->bytes_out[i])->ink = pva_copy_kinds[i].ink;
  }
}

PvaFacts *pva_trace_stats_describe(const PvaTraceStats *stats, PvaReport *report) {
  const PvaTrace *trace = stats->trace;
  const PvaTally *total = &stats->total;
  gboolean has_tiles = total->slowest_work != PVA_MISSING;
  PvaFacts *facts = pva_facts_new();
  pva_facts_heading(facts, _("Range"));
  pva_facts_number(facts, _("From"), trace->unit, stats->from);
  pva_facts_number(facts, _("To"), trace->unit, stats->to);
  pva_facts_number(facts, _(pva_unit_title(trace->unit)), trace->unit, stats->to - stats->from);
  gint64 nanoseconds = pva_trace_nanoseconds(trace, report, stats->to - stats->from);
  if (nanoseconds != PVA_MISSING)
    pva_facts_number(facts, _("Time"), PVA_UNIT_NANOSECONDS, nanoseconds);
  pva_facts_number(facts, _("Steps"), PVA_UNIT_COUNT, total->n_steps);
  if (has_tiles) {
    pva_facts_number(facts, _("Tiles"), PVA_UNIT_COUNT, total->n_tiles);
    pva_facts_number(facts, _("Tile utilisation"), PVA_UNIT_RATIO, pva_tally_utilisation(total));
    pva_facts_number(facts, _("Tile balance"), PVA_UNIT_RATIO, pva_tally_balance(total));
    pva_facts_number(facts, _("FLOPs"), PVA_UNIT_FLOPS, total->flops);
  }
  if (total->n_overflows)
    pva_facts_text(facts, NULL, _("A cycle counter overflowed in this range, so its figures are not reliable."))->ink =
        PVA_INK_WARNING;
  else if (trace->note)
    pva_facts_text(facts, NULL, trace->note);
  if (has_tiles)
    describe_tile_cycles(facts, total);
  describe_time(facts, stats);
  describe_bytes(facts, total);
  return facts;
}

static void add_figure(PvaTable *table, guint *column, PvaColumn description, gint64 value) {
  if (*column == table->n_columns)
    pva_table_add_column(table, description);
  pva_table_set(table, table->n_rows - 1, (*column)++, PVA_NUMBER(value));
}

PvaTable *pva_trace_stats_tabulate(const PvaTraceStats *stats) {
  const PvaTrace *trace = stats->trace;
  PvaTable *table = pva_table_new(&(PvaColumn){"lane", N_("Lane"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE}, 1);
  for (guint i = 0; i < stats->lanes->len; i++) {
    const PvaTally *tally = &g_array_index(stats->lanes, PvaTally, i);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(pva_trace_lane(trace, tally->lane)->title));
    guint column = 1;
    if (trace->has_tiles) {
      add_figure(table, &column, (PvaColumn){"utilisation", _("Tile utilisation"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
                 pva_tally_utilisation(tally));
      add_figure(table, &column, (PvaColumn){"balance", _("Tile balance"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
                 pva_tally_balance(tally));
    }
    for (guint kind = 0; kind < (trace->has_tiles ? PVA_N_CYCLE_CLASSES : PVA_N_STEP_KINDS); kind++)
      if (trace->has_tiles || trace->kinds & 1U << kind)
        add_figure(table, &column,
                   (PvaColumn){pva_step_kinds[kind].key, _(pva_step_kinds[kind].title), trace->unit, PVA_COLUMN_SUM},
                   trace->has_tiles ? tally->tile_cycles[kind] : tally->time[kind]);
    if (stats->total.flops != PVA_MISSING)
      add_figure(table, &column, (PvaColumn){"flops", _("FLOPs"), PVA_UNIT_FLOPS, PVA_COLUMN_SUM}, tally->flops);
  }
  if (trace->has_tiles)
    pva_table_set_note(table, _("Cycles are summed over tiles."));
  return table;
}

PvaFacts *pva_trace_stats_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(report, query, cancellable, error);
  return stats ? pva_trace_stats_describe(stats, report) : NULL;
}

PvaTable *pva_trace_stats_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(report, query, cancellable, error);
  return stats ? pva_trace_stats_tabulate(stats) : NULL;
}
