#include "pva/formats/events/capture.h"

#include "pva/formats/events/chrome-parser.h"
#include "pva/formats/events/xplane-parser.h"
#include "pva/io/path.h"
#include "pva/model/reader.h"

static gboolean name_ends_in(const char *path, const char *ending) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *lower = g_ascii_strdown(name, -1);
  return *name != '.' && g_str_has_suffix(lower, ending);
}

gboolean pva_names_xplane(const char *path) {
  return name_ends_in(path, PVA_XPLANE_ENDING);
}

gboolean pva_names_chrome_trace(const char *path) {
  return name_ends_in(path, "trace.json");
}

static char *newest_in(const PvaFolder *folder, gboolean (*is_named)(const char *)) {
  char *newest = NULL;
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = is_named(*name) ? g_build_filename(folder->path, *name, NULL) : NULL;
    if (path && (!newest || pva_path_modified(path) > pva_path_modified(newest))) {
      g_free(newest);
      newest = g_steal_pointer(&path);
    }
  }
  return newest;
}

/* The JSON is a copy that stops at a million events, and does not tell compilations apart. */
static void add_best(GPtrArray *paths, const PvaFolder *folder) {
  char *path = folder ? newest_in(folder, pva_names_xplane) : NULL;
  path = path || !folder ? path : newest_in(folder, pva_names_chrome_trace);
  if (path)
    g_ptr_array_add(paths, path);
}

GPtrArray *pva_capture_list(const PvaFolder *folder) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *profiles = g_build_filename(folder->path, "plugins", "profile", NULL);
  g_autoptr(PvaFolder) dates = pva_folder_new(profiles, NULL);
  /* The folders are named for their date and time, which survive a copy. */
  for (guint n = dates ? g_strv_length(dates->names) : 0; n-- > 0;) {
    g_autofree char *date = g_build_filename(profiles, dates->names[n], NULL);
    g_autoptr(PvaFolder) capture = pva_folder_new(date, NULL);
    add_best(paths, capture);
  }
  add_best(paths, folder);
  return paths;
}

char *pva_capture_find(const PvaFolder *folder) {
  g_autoptr(GPtrArray) paths = pva_capture_list(folder);
  return paths->len ? g_ptr_array_steal_index(paths, 0) : NULL;
}

static gboolean add_file(GPtrArray *files, const char *path, GError **error) {
  PvaFile *file = pva_file_open_packed(path, error);
  if (file)
    g_ptr_array_add(files, file);
  return file != NULL;
}

GPtrArray *pva_capture_open(const char *path, GError **error) {
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)pva_file_unref);
  g_autoptr(PvaFolder) folder = pva_folder_around(path);
  if (!pva_names_xplane(path) ||
      !g_regex_match_simple("/(plugins/profile/[^/]+|\\d{4}(_\\d\\d){5})$", folder->path, G_REGEX_RAW, 0))
    return add_file(files, path, error) ? g_steal_pointer(&files) : NULL;
  g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *other = g_build_filename(folder->path, *name, NULL);
    if (pva_names_xplane(other) && g_hash_table_add(hosts, pva_path_plain_name(other)) &&
        !add_file(files, other, error))
      return NULL;
  }
  return files->len || add_file(files, path, error) ? g_steal_pointer(&files) : NULL;
}

static gboolean is_damage(const GError *error) {
  return error->domain == PVA_ERROR && (error->code == PVA_ERROR_DAMAGED || error->code == PVA_ERROR_LIMIT);
}

PvaEventLog *pva_capture_read(const GPtrArray *files, PvaReport *report, GError **error) {
  g_autoptr(PvaEventLog) log = pva_log_new(report);
  g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
  log->n_files = files->len;
  for (guint i = 0; i < files->len; i++) {
    char *host = pva_path_plain_name(pva_file_name(files->pdata[i]));
    gboolean is_xplane = pva_names_xplane(host);
    if (is_xplane)
      host[strlen(host) - strlen(PVA_XPLANE_ENDING)] = 0;
    g_ptr_array_add(log->hosts, host);
    GError *failure = NULL;
    g_autoptr(PvaFile) plain = pva_file_decompress(files->pdata[i], &failure);
    if (!plain || !(is_xplane ? xplane_parse : chrome_parse)(plain, log, &failure))
      g_ptr_array_add(failures, failure);
    if (!pva_file_check(files->pdata[i], error) ||
        g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
      return NULL;
  }
  for (guint i = 0; i < failures->len; i++) {
    if (!is_damage(failures->pdata[i]) || log->events->len == 0) {
      g_propagate_error(error, g_error_copy(failures->pdata[i]));
      return NULL;
    }
    pva_log_warn(log, "%s", ((GError *)failures->pdata[i])->message);
  }
  pva_log_sort(log);
  return g_steal_pointer(&log);
}

PvaIndex *pva_capture_index(const GPtrArray *files, const char *name, const char *variant,
                            PvaIndex *(*start)(PvaReport *, const char *, const char *)) {
  static const PvaReader no_reader = {.free_state = g_free};
  g_autoptr(PvaReport) sources = pva_report_new(&no_reader, NULL);
  for (guint i = 0; i < files->len; i++)
    pva_report_add_source(sources, files->pdata[i]);
  return start(sources, name, variant);
}

PvaTrace *pva_capture_load_trace(PvaReport *report, const GPtrArray *files, const char *variant,
                                 PvaTrace *(*build)(PvaReport *, GError **), GError **error) {
  PvaIndex *index = pva_capture_index(files, PVA_TRACE_INDEX, variant, pva_report_open_index);
  g_autoptr(PvaTrace) loaded = index ? pva_trace_serialize(index, report, NULL) : NULL;
  if (index && pva_index_close(index)) {
    pva_pass_on_warnings(loaded, report);
    return g_steal_pointer(&loaded);
  }
  guint n_problems = pva_report_count_problems(report);
  PvaTrace *trace = build(report, error);
  if (trace && n_problems + trace->warnings->len == pva_report_count_problems(report) &&
      (index = pva_capture_index(files, PVA_TRACE_INDEX, variant, pva_report_create_index))) {
    pva_trace_serialize(index, report, trace);
    pva_index_close(index);
  }
  return trace;
}

static void cancel_report(GCancellable *cancellable, gpointer report) {
  pva_report_cancel(report);
}

const PvaTrace *pva_capture_read_while_opening(PvaReport *report, GError **error) {
  GCancellable *opening = g_cancellable_get_current();
  gulong handler = opening ? g_cancellable_connect(opening, G_CALLBACK(cancel_report), report, NULL) : 0;
  const PvaTrace *trace = pva_report_trace(report, error);
  g_cancellable_disconnect(opening, handler);
  return trace;
}

void pva_capture_describe(PvaReport *report, const GPtrArray *files, const char *absence) {
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->target.time_unit = PVA_UNIT_NANOSECONDS;
  overview->runs_need_trace = TRUE;
  for (guint feature = PVA_HAS_MEMORY; feature <= PVA_HAS_GRAPH; feature <<= 1)
    pva_overview_offer(overview, feature, feature == PVA_HAS_TRACE, absence);
  for (guint i = 0; i < files->len; i++)
    pva_report_add_source(report, files->pdata[i]);
}

void pva_capture_list_files(PvaOverview *overview, const GPtrArray *files) {
  for (guint i = 0; i < files->len; i++) {
    g_autofree char *name = g_path_get_basename(pva_file_name(files->pdata[i]));
    pva_overview_add_file(overview, files->len > 1 ? name : _("Trace"), pva_file_path(files->pdata[i]));
  }
}

void pva_capture_describe_device(PvaOverview *overview, const XplaneContents *contents) {
  PvaDevice *device = &overview->target.device;
  PvaMemorySpace *memory = pva_device_space(device, 0);
  if (device->kind == PVA_DEVICE_UNKNOWN) {
    device->kind = contents->kind != PVA_DEVICE_UNKNOWN || contents->error ? contents->kind : PVA_DEVICE_CPU;
    overview->target.type = pva_device_kind_name(device->kind);
  }
  /* A module for the CPU can be profiled on a host that has accelerators. */
  if (device->kind != contents->kind)
    return;
  if (!device->name)
    device->name = pva_strings_keep(overview->strings, contents->device_name);
  if (memory->bytes_per_tile == PVA_MISSING)
    memory->bytes_per_tile = contents->device_bytes;
  device->shares_instructions = contents->has_megacore;
  if (device->n_cores == PVA_MISSING) {
    device->generation = contents->generation;
    device->n_cores = contents->n_cores;
  }
  if (device->peak_flops_per_second == PVA_MISSING)
    device->peak_flops_per_second = contents->flops_per_second;
  if (device->peak_bytes_per_second == PVA_MISSING)
    device->peak_bytes_per_second = contents->bytes_per_second;
}
