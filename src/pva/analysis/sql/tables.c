#include "pva/analysis/sql/tables.h"

#include "pva/analysis/graph/listing.h"
#include "pva/analysis/graph/sources.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/tree.h"
#include "pva/analysis/sql/events.h"
#include "pva/analysis/summary/summary.h"
#include "pva/analysis/trace/allocators.h"
#include "pva/analysis/trace/device-time.h"
#include "pva/model/tensors.h"

static guint32 count_tiles(PvaReport *report, GError **error) {
  return pva_report_require(report, PVA_HAS_VARIABLES, error) ? pva_report_target(report)->n_tiles : PVA_NONE;
}

static guint32 count_steps(PvaReport *report, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  return liveness ? liveness->n_steps : PVA_NONE;
}

static PvaTable *list_variables(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  if (!pva_report_require(report, PVA_HAS_VARIABLES, error))
    return NULL;
  if (pva_report_target(report)->n_tiles == 1 || pva_report_has(report, PVA_HAS_LIVENESS))
    return pva_variable_table(report, query, cancellable, error);
  pva_fail(
      error, PVA_ERROR_NOT_RECORDED,
      _("The report does not say which variables of its tiles belong together. “tile_variables” has each tile’s."));
  return NULL;
}

static PvaTable *list_live(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  return pva_live_variables(report, PVA_QUERY(.ids = query->ids, .mode = query->mode), cancellable, error);
}

static PvaTable *list_programs(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  return pva_ask_tree(question, NULL, cancellable, error);
}

static PvaTable *list_operations(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaQuestion) question = pva_question_new(report, query, NULL, NULL);
  return pva_ask_operations(question, NULL, cancellable, error);
}

/* What the report states of each run, with where the trace has it. */
static PvaTable *list_runs(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaRuns *runs = pva_report_runs(report, NULL);
  PvaUnit unit = pva_report_target(report)->time_unit;
  PvaTable *table = pva_summary_runs(report, query, cancellable, error);
  guint time = pva_table_find_column(table, unit == PVA_UNIT_CYCLES ? "run_cycles" : "run_nanoseconds");
  guint from = pva_table_add_column(table, (PvaColumn){"from", "", unit});
  guint start = pva_table_add_column(table, (PvaColumn){"start", "", unit});
  guint to = pva_table_add_column(table, (PvaColumn){"to", "", unit});
  g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); /* by id, plus one */
  for (guint row = 0; row < table->n_rows; row++)
    g_hash_table_insert(rows, GUINT_TO_POINTER(table->rows[row].link.id), GUINT_TO_POINTER(row + 1));
  for (guint i = 0; runs && i < runs->spans->len; i++) {
    const PvaRunSpan *run = &g_array_index(runs->spans, PvaRunSpan, i);
    guint listed = GPOINTER_TO_UINT(g_hash_table_lookup(rows, GUINT_TO_POINTER(run->id)));
    if (!listed)
      PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(run->id), PVA_TEXT(run->name));
    guint row = (listed ? listed : table->n_rows) - 1;
    pva_table_set(table, row, time, PVA_NUMBER(pva_run_time(run)));
    pva_table_set(table, row, from, PVA_NUMBER(run->from));
    pva_table_set(table, row, start, PVA_NUMBER(run->start));
    pva_table_set(table, row, to, PVA_NUMBER(run->to));
  }
  return table;
}

static const PvaGraph *first_graph(PvaReport *report, GError **error) {
  PvaGraphSource source;
  return pva_graph_choose_source(report, NULL, &source, error) ? pva_graph_from(report, source, error) : NULL;
}

static PvaTable *list_nodes(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaGraph *graph = first_graph(report, error);
  return graph ? pva_graph_nodes_table(graph) : NULL;
}

static PvaTable *list_edges(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"from", "", PVA_UNIT_ID}, {"to", "", PVA_UNIT_ID}, {"directed", "", PVA_UNIT_ID}};
  const PvaGraph *graph = first_graph(report, error);
  PvaTable *table = graph ? pva_table_new(columns, G_N_ELEMENTS(columns)) : NULL;
  for (guint32 id = 0; graph && id < graph->edges->len; id++) {
    const PvaEdge *edge = pva_graph_edge(graph, id);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(edge->from), PVA_NUMBER(edge->to),
                  PVA_NUMBER(!edge->is_undirected));
  }
  return table;
}

static PvaTable *list_columns(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn own[] = {
      {"table_name", "", PVA_UNIT_TEXT}, {"name", "", PVA_UNIT_TEXT}, {"type", "", PVA_UNIT_TEXT}};
  PvaTable *table = pva_table_new(own, G_N_ELEMENTS(own));
  for (const PvaSqlTable *spec = pva_sql_tables; spec->name; spec++) {
    g_autoptr(GArray) columns = pva_sql_columns(spec);
    for (guint c = 0; c < columns->len; c++) {
      const PvaSqlColumn *column = &g_array_index(columns, PvaSqlColumn, c);
      PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(spec->name), PVA_TEXT(column->name),
                    PVA_TEXT(pva_sql_type_name(column->type)));
    }
  }
  return table;
}

#define MEASURES                                                                                                       \
  "bytes bytes_with_gaps non_interleaved non_interleaved_with_gaps interleaved interleaved_with_gaps overflowed "      \
  "overflowed_with_gaps always_live not_always_live_peak free_bytes"
#define ORIGIN "type:t shape:t source:t scope:t"
#define VARIABLE "name:t bytes category:t address bank live:t " ORIGIN
#define STATE "vertex_data_bytes edge_pointer_bytes copy_pointer_bytes descriptor_bytes padding_bytes"
#define OPTION "name:t value:t source:t"

const PvaSqlTable pva_sql_tables[] = {
    {"tiles", "tile ipu physical_id " MEASURES, pva_usage_table},
    {"ipus", "ipu " MEASURES " tiles_over", pva_usage_table, {.flags = PVA_USAGE_BY_DEVICE}},
    {"variables", VARIABLE, list_variables},
    {"tile_variables", "tile " VARIABLE, pva_variable_table, .count_parts = count_tiles},
    {"compute_sets", "name:t bytes vertices " STATE " source:t scope:t", pva_compute_set_memory},
    {"vertices", "name:t bytes language:t code_bytes " STATE, pva_vertex_memory},
    {"exchanges", "name:t bytes kind:t bytes_sent bytes_received source:t scope:t", pva_exchange_memory},
    {"allocators", "name:t device peak_bytes", pva_allocators_table},
    {"steps", "step name:t kind:t live_bytes not_always_live change", pva_live_steps_table},
    {"always_live_variables", "name:t bytes share:r " ORIGIN, pva_live_variables, {.mode = PVA_ALWAYS_LIVE}},
    {"not_always_live_variables",
     "step name:t bytes share:r " ORIGIN,
     list_live,
     {.mode = PVA_NOT_ALWAYS_LIVE},
     count_steps},
    {"programs",
     "id step name:t type:t root:t streams:t depth repeat_count code_bytes estimated_cycles cycles nanoseconds share:r "
     "executions "
     "flops",
     list_programs},
    {"operations",
     "name:t type:t scope:t source:t layer:t launch:t code_bytes memory_bytes estimated_cycles cycles nanoseconds "
     "total_nanoseconds share:r steps executions mean_cycles mean_nanoseconds flops bytes_accessed flops_per_second "
     "bytes_per_second intensity:r bound:t share_of_roof:r gain_nanoseconds",
     list_operations},
    {"nodes", "node name:t kind:t type:t scope:t shape:t caller", list_nodes},
    {"edges", "from to directed", list_edges},
    {"events", PVA_SQL_EVENT_COLUMNS, .is_large = TRUE},
    {"runs", "run name:t started:t programs steps host_nanoseconds run_cycles run_nanoseconds from start to",
     list_runs},
    {"device_times",
     "device events busy_nanoseconds compute_nanoseconds exposed_communication_nanoseconds exposed_copy_nanoseconds "
     "idle_nanoseconds",
     pva_devices_table},
    {"devices", "device kind:t name:t capacity_bytes peak_flops_per_second peak_bytes_per_second", pva_summary_devices},
    {"modules", "name:t id bytes nanoseconds runs", pva_summary_modules},
    {"compilation_options", OPTION, pva_summary_options, {.mode = PVA_OPTION_COMPILATION}},
    {"target_options", OPTION, pva_summary_options, {.mode = PVA_OPTION_TARGET}},
    {"execution_options", OPTION " run", pva_summary_options, {.mode = PVA_OPTION_EXECUTION}},
    {"columns", "table_name:t name:t type:t", list_columns},
    {NULL},
};

const PvaSqlTable *pva_sql_find_table(const char *name) {
  for (const PvaSqlTable *table = pva_sql_tables; table->name; table++)
    if (g_str_equal(table->name, name))
      return table;
  return NULL;
}

static void clear_column(gpointer column) {
  g_free(((PvaSqlColumn *)column)->name);
}

GArray *pva_sql_columns(const PvaSqlTable *table) {
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(PvaSqlColumn));
  g_auto(GStrv) words = g_strsplit(table->columns, " ", -1);
  g_array_set_clear_func(columns, clear_column);
  for (GStrv word = words; *word; word++) {
    PvaSqlColumn column = {g_strndup(*word, strcspn(*word, ":")), g_str_has_suffix(*word, ":t")   ? PVA_SQL_TEXT
                                                                  : g_str_has_suffix(*word, ":r") ? PVA_SQL_REAL
                                                                                                  : PVA_SQL_INTEGER};
    g_array_append_val(columns, column);
  }
  return columns;
}

const char *pva_sql_type_name(PvaSqlType type) {
  return type == PVA_SQL_TEXT ? "TEXT" : type == PVA_SQL_REAL ? "REAL" : "INTEGER";
}

char *pva_sql_describe_tables(void) {
  g_autoptr(GString) names = g_string_new("");
  for (const PvaSqlTable *table = pva_sql_tables; table->name; table++)
    g_string_append_printf(names, names->len ? ", %s" : "%s", table->name);
  return g_strdup_printf(_("The tables are %s."), names->str);
}

/* Where a column comes from, beside a column of the answer and PVA_NONE. */
enum { FROM_DEPTH = G_MAXINT - 1, FROM_PART };

typedef struct {
  PvaSqlRows base;
  PvaTable *answer; /* may be NULL */
  guint32 part;
  guint sources[];
} AnswerRows;

static PvaSqlValue get_cell(PvaSqlRows *rows, guint32 row, guint column) {
  const AnswerRows *self = (AnswerRows *)rows;
  guint source = self->sources[column];
  if (source == PVA_NONE)
    return pva_sql_text(NULL);
  if (source >= FROM_DEPTH)
    return pva_sql_integer(source == FROM_PART ? self->part : self->answer->rows[row].depth);
  PvaUnit unit = self->answer->columns[source].unit;
  gint64 number = pva_table_number(self->answer, row, source);
  if (unit == PVA_UNIT_TEXT)
    return pva_sql_text(pva_table_text(self->answer, row, source));
  if (pva_unit_is_fraction(unit) && number != PVA_MISSING)
    return (PvaSqlValue){PVA_SQL_REAL, .real = (double)number / PVA_RATIO_ONE};
  return pva_sql_integer(number);
}

static void free_answer(PvaSqlRows *rows) {
  pva_table_unref(((AnswerRows *)rows)->answer);
  g_free(rows);
}

/* Takes `answer`, which is NULL for no rows. */
static PvaSqlRows *rows_of(const PvaSqlTable *table, PvaTable *answer, guint32 part) {
  g_autoptr(GArray) columns = pva_sql_columns(table);
  AnswerRows *self = g_malloc(sizeof *self + columns->len * sizeof *self->sources);
  *self = (AnswerRows){{answer ? answer->n_rows : 0, get_cell, free_answer}, answer, part};
  for (guint c = 0; answer && c < columns->len; c++) {
    const char *name = g_array_index(columns, PvaSqlColumn, c).name;
    self->sources[c] = table->count_parts && c == 0 ? FROM_PART
                       : g_str_equal(name, "depth") ? FROM_DEPTH
                                                    : pva_table_find_column(answer, name);
    /* A device without tiles counts as one. */
    if (self->sources[c] == PVA_NONE && g_str_equal(name, "ipu"))
      self->sources[c] = pva_table_find_column(answer, "tile");
  }
  return &self->base;
}

/* Takes `failure`. Returns whether it only says that there are no rows. */
static gboolean is_absence(const PvaSqlTable *table, PvaSqlContext *context, GError *failure) {
  if (!g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    g_clear_error(&context->failure);
    context->failure = failure;
    return FALSE;
  }
  pva_report_warn(context->report, _("The table “%s” is empty. %s"), table->name, failure->message);
  g_error_free(failure);
  return TRUE;
}

PvaSqlRows *pva_sql_load(const PvaSqlTable *table, PvaSqlContext *context, guint32 part) {
  g_autoptr(PvaIdSet) ids = table->count_parts ? pva_id_set_new_one(part) : NULL;
  PvaQuery query = table->query;
  query.tiles = query.ids = ids;
  query.text = table->func == list_operations ? context->layer : NULL;
  GError *failure = NULL;
  PvaSqlRows *events = table->func ? NULL : pva_sql_events(context->report, &failure);
  PvaTable *answer = table->func ? table->func(context->report, &query, NULL, &failure) : NULL;
  if (failure && !is_absence(table, context, failure))
    return NULL;
  return events ? events : rows_of(table, answer, part);
}

guint32 pva_sql_count_parts(const PvaSqlTable *table, PvaSqlContext *context) {
  GError *failure = NULL;
  guint32 n_parts = table->count_parts(context->report, &failure);
  return failure && is_absence(table, context, failure) ? 0 : n_parts;
}
