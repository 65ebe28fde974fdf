#include "pva/analysis/insights/largest.h"

#include "pva/analysis/insights/scopes.h"
#include "pva/model/debug/describe.h"
#include "pva/model/figures.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"

#define N_TILES_LISTED 20

static guint32 only_tile(const PvaQuery *query) {
  return pva_id_set_count(query->tiles) == 1 ? pva_id_set_nth(query->tiles, 0) : PVA_NONE;
}

static PvaTable *list_tiles(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"tile", N_("Tile"), PVA_UNIT_ID},
      {"ipu", N_("IPU"), PVA_UNIT_ID},
      {"bytes_with_gaps", N_("With gaps"), PVA_UNIT_BYTES},
      {"share", N_("Of capacity"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
      {"gaps", N_("Gaps"), PVA_UNIT_BYTES},
      {"always_live", N_("Always live"), PVA_UNIT_BYTES},
      {"peak_step", N_("Peak step"), PVA_UNIT_ID},
      {"largest", N_("Largest at the peak"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
  };
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory)
    return NULL;
  guint32 tiles[N_TILES_LISTED];
  guint n_tiles = pva_memory_worst_tiles(memory, tiles, N_TILES_LISTED);
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < n_tiles; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    guint32 tile = tiles[i];
    gint64 needed = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile];
    g_autoptr(PvaPeak) peak = pva_model_peak_new(report, tile, NULL);
    const char *largest =
        peak && peak->largest->len ? pva_tensors_title(peak->tensors, g_array_index(peak->largest, guint32, 0)) : NULL;
    PvaRow *row = PVA_TABLE_ADD(table, PVA_LINK(TILE, tile), 0, PVA_NUMBER(tile),
                                PVA_NUMBER(tile / pva_report_target(report)->tiles_per_device), PVA_NUMBER(needed),
                                PVA_NUMBER(pva_ratio(needed, memory->capacity)),
                                PVA_NUMBER(pva_subtract(needed, memory->bytes[PVA_MEMORY_TOTAL][tile])),
                                PVA_NUMBER(memory->bytes[PVA_MEMORY_ALWAYS_LIVE][tile]),
                                PVA_NUMBER(peak ? peak->step : PVA_MISSING), PVA_TEXT(largest));
    row->marked = pva_memory_is_over(memory, tile);
  }
  return g_steal_pointer(&table);
}

static PvaTable *list_vertices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  enum { BYTES = 1 };
  static const PvaColumn columns[] = {
      {"name", N_("Vertex type"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"bytes", N_("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"code_bytes", N_("Code"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"state_bytes", N_("State"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"language", N_("Written in"), PVA_UNIT_TEXT},
  };
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < programs->n_vertex_types; id++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    gint64 code = pva_report_sum_figure(report, PVA_FIGURE_VERTEX_CODE_BYTES, id, query->tiles);
    gint64 state = PVA_MISSING;
    for (PvaFigure figure = PVA_FIGURE_VERTEX_DATA_BYTES; figure <= PVA_FIGURE_VERTEX_PADDING_BYTES; figure++)
      state = pva_add(state, pva_report_sum_figure(report, figure, id, query->tiles));
    const PvaVertexType *type = &programs->vertex_types[id];
    if (pva_add(code, state) > 0)
      PVA_TABLE_ADD(table, PVA_LINK_ON(VERTEX_TYPE, id, only_tile(query)), 0, PVA_TEXT(type->name),
                    PVA_NUMBER(pva_add(code, state)), PVA_NUMBER(code), PVA_NUMBER(state), PVA_TEXT(type->source));
  }
  pva_table_sort(table, BYTES, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("The report lists no vertex that takes memory here."));
  return g_steal_pointer(&table);
}

static PvaTable *list_exchanges(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  enum { CODE = 2 };
  static const PvaColumn columns[] = {
      {"name", N_("Exchange"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"type", N_("Type"), PVA_UNIT_TEXT},
      {"code_bytes", N_("Code"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"bytes_received", N_("Received"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"bytes_sent", N_("Sent"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
  };
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    if (!pva_program_moves_data(program))
      continue;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    gint64 code = pva_report_sum_figure(report, PVA_FIGURE_EXCHANGE_CODE_BYTES, id, query->tiles);
    gint64 received = pva_report_sum_figure(report, PVA_FIGURE_BYTES_RECEIVED, id, query->tiles);
    gint64 sent = pva_report_sum_figure(report, PVA_FIGURE_BYTES_SENT, id, query->tiles);
    PvaText buffer;
    if (code > 0 || received > 0 || sent > 0)
      PVA_TABLE_ADD(table, PVA_LINK_ON(PROGRAM, id, only_tile(query)), 0, PVA_TEXT(pva_programs_title(programs, id)),
                    PVA_TEXT(pva_programs_type_name(programs, id)), PVA_NUMBER(code), PVA_NUMBER(received),
                    PVA_NUMBER(sent), PVA_TEXT(pva_debug_source(debug, program->context, &buffer)))
          ->ink = pva_program_ink(program);
  }
  pva_table_sort(table, CODE, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("The report lists no exchange that takes part here."));
  return g_steal_pointer(&table);
}

enum { VARIABLE_BYTES = 1, N_VARIABLE_COLUMNS = 7 };

/* On an IPU a variable's name is its scope already. */
static PvaTable *new_variable_table(PvaReport *report) {
  const PvaColumn columns[N_VARIABLE_COLUMNS] = {
      {"name", pva_word(report, PVA_WORD_VARIABLE), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"bytes", N_("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"share", N_("Of the peak"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
      {"type", N_("Type"), PVA_UNIT_TEXT},
      {"shape", N_("Shape"), PVA_UNIT_TEXT},
      {"scope", N_("Scope"), PVA_UNIT_TEXT,
       pva_report_has(report, PVA_HAS_USER_NAMES) ? PVA_COLUMN_OPTIONAL : PVA_COLUMN_WIDE},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
  };
  return pva_table_new(columns, N_VARIABLE_COLUMNS);
}

static void add_variable(PvaTable *table, const PvaTensors *tensors, const PvaDebug *debug, PvaLink link, gint64 bytes,
                         gint64 peak_bytes) {
  guint32 context = pva_tensor_context(tensors, link.id);
  PvaText buffer;
  PVA_TABLE_ADD(table, link, 0, PVA_TEXT(pva_tensors_title(tensors, link.id)), PVA_NUMBER(bytes),
                PVA_NUMBER(pva_ratio(bytes, peak_bytes)), PVA_TEXT(pva_debug_type(debug, context)),
                PVA_TEXT(pva_debug_shape(debug, context)), PVA_TEXT(pva_debug_scope(debug, context)),
                PVA_TEXT(pva_debug_source(debug, context, &buffer)));
}

typedef struct {
  const PvaTensors *tensors;
  const PvaDebug *debug;
  guint32 step;
  gint64 always_live;
  gint64 bytes;
} LivePeak;

/* The bytes of each tensor at the peak of some tiles together. */
static gint64 *find_peak(PvaReport *report, const PvaIdSet *tiles, PvaLiveKind kind, LivePeak *peak, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  peak->tensors = liveness ? pva_report_tensors(report, error) : NULL;
  if (!peak->tensors)
    return NULL;
  peak->debug = pva_report_debug(report, NULL);
  g_autofree gint64 *curve = pva_tensors_curve(peak->tensors, liveness, tiles, PVA_NONE, &peak->always_live);
  peak->step = pva_liveness_model_peak(liveness, curve);
  peak->bytes = pva_add(curve[peak->step], peak->always_live);
  return pva_tensors_live_bytes(peak->tensors, liveness, tiles, peak->step, kind);
}

static void note_peak(PvaTable *table, const LivePeak *peak) {
  pva_table_set_note(table, _("The model peaks at step %u. In all, %s is live there, and %s of that always."),
                     peak->step, pva_short(PVA_UNIT_BYTES, peak->bytes).text,
                     pva_short(PVA_UNIT_BYTES, peak->always_live).text);
}

/* Only where some row has much. */
static void add_padding_column(PvaTable *table, const PvaTensors *tensors) {
  guint column = PVA_NONE;
  for (guint row = 0; row < table->n_rows; row++) {
    const PvaTensor *tensor = pva_tensors_get(tensors, table->rows[row].link.id);
    if (!tensor || !tensor->padding)
      continue;
    if (column == PVA_NONE)
      column = pva_table_add_column(table, (PvaColumn){"padding_bytes", _("Padding"), PVA_UNIT_BYTES});
    pva_table_set(table, row, column, PVA_NUMBER(tensor->padding_bytes));
  }
}

static PvaTable *list_live(PvaReport *report, const PvaQuery *query, PvaLiveKind kind, GError **error) {
  LivePeak peak;
  g_autofree gint64 *bytes = find_peak(report, query->tiles, kind, &peak, error);
  if (!bytes)
    return NULL;
  PvaTable *table = new_variable_table(report);
  for (guint32 id = 0; id < peak.tensors->tensors->len; id++)
    if (bytes[id] > 0)
      add_variable(table, peak.tensors, peak.debug, PVA_LINK_ON(TENSOR, id, only_tile(query)), bytes[id], peak.bytes);
  add_padding_column(table, peak.tensors);
  pva_table_sort(table, VARIABLE_BYTES, TRUE);
  note_peak(table, &peak);
  return table;
}

static PvaTable *list_sources(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  gboolean needs_scopes = !pva_report_has(report, PVA_HAS_USER_NAMES);
  const PvaColumn columns[] = {
      {"source", N_("Source line"), PVA_UNIT_TEXT},
      {"bytes", N_("Size"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"share", N_("Of the peak"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
      {"variables", pva_word(report, PVA_WORD_VARIABLES), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"largest", N_("Largest at the peak"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
  };
  LivePeak peak;
  g_autofree gint64 *bytes =
      pva_report_debug(report, error) ? find_peak(report, query->tiles, PVA_ANY_LIVE, &peak, error) : NULL;
  if (!bytes)
    return NULL;
  g_autoptr(GArray) sums =
      pva_sum_scopes(peak.tensors, peak.debug, bytes, needs_scopes ? PVA_BY_SCOPE_AND_LINE : PVA_BY_LINE);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  if (needs_scopes)
    pva_table_add_column(table, (PvaColumn){"scope", _("Scope"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE});
  for (guint i = 0; i < sums->len; i++) {
    const PvaScopeSum *sum = &g_array_index(sums, PvaScopeSum, i);
    PvaText buffer;
    PVA_TABLE_ADD(table, PVA_LINK_ON(TENSOR, sum->largest, only_tile(query)), 0,
                  PVA_TEXT(pva_debug_source(peak.debug, pva_tensor_context(peak.tensors, sum->largest), &buffer)),
                  PVA_NUMBER(sum->bytes), PVA_NUMBER(pva_ratio(sum->bytes, peak.bytes)), PVA_NUMBER(sum->n_tensors),
                  PVA_TEXT(pva_tensors_title(peak.tensors, sum->largest)));
    if (needs_scopes)
      pva_table_set(table, i, G_N_ELEMENTS(columns), PVA_TEXT(sum->name));
  }
  note_peak(table, &peak);
  return table;
}

static PvaTable *list_at_peak(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return list_live(report, query, PVA_NOT_ALWAYS_LIVE, error);
}

static PvaTable *list_always_live(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return list_live(report, query, PVA_ALWAYS_LIVE, error);
}

static PvaTable *list_float32(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaMemory *memory = pva_report_memory(report, error);
  const PvaDebug *debug = memory && pva_report_tensors(report, error) ? pva_report_debug(report, error) : NULL;
  if (!debug)
    return NULL;
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  guint32 tiles[PVA_N_WORST_TILES];
  guint n_tiles = pva_memory_worst_tiles(memory, tiles, has_tiles ? PVA_N_WORST_TILES : 1);
  PvaTable *table = new_variable_table(report);
  guint step_column = pva_table_add_column(table, (PvaColumn){"peak_step", _("Peak step"), PVA_UNIT_ID});
  guint tile_column = has_tiles ? pva_table_add_column(table, (PvaColumn){"tile", _("Tile"), PVA_UNIT_ID}) : PVA_NONE;
  for (guint t = 0; t < n_tiles; t++) {
    g_autoptr(PvaPeak) peak = pva_model_peak_new(report, tiles[t], NULL);
    for (guint i = 0; peak && i < peak->largest->len; i++) {
      guint32 id = g_array_index(peak->largest, guint32, i);
      if (!pva_type_is_float32(pva_debug_type(debug, pva_tensor_context(peak->tensors, id))))
        continue;
      add_variable(table, peak->tensors, debug, PVA_LINK_ON(TENSOR, id, peak->tile), peak->by_tensor[id], peak->bytes);
      pva_table_set(table, table->n_rows - 1, step_column, PVA_NUMBER(peak->step));
      if (has_tiles)
        pva_table_set(table, table->n_rows - 1, tile_column, PVA_NUMBER(peak->tile));
    }
  }
  pva_table_sort(table, VARIABLE_BYTES, TRUE);
  if (!has_tiles)
    pva_table_set_note(table, table->n_rows ? _("Live at the peak.") : _("No float32 buffer is live at the peak."));
  else
    pva_table_set_note(table, table->n_rows ? _("Live at the peak of each of the five worst tiles.")
                                            : _("No float32 variable is live at the peaks of the five worst tiles."));
  return table;
}

const PvaRanking pva_rankings[PVA_N_RANKINGS] = {
    {"worst_tiles", N_("Worst Tiles"), list_tiles, PVA_HAS_TILES, FALSE},
    {"at_peak", N_("Live at the Peak"), list_at_peak, PVA_HAS_LIVENESS, TRUE},
    {"always_live", N_("Always Live"), list_always_live, PVA_HAS_LIVENESS, TRUE},
    {"by_source", N_("By Source Line"), list_sources, PVA_HAS_LIVENESS, TRUE},
    {"float32", N_("Float32"), list_float32, PVA_HAS_LIVENESS, FALSE},
    {"vertices", N_("Vertices"), list_vertices, PVA_HAS_VERTICES, TRUE},
    {"exchanges", N_("Exchanges"), list_exchanges, PVA_HAS_VERTICES, TRUE},
};

gboolean pva_ranking_applies(const PvaRanking *ranking, PvaReport *report) {
  return pva_report_has(report, PVA_HAS_MEMORY | ranking->concerns);
}

const PvaRanking *pva_ranking_find(const char *key) {
  for (guint i = 0; i < PVA_N_RANKINGS; i++)
    if (g_str_equal(pva_rankings[i].key, key))
      return &pva_rankings[i];
  return NULL;
}

GPtrArray *pva_ranking_scopes(PvaReport *report, GError **error) {
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory)
    return NULL;
  const PvaTarget *target = pva_report_target(report);
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  GPtrArray *scopes = g_ptr_array_new_with_free_func((GDestroyNotify)pva_id_set_unref);
  guint32 tiles[PVA_N_WORST_TILES];
  guint n_tiles = pva_memory_worst_tiles(memory, tiles, has_tiles ? PVA_N_WORST_TILES : 1);
  for (guint i = 0; i < n_tiles; i++)
    g_ptr_array_add(scopes, pva_id_set_new_one(tiles[i]));
  if (has_tiles || n_tiles == 0)
    g_ptr_array_add(scopes, NULL);
  for (guint32 device = 0; has_tiles && target->n_devices > 1 && device < target->n_devices; device++) {
    g_autoptr(PvaIdSet) one = pva_id_set_new_one(device);
    g_ptr_array_add(scopes, pva_target_tiles_of(target, one));
  }
  return scopes;
}

char *pva_ranking_scope_title(PvaReport *report, const PvaIdSet *tiles) {
  if (!tiles)
    return g_strdup(_("Whole model"));
  guint32 per_device = pva_report_target(report)->tiles_per_device;
  g_autofree char *list = pva_id_set_to_string(tiles);
  if (!pva_report_has(report, PVA_HAS_TILES))
    return g_strdup_printf(ngettext("Device %s", "Devices %s", tiles->n_ids), list);
  if (tiles->n_ranges == 1 && tiles->n_ids == per_device && tiles->ranges[0].first % per_device == 0)
    return g_strdup_printf(_("IPU %u"), tiles->ranges[0].first / per_device);
  return g_strdup_printf(ngettext("Tile %s", "Tiles %s", tiles->n_ids), list);
}
