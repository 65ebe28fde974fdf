#include "pva/formats/xla/dump.h"

#include "pva/formats/xla/reader.h"
#include "pva/io/text-file.h"
#include "pva/model/trace/trace.h"

#define ASSIGNMENT_ENDING "-buffer-assignment.txt"
#define RANGES_ENDING "-live-range.txt"
#define MEMORY_FEATURES (PVA_HAS_MEMORY | PVA_HAS_CATEGORIES | PVA_HAS_VARIABLES | PVA_HAS_LIVENESS)

static HloModule *read_module(XlaChoice *choice, HloAssignment **assignment, GError **passed_over, GError **error) {
  if (choice->path)
    return xla_read_module(choice->path, assignment, error);
  for (guint format = 0; format < XLA_N_FORMATS; format++) {
    choice->path = choice->stage->paths[format];
    HloModule *module =
        choice->path ? xla_read_module(choice->path, assignment, *passed_over ? NULL : passed_over) : NULL;
    if (module)
      return module;
  }
  g_propagate_error(error, g_steal_pointer(passed_over));
  return NULL;
}

static char *find_beside(const XlaChoice *choice, const char *start, const char *ending) {
  g_autofree char *name = g_strconcat(start, ending, NULL);
  return pva_folder_find(choice->folder, name);
}

/* Prefers the text, which states live ranges, to the protobuf, whose assignment `*assignment` may hold already.
 * Returns the path of the one that was taken, or NULL. A drawing lacks the names that both refer to. */
static char *read_assignment(const XlaChoice *choice, const HloModule *module, HloAssignment **assignment,
                             GError **failure) {
  XlaFormat format = xla_format_of(choice->path);
  if (format == XLA_DOT)
    return NULL;
  g_autofree char *buffers = find_beside(choice, choice->stage->stem, ASSIGNMENT_ENDING);
  g_autofree char *ranges = find_beside(choice, choice->stage->stem, RANGES_ENDING);
  g_autoptr(HloAssignment) stated = buffers ? xla_read_assignment(buffers, module, failure) : NULL;
  if (stated && ranges && stated->steps->len == 0)
    xla_read_live_ranges(ranges, module, stated, failure);
  gboolean is_complete = stated && stated->steps->len;
  const char *proto = choice->stage->paths[XLA_PROTO];
  if (!is_complete && format == XLA_TEXT && proto && choice->stage->kind == XLA_FINAL) {
    g_autoptr(HloModule) twin = xla_read_module(proto, assignment, NULL);
    if (*assignment)
      hlo_assignment_rebind(*assignment, twin, module);
  }
  if (!is_complete && *assignment)
    return g_strdup(proto);
  hlo_assignment_free(*assignment);
  *assignment = g_steal_pointer(&stated);
  return *assignment ? g_steal_pointer(&buffers) : NULL;
}

/* Lines such as `xla_dump_to: "out"`. */
static void add_options(PvaOverview *overview, const char *path) {
  gsize length;
  g_autofree char *text = path ? pva_text_read(path, &length, NULL) : NULL;
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
  for (GStrv line = lines; *line; line++) {
    g_auto(GStrv) parts = g_strsplit(*line, ": ", 2);
    if (!parts[0] || !parts[1])
      continue;
    PvaOption option = {PVA_OPTION_COMPILATION, PVA_NONE, pva_strings_keep(overview->strings, g_strstrip(parts[0])),
                        pva_strings_keep(overview->strings, g_strstrip(parts[1]))};
    g_array_append_val(overview->options, option);
  }
}

static char *full_title(const XlaStage *stage) {
  return stage->kind == XLA_LOOSE ? g_strdup(stage->title) : g_strdup_printf("%s: %s", stage->module, stage->title);
}

/* Every stage of the open module, and the last of each other. Returns the number of modules. */
static guint list_siblings(PvaReport *report, const XlaChoice *choice) {
  PvaOverview *overview = pva_report_edit_overview(report);
  XlaDump *dump = xla_dump(report);
  guint n_modules = 0;
  for (guint n = 0; n < choice->catalog->len; n++) {
    const XlaStage *stage = choice->catalog->pdata[n];
    gboolean is_same_module = g_str_equal(stage->module, choice->stage->module);
    gboolean is_last = xla_catalog_is_last(choice->catalog, n);
    n_modules += is_last;
    if (!is_same_module && !is_last)
      continue;
    /* Stages are compared in one format, since a drawing leaves things out. */
    const char *alike = is_same_module ? stage->paths[xla_format_of(choice->path)] : NULL;
    const char *path = pva_strings_keep_path(overview->strings, alike ? alike : xla_stage_path(stage));
    g_autofree char *title = full_title(stage);
    g_array_append_vals(overview->siblings, &(PvaSibling){pva_strings_keep(overview->strings, title), path}, 1);
    if (stage == choice->stage)
      dump->stage = dump->stages->len;
    if (is_same_module)
      g_array_append_vals(dump->stages, &(PvaStage){pva_strings_keep(overview->strings, stage->title), path}, 1);
  }
  if (overview->siblings->len == 1)
    g_array_set_size(overview->siblings, 0);
  if (dump->stages->len == 1)
    g_array_set_size(dump->stages, 0);
  return n_modules;
}

static void describe_choice(PvaReport *report, const XlaChoice *choice) {
  PvaOverview *overview = pva_report_edit_overview(report);
  const XlaStage *stage = choice->stage;
  guint n_modules = list_siblings(report, choice);
  overview->path = pva_strings_keep_path(overview->strings, choice->path);
  if (stage->kind == XLA_LOOSE || (!choice->is_picked && stage != xla_catalog_pick(choice->catalog))) {
    g_autofree char *title = full_title(stage);
    overview->title = pva_strings_keep(overview->strings, title);
  }
  g_autofree char *back_end = g_ascii_strup(stage->back_end, -1);
  if (*back_end)
    overview->target.type = pva_strings_keep(overview->strings, g_str_has_suffix(back_end, "GPU") ? "GPU" : back_end);
  for (PvaDeviceKind kind = PVA_DEVICE_GPU; kind < PVA_N_DEVICE_KINDS; kind++)
    if (g_strcmp0(overview->target.type, pva_device_kind_name(kind)) == 0)
      overview->target.device.kind = kind;
  if (g_str_has_suffix(back_end, "_GPU")) {
    g_autofree char *architecture = g_strndup(stage->back_end, strlen(back_end) - strlen("_GPU"));
    overview->target.architecture = pva_strings_keep(overview->strings, architecture);
  }
  PvaFacts *facts = overview->extras;
  pva_facts_heading(facts, _("Dump"));
  pva_facts_text(facts, _("Open module"), stage->module);
  pva_facts_text(facts, _("Stage"), stage->kind == XLA_LOOSE ? NULL : stage->title);
  pva_facts_number(facts, _("Modules in the folder"), PVA_UNIT_COUNT, n_modules);
  if (!choice->is_picked || stage->kind == XLA_LOOSE)
    return;
  if (stage->kind == XLA_FINAL)
    pva_facts_text(facts, NULL, _("Tilescope picked the final graph of the largest module."));
  else
    pva_report_warn(report,
                    _("The largest module, %s, has no final graph, so this is its last stage. Its compilation may "
                      "have failed, or may still be running."),
                    stage->module);
}

static void explain_absence(PvaReport *report, guint features, const char *reason) {
  for (guint feature = 1; feature <= features; feature <<= 1)
    if (features & feature && !pva_report_has(report, feature))
      pva_overview_offer(pva_report_edit_overview(report), feature, FALSE, reason);
}

/* A companion that cannot be read costs only the features that need it. */
static void note_failure(PvaReport *report, const GError *failure, guint features) {
  if (!failure)
    return;
  pva_report_warn_of(report, failure);
  explain_absence(report, features, failure->message);
}

static void explain_choice(PvaReport *report, const XlaChoice *choice) {
  if (choice->stage->kind != XLA_FINAL && choice->stage->kind != XLA_LOOSE)
    explain_absence(report, MEMORY_FEATURES | PVA_HAS_TRACE,
                    _("This is an early stage of the module, before it has buffers or can run. Open its final graph, "
                      "or the dump’s folder."));
  else if (xla_format_of(choice->path) == XLA_DOT)
    explain_absence(report, MEMORY_FEATURES,
                    _("A drawing has no buffer assignment. Open the module’s text or protobuf; to record the text, add "
                      "--xla_dump_hlo_as_text to XLA_FLAGS."));
}

static void cancel_report(GCancellable *cancellable, gpointer report) {
  pva_report_cancel(report);
}

/* A trace is read when it is needed, but one that the user named is read at once, to refuse it if it is damaged. */
static void read_named_trace(PvaReport *report, GError **failure) {
  GCancellable *opening = g_cancellable_get_current();
  gulong handler = opening ? g_cancellable_connect(opening, G_CALLBACK(cancel_report), report, NULL) : 0;
  if (!*failure && !pva_report_trace(report, failure) && g_error_matches(*failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    pva_report_warn_of(report, *failure);
    g_clear_error(failure);
  }
  g_cancellable_disconnect(opening, handler);
}

PvaReport *xla_dump_open(XlaChoice choice, GError **error) {
  g_autoptr(GError) passed_over = NULL;
  g_autoptr(GError) assignment_failure = NULL;
  g_autoptr(GError) trace_failure = NULL;
  HloAssignment *assignment = NULL;
  HloModule *module = read_module(&choice, &assignment, &passed_over, error);
  if (!module)
    return NULL;
  g_autofree char *buffers = read_assignment(&choice, module, &assignment, &assignment_failure);
  gboolean has_run = choice.stage->kind == XLA_FINAL || (choice.stage->kind == XLA_LOOSE && assignment);
  const char *trace = has_run ? choice.trace : NULL;
  PvaReport *report =
      xla_report_new(module, assignment, trace ? pva_file_open_packed(trace, &trace_failure) : NULL, error);
  if (!report)
    return NULL;
  gboolean is_trace_named = choice.named && g_strcmp0(choice.named, choice.trace) == 0;
  if (is_trace_named)
    read_named_trace(report, &trace_failure);
  gboolean is_assignment_named =
      choice.named && (strstr(choice.named, ASSIGNMENT_ENDING) || strstr(choice.named, RANGES_ENDING));
  const GError *refusal = is_trace_named ? trace_failure : is_assignment_named ? assignment_failure : NULL;
  if (refusal) {
    g_propagate_error(error, g_error_copy(refusal));
    pva_report_unref(report);
    return NULL;
  }
  explain_choice(report, &choice);
  note_failure(report, passed_over, 0);
  note_failure(report, assignment_failure, MEMORY_FEATURES);
  note_failure(report, trace_failure, PVA_HAS_TRACE);
  describe_choice(report, &choice);
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *options = find_beside(&choice, choice.stage->module, ".debug_options");
  add_options(overview, options);
  pva_overview_add_file(overview, _("HLO module"), choice.path);
  pva_overview_add_file(overview, _("Buffer assignment"), buffers);
  pva_overview_add_file(overview, _("Trace"), trace);
  return report;
}
