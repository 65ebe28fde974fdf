#include "pva/formats/xla/dump.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/xla/device.h"
#include "pva/formats/xla/reader.h"
#include "pva/formats/xla/siblings.h"
#include "pva/formats/xla/spaces.h"
#include "pva/io/path.h"
#include "pva/io/text-file.h"
#include "pva/model/trace/trace.h"

#define RANGES_ENDING "-live-range.txt"
#define MEMORY_FEATURES (PVA_HAS_MEMORY | PVA_HAS_CATEGORIES | PVA_HAS_VARIABLES | PVA_HAS_LIVENESS)

static HloModule *read_module(XlaChoice *choice, HloAssignment **assignment, GError **passed_over, GError **error) {
  if (choice->path)
    return xla_read_module(choice->path, choice->module->nth, assignment, error);
  for (guint format = 0; format < XLA_N_FORMATS; format++) {
    choice->path = choice->stage->paths[format];
    HloModule *module =
        choice->path ? xla_read_module(choice->path, choice->module->nth, assignment, *passed_over ? NULL : passed_over)
                     : NULL;
    if (module)
      return module;
  }
  g_propagate_error(error, g_steal_pointer(passed_over));
  return NULL;
}

static char *find_beside(const XlaChoice *choice, const char *start, const char *ending) {
  g_autofree char *name = g_strconcat(start, ending, NULL);
  return pva_folder_find(choice->survey->folder, name);
}

/* Prefers the text, which states live ranges, to the protobuf, whose assignment `*assignment` may hold already.
 * Returns the path of the one that was taken, or NULL. A drawing lacks the names that both refer to. */
static char *read_assignment(const XlaChoice *choice, const HloModule *module, HloAssignment **assignment,
                             GError **failure) {
  XlaFormat format = xla_format_of(choice->path);
  if (format == XLA_DOT)
    return NULL;
  g_autofree char *buffers = find_beside(choice, choice->stage->stem, XLA_ASSIGNMENT_ENDING);
  g_autofree char *ranges = find_beside(choice, choice->stage->stem, RANGES_ENDING);
  g_autoptr(HloAssignment) stated = buffers ? xla_read_assignment(buffers, module, failure) : NULL;
  if (stated && ranges && stated->steps->len == 0)
    xla_read_live_ranges(ranges, module, stated, failure);
  gboolean is_complete = stated && stated->steps->len;
  const char *proto = choice->stage->paths[XLA_PROTO];
  if (!is_complete && format == XLA_TEXT && proto && choice->stage->kind == XLA_FINAL) {
    g_autoptr(HloModule) twin = xla_read_module(proto, 0, assignment, NULL);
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
  if (choice->stage->kind == XLA_LATE)
    explain_absence(report, MEMORY_FEATURES | PVA_HAS_TRACE,
                    _("Buffers and times are shown with the module’s final graph. Open that, or the dump’s folder."));
  else if (choice->stage->kind != XLA_FINAL && choice->stage->kind != XLA_LOOSE)
    explain_absence(report, MEMORY_FEATURES | PVA_HAS_TRACE,
                    _("This is an early stage of the module, before it has buffers or can run. Open its final graph, "
                      "or the dump’s folder."));
  else if (xla_format_of(choice->path) == XLA_DOT)
    explain_absence(report, MEMORY_FEATURES,
                    _("A drawing has no buffer assignment. Open the module’s text or protobuf; to record the text, add "
                      "--xla_dump_hlo_as_text to XLA_FLAGS."));
}

/* A trace is read when it is needed, but one that the user named is read at once, to refuse it if it is damaged. */
static void read_named_trace(PvaReport *report, GError **failure) {
  if (!*failure && !pva_capture_read_while_opening(report, failure) &&
      g_error_matches(*failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    pva_report_warn_of(report, *failure);
    g_clear_error(failure);
  }
}

/* Takes the survey. */
static PvaReport *new_report(const XlaChoice *choice, HloModule *module, HloAssignment *assignment, gboolean has_run) {
  PvaReport *report = xla_report_new(module, assignment, has_run ? xla_capture_ref(choice->survey->capture) : NULL);
  PvaOverview *overview = pva_report_edit_overview(report);
  XlaDump *dump = xla_dump(report);
  g_autofree char *identity =
      g_strdup_printf("%s %u %" G_GINT64_FORMAT, choice->path, choice->module->nth, pva_path_modified(choice->path));
  dump->survey = choice->survey;
  dump->chosen = choice->module;
  dump->load_modules = xla_load_modules;
  dump->program_id = xla_module_program_id(choice->module);
  dump->n_namesakes = xla_count_namesakes(choice->survey->modules, choice->module);
  dump->identity = pva_strings_keep(overview->strings, identity);
  xla_describe_device(overview, choice->survey->folder, choice->survey->catalog, choice->stage, module);
  g_autoptr(PvaFile) profile = dump->capture && pva_names_xplane(choice->survey->trace)
                                   ? pva_file_decompress(dump->capture->files->pdata[0], NULL)
                                   : NULL;
  g_autoptr(XplaneContents) contents = profile ? xplane_contents_new(profile) : NULL;
  if (contents)
    pva_capture_describe_device(overview, contents);
  return report;
}

PvaReport *xla_dump_open(XlaChoice choice, GError **error) {
  g_autoptr(GError) passed_over = NULL;
  g_autoptr(GError) assignment_failure = NULL;
  g_autoptr(GError) trace_failure = NULL;
  g_autoptr(XlaSurvey) survey = choice.survey;
  HloAssignment *assignment = NULL;
  HloModule *module = read_module(&choice, &assignment, &passed_over, error);
  if (!module)
    return NULL;
  g_autofree char *buffers = read_assignment(&choice, module, &assignment, &assignment_failure);
  gboolean has_run = choice.stage->kind == XLA_FINAL || (choice.stage->kind == XLA_LOOSE && assignment);
  const char *trace = has_run ? choice.survey->trace : NULL;
  if (trace && survey->trace_failure)
    trace_failure = g_error_copy(survey->trace_failure);
  choice.survey = g_steal_pointer(&survey);
  g_autoptr(PvaReport) report = new_report(&choice, module, assignment, has_run);
  PvaOverview *overview = pva_report_edit_overview(report);
  if (!xla_choose_space(overview, assignment, choice.selector->space, error))
    return NULL;
  if (assignment)
    hlo_assignment_finish(assignment, module);
  if (!xla_fill_overview(report, error))
    return NULL;
  gboolean is_trace_named = choice.named && g_strcmp0(choice.named, choice.survey->trace) == 0;
  if (is_trace_named)
    read_named_trace(report, &trace_failure);
  gboolean is_assignment_named =
      choice.named && (strstr(choice.named, XLA_ASSIGNMENT_ENDING) || strstr(choice.named, RANGES_ENDING));
  const GError *refusal = is_trace_named ? trace_failure : is_assignment_named ? assignment_failure : NULL;
  if (refusal) {
    g_propagate_error(error, g_error_copy(refusal));
    return NULL;
  }
  explain_choice(report, &choice);
  note_failure(report, passed_over, 0);
  note_failure(report, assignment_failure, MEMORY_FEATURES);
  note_failure(report, trace_failure, PVA_HAS_TRACE);
  xla_describe_choice(report, &choice);
  g_autofree char *options =
      xla_catalog_find_companion(choice.survey->catalog, choice.survey->folder, choice.stage, ".debug_options");
  add_options(overview, options);
  pva_overview_add_file(overview, _("HLO module"), choice.path);
  pva_overview_add_file(overview, _("Buffer assignment"), buffers);
  pva_overview_add_file(overview, _("Trace"), trace);
  return g_steal_pointer(&report);
}
