#include "pva/analysis/memory/live-step.h"

#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/source-columns.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/analysis/program/details.h"
#include "pva/model/tensors.h"

#define MAX_LISTED_ANCESTORS 12

guint32 pva_live_peak_step(PvaReport *report, const PvaQuery *query, GError **error) {
  g_auto(PvaSelectedTiles) selected = {0};
  if (!pva_live_selection_init(&selected, report, query, error))
    return PVA_NONE;
  const PvaIdSet *tiles = selected.columns[0].tiles;
  gint64 always_live;
  g_autofree gint64 *all = pva_live_curve(report, tiles, PVA_NONE, &always_live, error);
  if (!all)
    return PVA_NONE;
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  guint32 n_steps = liveness->n_steps;
  g_autofree gint64 *own = query->subject.kind == PVA_LINK_TENSOR && query->subject.id != PVA_NONE
                               ? pva_live_curve(report, tiles, query->subject.id, &always_live, NULL)
                               : NULL;
  if (n_steps == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This program has no steps."));
    return PVA_NONE;
  }
  guint32 peak = 0;
  for (guint32 step = 1; step < n_steps; step++)
    if (own && own[step] != own[peak] ? own[step] > own[peak]
                                      : all[step] > all[peak] && !pva_range_has(liveness->profiler_steps, step))
      peak = step;
  return peak;
}

/* The steps of the query, which are at least one and all in the report. */
static PvaIdSet *steps_of(PvaReport *report, const PvaQuery *query, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  if (!liveness)
    return NULL;
  guint32 count = pva_id_set_count(query->ids);
  guint32 last = count ? pva_id_set_nth(query->ids, count - 1) : pva_live_peak_step(report, query, error);
  if (last == PVA_NONE && count == 0)
    return NULL;
  if (last >= liveness->n_steps) {
    pva_fail(error, PVA_ERROR_USAGE, _("There is no step %u: they run from 0 to %u."), last,
             MAX(liveness->n_steps, 1) - 1);
    return NULL;
  }
  return count ? pva_id_set_ref(query->ids) : pva_id_set_new_one(last);
}

static gint64 live_bytes_at(PvaReport *report, const PvaIdSet *tiles, guint32 step, gint64 *always_live) {
  g_autofree gint64 *curve = pva_live_curve(report, tiles, PVA_NONE, always_live, NULL);
  return curve ? curve[step] : (*always_live = PVA_MISSING);
}

static void add_step_columns(PvaTable *table, const PvaIdSet *steps, guint n_steps) {
  for (guint i = 0; i < n_steps; i++) {
    g_autofree char *key = g_strdup_printf("step_%u", pva_id_set_nth(steps, i));
    g_autofree char *title = g_strdup_printf(_("Step %u"), pva_id_set_nth(steps, i));
    pva_table_add_column(table, (PvaColumn){key, title, PVA_UNIT_BYTES, PVA_COLUMN_SUM});
  }
  pva_table_add_column(table, (PvaColumn){"change", _("Change"), PVA_UNIT_BYTES, PVA_COLUMN_SUM | PVA_COLUMN_DELTA});
  table->is_comparison = TRUE;
}

/* `bytes` has an array by tensor for each column. The column after those is the share of `whole`, or the change. */
static void add_rows(const PvaSourceColumns *source_columns, const PvaTensors *tensors, GPtrArray *bytes, guint32 tile,
                     gint64 whole) {
  PvaTable *table = source_columns->table;
  for (guint32 id = 0; id < tensors->tensors->len; id++) {
    PvaCell cells[PVA_MAX_SELECTION_COLUMNS + 3] = {0};
    gint64 least = G_MAXINT64;
    gint64 most = 0;
    for (guint i = 0; i < bytes->len; i++) {
      cells[1 + i].number = ((gint64 *)bytes->pdata[i])[id];
      least = MIN(least, cells[1 + i].number);
      most = MAX(most, cells[1 + i].number);
    }
    if (most == 0)
      continue;
    cells[0] = PVA_TEXT(pva_tensors_title(tensors, id));
    cells[1 + bytes->len].number =
        table->is_comparison ? cells[bytes->len].number - cells[1].number : pva_ratio(cells[1].number, whole);
    pva_table_add_row(table, PVA_LINK_ON(TENSOR, id, tile), 0, cells, bytes->len + 2)->marked =
        table->is_comparison && least != most;
    pva_source_columns_fill_row(source_columns, g_array_index(tensors->tensors, PvaTensor, id).context);
  }
}

PvaTable *pva_live_variables(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaIdSet) steps = steps_of(report, query, error);
  const PvaTensors *tensors = steps ? pva_report_tensors(report, error) : NULL;
  g_auto(PvaSelectedTiles) selected = {0};
  if (!tensors || !pva_live_selection_init(&selected, report, query, error))
    return NULL;
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  guint32 first = pva_id_set_nth(steps, 0);
  gboolean is_by_step = steps->n_ids > 1 && query->mode != PVA_ALWAYS_LIVE;
  g_autoptr(GPtrArray) bytes = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < (is_by_step ? MIN(steps->n_ids, PVA_MAX_STEP_COLUMNS) : selected.n_columns); i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    g_ptr_array_add(bytes, pva_tensors_live_bytes(tensors, liveness, selected.columns[is_by_step ? 0 : i].tiles,
                                                  is_by_step ? pva_id_set_nth(steps, i) : first, query->mode));
  }
  PvaTable *table = pva_table_new(NULL, 0);
  pva_table_add_column(table, (PvaColumn){"name", pva_variable_noun(report), PVA_UNIT_TEXT, PVA_COLUMN_WIDE});
  if (is_by_step) {
    add_step_columns(table, steps, bytes->len);
  } else {
    pva_selected_tiles_add_columns(&selected, table, PVA_COLUMN_SUM);
    pva_table_add_column(
        table, (PvaColumn){"share", _("Share"), PVA_UNIT_RATIO, PVA_COLUMN_SUM | PVA_COLUMN_BAR | PVA_COLUMN_SINGLE});
  }
  PvaSourceColumns source_columns = pva_source_columns_add(table, report, TRUE);
  gint64 always_live;
  gint64 rest = live_bytes_at(report, selected.columns[0].tiles, first, &always_live);
  add_rows(&source_columns, tensors, bytes, pva_selected_tiles_only_tile(&selected, report),
           pva_add(rest, always_live));
  pva_table_sort(table, 1, TRUE);

  gint64 shared =
      query->mode & PVA_NOT_ALWAYS_LIVE ? pva_tensors_shared_bytes(tensors, selected.columns[0].tiles, first) : 0;
  if (table->n_rows == 0)
    pva_table_set_note(table, "%s", _("Nothing of this kind is live here."));
  else if (is_by_step && steps->n_ids > bytes->len)
    pva_table_set_note(table, _("Only the first %u steps are compared."), bytes->len);
  else if (shared > 0 && !is_by_step)
    pva_table_set_note(table, _("The total counts %s twice, where a result overwrites its operand."),
                       pva_short(PVA_UNIT_BYTES, shared).text);
  return table;
}

static void add_position_in_program(PvaFacts *facts, PvaReport *report, guint32 step) {
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  guint32 path[MAX_LISTED_ANCESTORS];
  guint depth = 0;
  for (; step != PVA_NONE && depth < G_N_ELEMENTS(path); step = liveness->steps[step].parent)
    if (pva_programs_get(programs, liveness->steps[step].program))
      path[depth++] = step;
  if (depth)
    pva_facts_heading(facts, "%s", _("Place in the program"));
  while (depth-- > 0) {
    guint32 id = liveness->steps[path[depth]].program;
    const char *type = pva_programs_type_name(programs, id);
    g_autofree char *numbered = g_strdup_printf(_("Step %u"), path[depth]);
    const PvaProgram *program = pva_programs_get(programs, id);
    PvaFact *fact = pva_facts_text(facts, type,
                                   program->name      ? pva_programs_title(programs, id)
                                   : program->streams ? pva_strings_get(programs->strings, program->streams)
                                                      : numbered);
    fact->link = PVA_LINK(PROGRAM, id);
    fact->ink = pva_program_ink(program);
  }
}

/* One tile can be over capacity although the sum of the tiles is not. */
static void add_fullest_tile(PvaFacts *facts, PvaReport *report, const PvaIdSet *tiles, guint32 step) {
  const PvaTarget *target = pva_report_target(report);
  g_autofree gint64 *bytes = pva_live_bytes_by_tile(report, step, NULL);
  guint32 fullest = PVA_NONE;
  guint32 n_over = 0;
  for (guint32 tile = 0; bytes && tile < target->n_tiles; tile++) {
    if (tiles && !pva_id_set_contains(tiles, tile))
      continue;
    fullest = fullest == PVA_NONE || bytes[tile] > bytes[fullest] ? tile : fullest;
    n_over += pva_target_bytes_per_tile(target) != PVA_MISSING && bytes[tile] > pva_target_bytes_per_tile(target);
  }
  if (fullest == PVA_NONE)
    return;
  pva_facts_text(facts, _("Fullest at this step"), pva_tile_or_device_title(report, FALSE, fullest).text)->link =
      PVA_LINK_ON(LIVENESS_STEP, step, fullest);
  pva_facts_number(facts, _("Live on it"), PVA_UNIT_BYTES, bytes[fullest]);
  if (n_over)
    pva_facts_number(facts, _("Tiles over capacity"), PVA_UNIT_COUNT, n_over)->ink = PVA_INK_WORSE;
}

static void add_room(PvaFacts *facts, gint64 room) {
  if (room != PVA_MISSING)
    pva_facts_number(facts, room < 0 ? _("Over capacity by") : _("Below capacity by"), PVA_UNIT_BYTES, ABS(room))->ink =
        room < 0 ? PVA_INK_WORSE : PVA_INK_NONE;
}

PvaFacts *pva_live_step_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaIdSet) steps = steps_of(report, query, error);
  g_auto(PvaSelectedTiles) selected = {0};
  if (!steps || !pva_live_selection_init(&selected, report, query, error))
    return NULL;
  PvaIdSet *tiles = selected.columns[0].tiles;
  guint32 step = pva_id_set_nth(steps, 0);
  gint64 always_live;
  gint64 rest = live_bytes_at(report, tiles, step, &always_live);
  PvaFacts *facts = pva_facts_new();
  pva_facts_heading(facts, "%s", _("Live memory"));
  pva_facts_number(facts, _("Step"), PVA_UNIT_ID, step);
  if (pva_range_has(pva_report_liveness(report, NULL)->profiler_steps, step))
    pva_facts_text(facts, NULL, _("This step is the profiler’s, and no part of the model."))->ink = PVA_INK_WARNING;
  pva_facts_number(facts, _("Live"), PVA_UNIT_BYTES, pva_add(always_live, rest));
  pva_facts_number(facts, _("Always live"), PVA_UNIT_BYTES, always_live);
  pva_facts_number(facts, _("Not always live"), PVA_UNIT_BYTES, rest);
  if (pva_selected_tiles_only_tile(&selected, report) != PVA_NONE)
    add_room(facts, pva_subtract(pva_target_bytes_per_tile(pva_report_target(report)), pva_add(always_live, rest)));
  else if (pva_report_has(report, PVA_HAS_TILES))
    add_fullest_tile(facts, report, tiles, step);
  add_position_in_program(facts, report, step);
  g_autoptr(PvaFacts) details =
      pva_program_facts(report, PVA_QUERY(.tiles = tiles, .subject = PVA_LINK(LIVENESS_STEP, step)), cancellable, NULL);
  if (details)
    pva_facts_append(facts, details);
  return facts;
}
