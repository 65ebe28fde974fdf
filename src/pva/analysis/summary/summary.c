#include "pva/analysis/summary/summary.h"

#include "pva/analysis/program/workload.h"

#include "pva/base/table-join.h"
#include "pva/io/json-file.h"
#include "pva/model/memory.h"
#include "pva/model/modules.h"
#include "pva/model/peaks.h"
#include "pva/model/trace/runs.h"
#include "pva/open/open.h"

static void add_known_number(PvaFacts *facts, const char *label, PvaUnit unit, gint64 number) {
  if (number != PVA_MISSING)
    pva_facts_number(facts, label, unit, number);
}

static void add_known_text(PvaFacts *facts, const char *label, const char *text) {
  if (text)
    pva_facts_text(facts, label, text);
}

static const char *on_or_off(gint64 flag) {
  return flag == PVA_MISSING ? NULL : flag ? C_("setting", "On") : _("Off");
}

static void add_device(PvaFacts *facts, const PvaDevice *device) {
  add_known_text(facts, _("Device"), device->name);
  add_known_number(facts, _("Memory per device"), PVA_UNIT_BYTES, pva_device_space(device, 0)->bytes_per_tile);
  if (device->spaces->len > 1)
    pva_facts_heading(facts, _("Allocated in each memory space"));
  for (guint n = 0; device->spaces->len > 1 && n < device->spaces->len; n++)
    pva_facts_number(facts, pva_device_space(device, n)->name, PVA_UNIT_BYTES,
                     pva_device_space(device, n)->allocated_bytes);
}

static void add_target(PvaFacts *facts, PvaReport *report) {
  const PvaTarget *target = pva_report_target(report);
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  pva_facts_heading(facts, "%s", _("Target"));
  add_known_text(facts, _("Type"), target->type);
  add_known_text(facts, _("Architecture"), target->architecture);
  if (pva_report_is_preview(report))
    pva_facts_text(facts, pva_word(report, PVA_WORD_DEVICES), _("known once the events are read"));
  else
    pva_facts_number(facts, pva_word(report, PVA_WORD_DEVICES), PVA_UNIT_COUNT,
                     target->n_devices ? target->n_devices : PVA_MISSING);
  if (target->device.kind != PVA_DEVICE_IPU) {
    add_device(facts, &target->device);
    return;
  }
  pva_facts_number(facts, _("Tiles per IPU"), PVA_UNIT_COUNT, has_tiles ? target->tiles_per_device : PVA_MISSING);
  pva_facts_number(facts, _("Tiles"), PVA_UNIT_COUNT, has_tiles ? target->n_tiles : PVA_MISSING);
  pva_facts_number(facts, _("Memory per tile"), PVA_UNIT_BYTES, pva_target_bytes_per_tile(target));
  add_known_number(facts, _("Memory per IPU"), PVA_UNIT_BYTES,
                   pva_multiply(pva_target_bytes_per_tile(target), target->tiles_per_device));
  add_known_number(facts, _("Total memory"), PVA_UNIT_BYTES,
                   pva_multiply(pva_target_bytes_per_tile(target), target->n_tiles));
  pva_facts_number(facts, _("Clock"), PVA_UNIT_HERTZ, target->clock_hertz);
  if (target->n_replicas == PVA_MISSING)
    return;
  gint64 tiles_per_replica = pva_multiply(target->devices_per_replica, target->tiles_per_device);
  pva_facts_heading(facts, "%s", _("Replicas"));
  pva_facts_number(facts, _("Replicas"), PVA_UNIT_COUNT, target->n_replicas);
  pva_facts_number(facts, _("IPUs per replica"), PVA_UNIT_COUNT, target->devices_per_replica);
  pva_facts_number(facts, _("Tiles per replica"), PVA_UNIT_COUNT, tiles_per_replica);
  pva_facts_number(facts, _("Memory per replica"), PVA_UNIT_BYTES,
                   pva_multiply(tiles_per_replica, pva_target_bytes_per_tile(target)));
}

static void add_graph(PvaFacts *facts, PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  if (!pva_report_has(report, PVA_HAS_VERTICES | PVA_HAS_PROGRAMS))
    return;
  pva_facts_heading(facts, "%s", _("Graph"));
  pva_facts_number(facts, _("Compute sets"), PVA_UNIT_COUNT, overview->n_compute_sets);
  pva_facts_number(facts, _("Vertices"), PVA_UNIT_COUNT, overview->n_vertices);
  pva_facts_number(facts, _("Edges"), PVA_UNIT_COUNT, overview->n_edges);
  pva_facts_number(facts, _("Variables"), PVA_UNIT_COUNT, overview->n_variables);
  pva_facts_heading(facts, "%s", _("Instrumentation"));
  pva_facts_text(facts, _("Compute"), overview->compute_instrumentation);
  pva_facts_text(facts, _("External exchange"), on_or_off(overview->instruments_external_exchange));
  pva_facts_text(facts, _("Control flow"), on_or_off(overview->instruments_control_flow));
}

static void add_trace_length(PvaFacts *facts, PvaReport *report) {
  if (pva_report_target(report)->time_unit != PVA_UNIT_CYCLES)
    add_known_number(facts, _("Traced time"), PVA_UNIT_NANOSECONDS, pva_trace_length(report));
  else
    pva_facts_number(facts, _("Traced cycles"), PVA_UNIT_CYCLES, pva_trace_length(report));
}

static void add_origin(PvaFacts *facts, const PvaOverview *overview) {
  pva_facts_heading(facts, "%s", _("Report"));
  pva_facts_text(facts, _("Kind"), overview->kind);
  if (overview->is_synthetic)
    pva_facts_text(facts, _("Origin"), _("Synthetic: generated, not measured"))->ink = PVA_INK_WARNING;
  add_known_text(facts, _("Time stamp"), overview->time_stamp);
  add_known_text(facts, _("Poplar version"), overview->compiler_version);
  add_known_text(facts, _("Package hash"), overview->package_hash);
  if (overview->format_version)
    pva_facts_printf(facts, _("Format"), overview->is_unstable_format ? _("%s (unstable)") : "%s",
                     overview->format_version);
}

static void add_files(PvaFacts *facts, const PvaOverview *overview) {
  g_autofree char *path = g_filename_display_name(overview->path);
  pva_facts_heading(facts, "%s", _("Files"));
  pva_facts_text(facts, _("Path"), path);
  for (guint i = 0; i < overview->files->len; i++) {
    const PvaSourceFile *file = &g_array_index(overview->files, PvaSourceFile, i);
    g_autofree char *name = file->path ? g_filename_display_basename(file->path) : NULL;
    if (!name)
      pva_facts_text(facts, file->role, _("not found"));
    else if (g_str_equal(name, file->role))
      pva_facts_text(facts, file->role, pva_short(PVA_UNIT_BYTES, file->bytes).text);
    else
      pva_facts_printf(facts, file->role, "%s, %s", name, pva_short(PVA_UNIT_BYTES, file->bytes).text);
  }
}

static void add_workload(PvaFacts *facts, const PvaWorkload *workload) {
  if (!workload)
    return;
  pva_facts_heading(facts, _("Work"));
  pva_facts_number(facts, _("FLOPs per run and device"), PVA_UNIT_FLOPS, workload->flops);
  pva_facts_number(facts, _("Bytes accessed per run and device"), PVA_UNIT_BYTES, workload->bytes_accessed);
  if (workload->n_unknown)
    pva_facts_number(facts, _("Operations whose FLOPs are not known"), PVA_UNIT_COUNT, workload->n_unknown);
  if (pva_workload_note(workload))
    pva_facts_text(facts, NULL, pva_workload_note(workload));
}

PvaFacts *pva_summary_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaOverview *overview = pva_report_overview(report);
  PvaFacts *facts = pva_facts_new();
  add_target(facts, report);
  add_graph(facts, report);
  if (pva_report_judged_run(report)) {
    pva_facts_heading(facts, "%s", _("All runs and waits"));
    add_trace_length(facts, report);
  }
  add_workload(facts, pva_report_workload(report));
  if (overview->extras)
    pva_facts_append(facts, overview->extras);
  add_origin(facts, overview);
  add_files(facts, overview);
  return facts;
}

static void add_memory_headlines(PvaFacts *facts, PvaReport *report, const PvaMemory *memory) {
  gint64 worst = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile];
  PvaLink tile = PVA_LINK(TILE, memory->worst_tile);
  if (!pva_report_has(report, PVA_HAS_TILES)) {
    pva_facts_number(facts, _("Allocated per device"), PVA_UNIT_BYTES, worst)->link = tile;
    if (memory->capacity != PVA_MISSING)
      pva_facts_text(facts, _("Fits in memory"), memory->n_tiles_over ? _("No") : _("Yes"))->ink =
          memory->n_tiles_over ? PVA_INK_WORSE : PVA_INK_BETTER;
    return;
  }
  if (memory->n_tiles_over || (memory->capacity != PVA_MISSING && worst != PVA_MISSING)) {
    PvaFact *verdict =
        memory->n_tiles_over
            ? pva_facts_printf(facts, _("Fits in memory"),
                               ngettext("No: %s tile is over", "No: %s tiles are over", memory->n_tiles_over),
                               pva_exact(PVA_UNIT_COUNT, memory->n_tiles_over).text)
            : pva_facts_text(facts, _("Fits in memory"), _("Yes"));
    verdict->ink = memory->n_tiles_over ? PVA_INK_WORSE : PVA_INK_BETTER;
  }
  pva_facts_number(facts, _("Fullest tile, with gaps"), PVA_UNIT_BYTES, worst)->link = tile;
  pva_facts_number(facts, _("All tiles, without gaps"), PVA_UNIT_BYTES, memory->totals[PVA_MEMORY_TOTAL]);
}

PvaFacts *pva_summary_headlines(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  PvaFacts *facts = pva_facts_new();
  if (memory && memory->worst_tile < memory->n_tiles)
    add_memory_headlines(facts, report, memory);
  const PvaRunSpan *run = pva_report_judged_run(report);
  gboolean counts_cycles = target->time_unit == PVA_UNIT_CYCLES;
  if (!run && pva_report_has(report, PVA_HAS_TRACE))
    add_trace_length(facts, report);
  else if (counts_cycles && pva_overview_concerns(pva_report_overview(report), PVA_HAS_TRACE))
    pva_facts_number(facts, _("Cycles of a run"), PVA_UNIT_CYCLES, pva_run_time(run))->link =
        run ? PVA_LINK(RUN, run->id) : PVA_NO_LINK;
  add_known_number(facts, _("Time of a run"), PVA_UNIT_NANOSECONDS, pva_target_nanoseconds(target, pva_run_time(run)));
  return facts;
}

static char *format_start(gint64 epoch_microseconds) {
  g_autoptr(GDateTime) time =
      epoch_microseconds > 0 ? g_date_time_new_from_unix_utc(epoch_microseconds / G_USEC_PER_SEC) : NULL;
  return time ? g_date_time_format(time, "%F %T UTC") : NULL;
}

PvaTable *pva_summary_devices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"device", N_("Device"), PVA_UNIT_ID},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"name", N_("Name"), PVA_UNIT_TEXT},
      {"capacity_bytes", N_("Capacity"), PVA_UNIT_BYTES},
      {"peak_flops_per_second", N_("FLOPs per second"), PVA_UNIT_COUNT},
      {"peak_bytes_per_second", N_("Bytes per second"), PVA_UNIT_COUNT},
  };
  const PvaTarget *target = pva_report_target(report);
  const PvaDevice *device = &target->device;
  gboolean is_profile_alone = pva_report_overview(report)->runs_need_trace && !pva_report_overview(report)->module;
  const PvaTrace *trace = is_profile_alone ? pva_report_trace(report, NULL) : NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < target->n_devices; id++)
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(trace ? pva_trace_device_number(trace, id) : id),
                  PVA_TEXT(pva_device_kind_name(device->kind)), PVA_TEXT(device->name),
                  PVA_NUMBER(pva_multiply(pva_device_space(device, 0)->bytes_per_tile, target->tiles_per_device)),
                  PVA_NUMBER(pva_device_peak_flops(device, PVA_PRECISION_16)),
                  PVA_NUMBER(device->peak_bytes_per_second));
  return table;
}

PvaTable *pva_summary_modules(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Module"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"id", N_("Number"), PVA_UNIT_ID},
      {"bytes", N_("Memory"), PVA_UNIT_BYTES},
      {"nanoseconds", N_("Time of all runs"), PVA_UNIT_NANOSECONDS},
      {"runs", N_("Runs"), PVA_UNIT_COUNT},
  };
  const PvaModules *modules = pva_report_overview(report)->module ? pva_report_modules(report, error) : NULL;
  if (!modules && pva_report_overview(report)->module)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint n = 0; modules && n < modules->modules->len; n++) {
    const PvaModule *module = pva_modules_nth(modules, n);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(module->name), PVA_NUMBER(module->id), PVA_NUMBER(module->bytes),
                  PVA_NUMBER(module->nanoseconds), PVA_NUMBER(module->n_runs))
        ->marked = module->is_open;
  }
  pva_table_sort(table, pva_table_find_column(table, "bytes"), TRUE);
  return table;
}

PvaTable *pva_summary_run_times(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  PvaUnit unit = pva_report_target(report)->time_unit;
  const PvaColumn columns[] = {
      {"run", N_("Run"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE | PVA_COLUMN_SINGLE},
      {"time", pva_unit_title(unit), unit},
  };
  const PvaRuns *runs = pva_report_runs(report, error);
  if (!runs)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < runs->spans->len; i++) {
    const PvaRunSpan *run = &g_array_index(runs->spans, PvaRunSpan, i);
    PVA_TABLE_ADD(table, PVA_LINK(RUN, run->id), 0, PVA_NUMBER(run->id), PVA_TEXT(run->name),
                  PVA_NUMBER(pva_run_time(run)))
        ->marked = run == pva_report_chosen_run(report);
  }
  if (table->n_rows == 0)
    pva_table_set_note(table, "%s", _("The report does not say where its runs start and end."));
  return table;
}

PvaTable *pva_summary_runs(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"run", N_("Run"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"started", N_("Started"), PVA_UNIT_TEXT, PVA_COLUMN_SINGLE},
      {"programs", N_("Programs"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"steps", N_("Steps"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"host_nanoseconds", N_("Time by the host’s clock"), PVA_UNIT_NANOSECONDS, PVA_COLUMN_SUM},
  };
  const GArray *runs = pva_report_listed_runs(report);
  const PvaRuns *spans = pva_report_runs(report, NULL);
  PvaUnit unit = pva_report_target(report)->time_unit;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autofree char *key = g_strconcat("run_", pva_unit_key(unit), NULL);
  guint time = pva_table_add_column(table, (PvaColumn){key, _(pva_unit_title(unit)), unit, PVA_COLUMN_SUM});
  for (guint i = 0; i < runs->len; i++) {
    const PvaRun *run = &g_array_index(runs, PvaRun, i);
    g_autofree char *started = format_start(run->start_epoch_microseconds);
    PVA_TABLE_ADD(table, PVA_LINK(RUN, run->id), 0, PVA_NUMBER(run->id), PVA_TEXT(run->name), PVA_TEXT(started),
                  PVA_NUMBER(run->n_programs), PVA_NUMBER(run->n_steps),
                  PVA_NUMBER(pva_multiply(run->host_microseconds, 1000)));
    pva_table_set(table, i, time, PVA_NUMBER(pva_run_time(pva_runs_find(spans, run->id))));
  }
  if (!runs->len)
    pva_table_set_note(table, "%s", _("No run was recorded."));
  return table;
}

/* With `wanted`, a set of names, lists those and no others. */
static PvaTable *list_options(PvaReport *report, PvaOptionKind kind, GHashTable *wanted) {
  static const PvaColumn columns[] = {
      {"name", N_("Option"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"value", N_("Value"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"source", N_("Source"), PVA_UNIT_TEXT, PVA_COLUMN_SINGLE},
      {"run", N_("Run"), PVA_UNIT_ID, PVA_COLUMN_KEY},
  };
  const GArray *options = pva_report_overview(report)->options;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns) - (kind != PVA_OPTION_EXECUTION));
  gboolean has_any = FALSE;
  for (guint i = 0; i < options->len; i++) {
    const PvaOption *option = &g_array_index(options, PvaOption, i);
    has_any |= option->kind == kind;
    if (option->kind != kind || (wanted && !g_hash_table_contains(wanted, option->name)))
      continue;
    PvaCell cells[] = {PVA_TEXT(option->name), PVA_TEXT(option->value),
                       PVA_TEXT(option->is_default ? "default" : "set"),
                       PVA_NUMBER(option->run == PVA_NONE ? PVA_MISSING : option->run)};
    pva_table_add_row(table, PVA_NO_LINK, 0, cells, table->n_columns)->marked = !option->is_default;
  }
  if (!table->n_rows)
    pva_table_set_note(table, "%s", has_any ? _("Every option has its default value.") : _("None were recorded."));
  return table;
}

/* The names of the options that any of the reports sets; NULL when the query wants all. */
static GHashTable *find_wanted(PvaReport *const *reports, guint n_reports, const PvaQuery *query) {
  GHashTable *names = query->flags & PVA_SUMMARY_NON_DEFAULT ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
  for (guint side = 0; names && side < n_reports; side++) {
    const GArray *options = pva_report_overview(reports[side])->options;
    for (guint i = 0; i < options->len; i++)
      if (!g_array_index(options, PvaOption, i).is_default && g_array_index(options, PvaOption, i).kind == query->mode)
        g_hash_table_add(names, (gpointer)g_array_index(options, PvaOption, i).name);
  }
  return names;
}

PvaTable *pva_summary_options(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(GHashTable) wanted = find_wanted(&report, 1, query);
  return list_options(report, query->mode, wanted);
}

PvaTable *pva_summary_join_options(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                   GError **error) {
  if (question->n_sides == 1)
    return pva_question_table(question, func, cancellable, error);
  g_autoptr(GHashTable) wanted = find_wanted(question->reports, 2, question->queries);
  g_autoptr(PvaTable) a = list_options(question->reports[0], question->queries->mode, wanted);
  g_autoptr(PvaTable) b = list_options(question->reports[1], question->queries->mode, wanted);
  return pva_table_join(a, b);
}

PvaTable *pva_summary_properties(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Property"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"value", N_("Value"), PVA_UNIT_COUNT},
  };
  const GArray *properties = pva_report_overview(report)->target_properties;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < properties->len; i++) {
    const PvaProperty *property = &g_array_index(properties, PvaProperty, i);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(property->name), PVA_NUMBER(property->value));
  }
  return table;
}

const PvaSourceFile *pva_summary_file(PvaReport *report, const char *role) {
  const GArray *files = pva_report_overview(report)->files;
  for (guint i = 0; i < files->len; i++)
    if (g_str_equal(g_array_index(files, PvaSourceFile, i).role, role))
      return &g_array_index(files, PvaSourceFile, i);
  return NULL;
}

PvaTable *pva_summary_json(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"key", N_("Key"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"value", N_("Value"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
  };
  const PvaSourceFile *file = pva_summary_file(report, query->text);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  if (file && file->json)
    pva_json_add_rows(file->json, table, 0);
  if (!table->n_rows)
    pva_table_set_note(table, file && file->path ? _("%s holds nothing to show.") : _("The report has no %s."),
                       query->text);
  return table;
}
