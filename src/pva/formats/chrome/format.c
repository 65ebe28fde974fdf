#include "pva/formats/chrome/format.h"

#include "pva/formats/chrome/pytorch.h"
#include "pva/formats/events/capture.h"
#include "pva/formats/events/chrome-parser.h"
#include "pva/formats/events/preview.h"
#include "pva/formats/xla/trace/capture.h"
#include "pva/io/path.h"
#include "pva/model/reader.h"

#define HEAD_BYTES ((gsize)256 << 10)

/* The start of a file that is named as JSON, or NULL. */
static char *read_head(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *lower = g_ascii_strdown(name, -1);
  g_autoptr(PvaFile) file = *name != '.' && g_str_has_suffix(lower, ".json") ? pva_file_open(path, NULL) : NULL;
  g_autofree char *head = g_malloc0(HEAD_BYTES + 1);
  return file && pva_file_read(file, 0, head, HEAD_BYTES, NULL) > 0 ? g_steal_pointer(&head) : NULL;
}

static gboolean starts_trace(const char *head) {
  return head && g_regex_match_simple("\"traceEvents\"\\s*:|^\\W*\\[\\s*\\{.*\"ph\"\\s*:", head,
                                      G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static PvaFileRole recognise(const char *path) {
  g_autofree char *head = pva_names_chrome_trace(path) ? NULL : read_head(path);
  return pva_names_chrome_trace(path) || starts_trace(head) ? PVA_ROLE_REPORT : PVA_ROLE_NONE;
}

/* Missing unless PyTorch wrote it as one of several. */
static gint64 rank_of(const char *head) {
  g_autoptr(GRegex) regex =
      g_regex_new("\"distributedInfo\"\\s*:\\s*\\{[^{}]*?\"rank\"\\s*:\\s*(\\d{1,9})", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *digits = head && g_regex_match(regex, head, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
  return digits ? g_ascii_strtoll(digits, NULL, 10) : PVA_MISSING;
}

static PvaTrace *build_plain(PvaEventLog *log, GError **error) {
  g_autofree guint32 *actions = g_new0(guint32, pva_strings_count(log->trace->strings));
  log->shows_processes = TRUE;
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent *event = pva_log_event(log, id);
    if (!actions[event->name])
      actions[event->name] =
          pva_trace_add_action(log->trace, PVA_STEP_HOST, pva_log_text(log, event->name), PVA_NONE, 0);
    event->action = actions[event->name];
    event->lane = pva_log_find_lane(log, PVA_NONE, event->thread);
  }
  return pva_log_finish(log, NULL, NULL, error);
}

static PvaTrace *build_trace(PvaReport *report, GError **error) {
  g_autoptr(PvaEventLog) log = pva_capture_read(pva_report_state(report), report, error);
  if (!log)
    return NULL;
  if (log->is_pytorch)
    return pytorch_build_trace(log, error);
  return chrome_is_of_xla(log) ? xla_build_trace(log, NULL, error) : build_plain(log, error);
}

static PvaTrace *load_trace(PvaReport *report, GError **error) {
  return pva_capture_load_trace(report, pva_report_state(report), "", build_trace, error);
}

/* Only XLA's profiler can record a program and its buffers, so other traces have no pages for those. */
static void drop_pages_of_xla(PvaOverview *overview, gboolean is_of_pytorch) {
  overview->limits = is_of_pytorch ? _("A PyTorch profile records what ran and when. It has no program, graph or live "
                                       "ranges: see Operations and Trace instead.")
                                   : _("This Chrome trace has only a timeline: see Trace instead.");
  for (guint feature = PVA_HAS_MEMORY; feature <= PVA_HAS_GRAPH; feature <<= 1)
    if (feature != PVA_HAS_TRACE)
      pva_overview_offer(overview, feature, FALSE, NULL);
}

static const char *explain_no_memory(const PvaTrace *trace) {
  if (pva_strings_find(trace->strings, PYTORCH_MEMORY_EVENT) != PVA_NONE)
    return _("The trace has the size of each allocation, but not how much memory is in use. Profile with a newer "
             "PyTorch, which records that.");
  return _("The trace does not say how much memory is in use. Give PyTorch’s profiler profile_memory=True.");
}

static void point_to_allocators(PvaOverview *overview, const PvaTrace *trace) {
  const PvaCounter *fullest = NULL;
  for (guint i = 0; i < trace->counters->len; i++) {
    const PvaCounter *counter = pva_trace_counter(trace, i);
    fullest = counter->unit == PVA_UNIT_BYTES && (!fullest || counter->peak > fullest->peak) ? counter : fullest;
  }
  g_autofree char *absence =
      fullest ? g_strdup_printf(_("The allocator “%s” has at most %s in use. The Trace page shows that over time, and "
                                  "under Allocators what it held then."),
                                fullest->name, pva_short(PVA_UNIT_BYTES, (gint64)fullest->peak).text)
              : g_strdup(explain_no_memory(trace));
  pva_overview_offer(overview, PVA_HAS_MEMORY, FALSE, absence);
}

/* Nothing but the events says what the devices are, so they are read at once. */
static PvaReport *open_files(GPtrArray *files, const char *path, const PvaSelector *selector, GError **error) {
  static const PvaReader reader = {.load_trace = load_trace, .free_state = (GDestroyNotify)g_ptr_array_unref};
  if (selector->module || selector->space) {
    pva_fail(error, PVA_ERROR_USAGE, _("The profile “%s” holds no XLA module to choose from."),
             pva_file_name(files->pdata[0]));
    return NULL;
  }
  if (pva_capture_needs_preview(files, selector))
    return pva_capture_preview(files);
  g_autoptr(PvaReport) report = pva_report_new(&reader, g_ptr_array_ref(files));
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *title = g_filename_display_basename(path);
  overview->kind = _("Chrome trace");
  overview->title = pva_strings_keep(overview->strings, title);
  overview->path = pva_strings_keep_path(overview->strings, path);
  pva_capture_describe(
      report, files,
      _("A Chrome trace has only the timeline, which shows the memory in use if that was profiled. For a "
        "program that XLA compiles, the xplane.pb beside it has the rest."));
  pva_capture_list_files(overview, files);
  const PvaTrace *trace = pva_capture_read_while_opening(report, error);
  if (!trace)
    return NULL;
  gboolean is_of_pytorch = !trace->is_of_xla && trace->device_numbers->len > 0;
  if (!trace->is_of_xla)
    drop_pages_of_xla(overview, is_of_pytorch);
  if (is_of_pytorch)
    point_to_allocators(overview, trace);
  PvaTarget *target = &overview->target;
  target->n_devices = target->n_tiles = MAX(trace->device_numbers->len, 1);
  target->type = pva_device_kind_name(target->device.kind = trace->device_kind);
  target->device.name = trace->device_name;
  pva_device_space(&target->device, 0)->bytes_per_tile = trace->device_bytes;
  return g_steal_pointer(&report);
}

static PvaReport *open_file(const PvaFolder *folder, const char *path, const PvaSelector *selector, GError **error) {
  g_autoptr(GPtrArray) files = pva_capture_open(path, error);
  return files ? open_files(files, path, selector, error) : NULL;
}

typedef struct {
  char *path;
  gint64 rank;
} Found;

static void clear_found(gpointer found) {
  g_free(((Found *)found)->path);
}

/* PyTorch ends the names in the time, so of two that were written at once the later name is the newer. */
static int by_rank_and_newest_first(gconstpointer first, gconstpointer second) {
  const Found *a = first;
  const Found *b = second;
  int newer = PVA_COMPARE(pva_path_modified(b->path), pva_path_modified(a->path));
  return a->rank != b->rank ? PVA_COMPARE(a->rank, b->rank) : newer ? newer : strcmp(b->path, a->path);
}

static GArray *find_traces(const PvaFolder *folder) {
  GArray *traces = g_array_new(FALSE, FALSE, sizeof(Found));
  g_array_set_clear_func(traces, clear_found);
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    g_autofree char *head = read_head(path);
    if (pva_names_chrome_trace(path) || starts_trace(head))
      g_array_append_vals(traces, &(Found){g_steal_pointer(&path), rank_of(head)}, 1);
  }
  g_array_sort(traces, by_rank_and_newest_first);
  return traces;
}

static void list_siblings(PvaOverview *overview, const GArray *traces) {
  for (guint i = 0; traces->len > 1 && i < traces->len; i++) {
    const char *path = g_array_index(traces, Found, i).path;
    g_autofree char *title = g_filename_display_basename(path);
    PvaSibling sibling = {pva_strings_keep(overview->strings, title), pva_strings_keep_path(overview->strings, path)};
    g_array_append_val(overview->siblings, sibling);
  }
}

/* The newest file of each rank, or where there are no ranks the newest of all. */
static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  g_autoptr(GArray) traces = find_traces(folder);
  if (traces->len == 0) {
    g_autofree char *path = pva_capture_find(folder);
    return path ? open_file(folder, path, selector, error) : NULL;
  }
  const Found *all = (const Found *)traces->data;
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)pva_file_unref);
  for (guint i = 0; i < traces->len && (i == 0 || all[0].rank != PVA_MISSING); i++) {
    if (i > 0 && all[i].rank == all[i - 1].rank)
      continue;
    PvaFile *file = pva_file_open_packed(all[i].path, error);
    if (!file)
      return NULL;
    g_ptr_array_add(files, file);
  }
  PvaReport *report = open_files(files, files->len > 1 ? folder->path : all[0].path, selector, error);
  if (report && traces->len == 1)
    pva_report_edit_overview(report)->title = NULL;
  if (report)
    list_siblings(pva_report_edit_overview(report), traces);
  return report;
}

const PvaFormat chrome_format = {recognise, open_file, open_folder};
