#include "pva/analysis/sweep/row.h"

#include "pva/analysis/insights/budget.h"
#include "pva/analysis/summary/summary.h"
#include "pva/io/json-file.h"
#include "pva/io/path.h"
#include "pva/io/remote/host.h"
#include "pva/model/debug/framework.h"
#include "pva/model/memory.h"
#include "pva/model/trace/runs.h"

#define MAX_OPTIONS 2000
#define MAX_VALUE_BYTES 200

typedef struct {
  PvaSweepRow *row;
  PvaSweepSettings settings;
  GStringChunk *texts;
  char *opened; /* the engine or module that the path opens */
  guint n_outcomes[PVA_CHECK_SKIPPED + 1];
} Reading;

static const char *keep(Reading *reading, const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? g_string_chunk_insert_const(reading->texts, valid) : NULL;
}

/* A long value is cut short, and ends in a hash of the whole so that it still differs from others. */
static void add_option(Reading *reading, const char *name, const char *value) {
  /* These say where the report went, which its path does too. */
  static const char *const places[] = {"autoReport.directory", "xla_dump_to", NULL};
  if (!name || !value || g_strv_contains(places, name) || reading->row->options->len == MAX_OPTIONS)
    return;
  g_autofree char *shortened =
      strlen(value) > MAX_VALUE_BYTES ? g_strdup_printf("%.*s… %08x", MAX_VALUE_BYTES, value, g_str_hash(value)) : NULL;
  PvaSweepOption option = {keep(reading, name), keep(reading, shortened ? shortened : value)};
  g_array_append_val(reading->row->options, option);
}

static void add_json_options(Reading *reading, const char *name, json_object *value) {
  if (!json_object_is_type(value, json_type_object)) {
    g_autofree char *text = value ? pva_json_to_text(value) : NULL;
    add_option(reading, name, text);
    return;
  }
  json_object_object_foreach(value, key, member) {
    g_autofree char *member_name = g_strconcat(name, ".", key, NULL);
    add_json_options(reading, member_name, member);
  }
}

static void read_options(Reading *reading, PvaReport *report) {
  const GArray *options = pva_report_overview(report)->options;
  const PvaSourceFile *app = pva_summary_file(report, "app.json");
  const PvaRunSpan *run = pva_report_judged_run(report);
  for (guint i = 0; i < options->len; i++) {
    const PvaOption *option = &g_array_index(options, PvaOption, i);
    if (option->run == PVA_NONE || !run || option->run == run->id)
      add_option(reading, option->name, option->value);
  }
  if (app)
    add_json_options(reading, "app", app->json);
}

static void describe(Reading *reading, PvaReport *report) {
  PvaSweepRow *row = reading->row;
  const PvaOverview *overview = pva_report_overview(report);
  const PvaTarget *target = &overview->target;
  reading->opened = g_strconcat(overview->path, overview->selector, NULL);
  row->kind = keep(reading, overview->kind);
  row->module = keep(reading, overview->module ? overview->module : pva_framework_cluster(report));
  row->is_synthetic = overview->is_synthetic;
  row->is_of_ipus = target->device.kind == PVA_DEVICE_IPU;
  row->n_devices = target->n_devices ? target->n_devices : PVA_MISSING;
  *(target->time_unit == PVA_UNIT_CYCLES ? &row->run_cycles : &row->run_nanoseconds) =
      pva_run_time(pva_report_judged_run(report));
  read_options(reading, report);
  g_autoptr(GError) failure = NULL;
  if (!pva_report_runs(report, &failure) && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    row->error = keep(reading, failure->message);
  g_auto(GStrv) warnings = pva_report_warnings(report);
  for (GStrv warning = warnings; *warning; warning++)
    g_ptr_array_add(row->warnings, (gpointer)keep(reading, *warning));
}

/* Figures that a reader warns of were recorded, and cannot be read. A further module that has none is worth a word,
 * since it leaves the fit of the whole unknown. */
static void explain_absence(Reading *reading, PvaReport *report, const PvaFound *found, const char *absence) {
  g_auto(GStrv) warnings = pva_report_warnings(report);
  g_autofree char *named = found ? g_strconcat(found->name, ": ", absence, NULL) : g_strdup(absence);
  if (g_strv_contains((const char *const *)warnings, absence)) {
    reading->row->error = keep(reading, named);
    g_ptr_array_remove(reading->row->warnings, (gpointer)reading->row->error);
  } else if (found && pva_report_target(report)->device.kind != PVA_DEVICE_CPU) {
    g_ptr_array_add(reading->row->warnings, (gpointer)keep(reading, named));
  }
}

/* `found` is NULL for the one that the path opens. */
static gboolean judge(Reading *reading, PvaReport *report, const PvaFound *found, GError **error) {
  static const PvaBudget budget = {PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING, .skips_unrecorded = TRUE};
  PvaSweepRow *row = reading->row;
  g_autoptr(PvaChecks) checks = pva_checks_new(report, &budget, error);
  if (!checks)
    return FALSE;
  const PvaCheck *fits = pva_checks_nth(checks, 0);
  if (fits->is_excused)
    explain_absence(reading, report, found, fits->message);
  gboolean is_first_failure = fits->outcome == PVA_CHECK_FAILED && reading->n_outcomes[PVA_CHECK_FAILED] == 0;
  reading->n_outcomes[fits->outcome]++;
  gboolean is_rival = fits->outcome == PVA_CHECK_FAILED || reading->n_outcomes[PVA_CHECK_FAILED] == 0;
  if (!is_first_failure && !(is_rival && fits->value > row->bytes))
    return TRUE;
  row->bytes = fits->value;
  row->capacity = fits->limit;
  row->n_tiles_over = fits->outcome == PVA_CHECK_SKIPPED ? PVA_MISSING : pva_report_memory(report, NULL)->n_tiles_over;
  row->fullest_name = found ? keep(reading, found->name) : NULL;
  row->fullest_path = found ? g_string_chunk_insert_const(reading->texts, found->path) : NULL;
  return TRUE;
}

static void cancel_report(GCancellable *cancellable, gpointer report) {
  pva_report_cancel(report);
}

static gboolean read_part(Reading *reading, const char *path, const PvaFound *found, GError **error) {
  g_autoptr(PvaReport) whole = pva_report_open(path, NULL, error);
  if (!whole)
    return FALSE;
  if (reading->settings.capacity != PVA_MISSING && pva_report_target(whole)->device.kind != PVA_DEVICE_IPU)
    pva_report_set_capacity(whole, reading->settings.capacity, NULL);
  g_autoptr(PvaReport) report = pva_report_ref(whole);
  GCancellable *current = g_cancellable_get_current();
  gulong handler = current ? g_cancellable_connect(current, G_CALLBACK(cancel_report), whole, NULL) : 0;
  gboolean has_run = found || pva_report_choose_run(&report, reading->settings.run, error);
  if (has_run && !found)
    describe(reading, report);
  gboolean is_judged = has_run && judge(reading, report, found, error);
  g_cancellable_disconnect(current, handler);
  return is_judged;
}

/* As for `check`, one run means one module. */
static gboolean read_parts(Reading *reading, const char *path, GError **error) {
  g_autoptr(GPtrArray) parts = pva_reports_at(path, error);
  if (!parts || !read_part(reading, path, NULL, error))
    return FALSE;
  for (guint i = 0; parts->len > 1 && i < parts->len; i++) {
    const PvaFound *part = parts->pdata[i];
    if (g_str_equal(part->path, reading->opened) || (part->is_module && reading->settings.run < PVA_TYPICAL_RUN))
      continue;
    if (!read_part(reading, part->path, part, error)) {
      g_prefix_error(error, "%s: ", part->name);
      return FALSE;
    }
  }
  return TRUE;
}

PvaSweepRow pva_sweep_row_unread(void) {
  return (PvaSweepRow){.warnings = g_ptr_array_new(),
                       .n_devices = PVA_MISSING,
                       .run_cycles = PVA_MISSING,
                       .run_nanoseconds = PVA_MISSING,
                       .options = g_array_new(FALSE, FALSE, sizeof(PvaSweepOption)),
                       .bytes = PVA_MISSING,
                       .capacity = PVA_MISSING,
                       .n_tiles_over = PVA_MISSING};
}

void pva_sweep_row_clear(PvaSweepRow *row) {
  g_ptr_array_unref(row->warnings);
  g_array_unref(row->options);
}

gboolean pva_sweep_row_read(PvaSweepRow *row, const char *path, PvaSweepSettings settings, GStringChunk *texts,
                            GError **error) {
  Reading reading = {row, settings, texts};
  guint n_outages = pva_path_count_outages(path);
  g_autoptr(GError) failure = NULL;
  read_parts(&reading, path, &failure);
  g_free(reading.opened);
  if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
    return FALSE;
  if (failure && pva_path_is_remote(path) && !pva_host_is_connected(path)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  if (!pva_path_check_outages(path, n_outages, error))
    return FALSE;
  row->is_read = TRUE;
  if (failure)
    row->error = keep(&reading, failure->message);
  /* It fits only if all of it is known to. */
  row->fit = reading.n_outcomes[PVA_CHECK_FAILED]               ? PVA_FIT_NO
             : failure || reading.n_outcomes[PVA_CHECK_SKIPPED] ? PVA_FIT_UNKNOWN
                                                                : PVA_FIT_YES;
  if (failure && row->fit == PVA_FIT_UNKNOWN)
    row->bytes = PVA_MISSING;
  if (row->fit == PVA_FIT_UNKNOWN)
    row->n_tiles_over = PVA_MISSING;
  return TRUE;
}
