#include "pva/formats/xla/survey.h"

#include "pva/formats/selector.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/newest-run.h"
#include "pva/formats/xla/spaces.h"
#include "pva/io/file.h"
#include "pva/io/path.h"

#define MAX_NAMES_LISTED 12

static void clear_module(gpointer module) {
  g_free(((XlaModule *)module)->name);
}

static XlaModule unmeasured(char *name, gint64 id, const XlaStage *stage) {
  return (XlaModule){name, id, stage, 0, FALSE, PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING};
}

static void add_module(XlaSurvey *survey, const XlaStage *stage) {
  gint64 id;
  char *name = xla_stage_function(stage, &id);
  g_array_append_vals(survey->modules, (XlaModule[]){unmeasured(name, id, stage)}, 1);
}

static gboolean is_older(const char *path, gint64 time) {
  return path && time > 0 && pva_path_modified(path) < time;
}

XlaSurvey *xla_survey_new(const PvaFolder *folder, const char *named, const char *trace) {
  XlaSurvey *survey = g_new0(XlaSurvey, 1);
  gint64 start = xla_find_newest_run(folder, trace);
  start = is_older(named, start) ? 0 : start;
  survey->folder = g_memdup2(&(PvaFolder){g_strdup(folder->path), g_strdupv(folder->names)}, sizeof(PvaFolder));
  survey->n_earlier_files = xla_drop_earlier_runs(survey->folder, start);
  survey->has_earlier_trace = is_older(trace, start);
  survey->trace = survey->has_earlier_trace ? NULL : g_strdup(trace);
  survey->capture = survey->trace ? xla_capture_open(survey->trace, &survey->trace_failure) : NULL;
  survey->catalog = xla_catalog_new(survey->folder, named);
  survey->modules = g_array_new(FALSE, FALSE, sizeof(XlaModule));
  g_array_set_clear_func(survey->modules, clear_module);
  for (guint n = 0; n < survey->catalog->len; n++)
    if (xla_catalog_is_main(survey->catalog, n))
      add_module(survey, survey->catalog->pdata[n]);
  return survey;
}

void xla_survey_free(XlaSurvey *survey) {
  if (!survey)
    return;
  g_array_unref(survey->modules);
  g_ptr_array_unref(survey->catalog);
  pva_folder_free(survey->folder);
  g_free(survey->trace);
  xla_capture_unref(survey->capture);
  g_clear_error(&survey->trace_failure);
  g_free(survey);
}

const XlaStage *xla_survey_add_loose(XlaSurvey *survey, const char *path) {
  const XlaStage *stage = xla_catalog_add_loose(survey->catalog, path);
  add_module(survey, stage);
  return stage;
}

void xla_survey_split(XlaSurvey *survey, const XlaStage *stage) {
  g_assert(stage);
  guint place = 0;
  while (place < survey->modules->len && xla_survey_module(survey, place)->stage != stage)
    place++;
  if (stage->kind != XLA_LOOSE || !stage->paths[XLA_TEXT] ||
      xla_survey_module(survey, place)->file_bytes != PVA_MISSING)
    return;
  g_autofree char *text = xla_read_text(stage->paths[XLA_TEXT], NULL);
  g_autoptr(GArray) headers = hlo_text_list_modules(text ? text : "");
  if (headers->len > 0)
    g_array_remove_index(survey->modules, place);
  for (guint n = 0; n < headers->len; n++) {
    const HloHeader *header = &g_array_index(headers, HloHeader, n);
    XlaModule module = unmeasured(g_strdup(header->name), headers->len > 1 ? n : PVA_MISSING, stage);
    module.nth = n;
    module.shares_file = headers->len > 1;
    module.file_bytes = (gint64)header->length;
    g_array_insert_val(survey->modules, place + n, module);
  }
}

static gint64 sum_protobuf(const XlaStage *stage) {
  g_autoptr(HloAssignment) assignment = NULL;
  g_autoptr(HloModule) module = xla_read_module(stage->paths[XLA_PROTO], 0, &assignment, NULL);
  PvaDeviceKind kind = xla_device_kind(stage->back_end, module && hlo_module_has_tiled_layouts(module));
  return xla_sum_main_memory(kind, assignment);
}

static gint64 sum_main_memory(const PvaFolder *folder, const XlaStage *stage) {
  g_autofree char *name = g_strconcat(stage->stem, XLA_ASSIGNMENT_ENDING, NULL);
  g_autofree char *path = pva_folder_find(folder, name);
  g_autofree char *text = path ? xla_read_text(path, NULL) : NULL;
  g_autoptr(GArray) allocations = hlo_text_list_allocations(text ? text : "");
  if (allocations->len == 0)
    return stage->paths[XLA_PROTO] && stage->kind >= XLA_FINAL ? sum_protobuf(stage) : PVA_MISSING;
  PvaDeviceKind kind = xla_device_kind(stage->back_end, text && strstr(text, ":T("));
  gint64 bytes = 0;
  for (guint n = 0; n < allocations->len; n++) {
    const HloAllocation *allocation = &g_array_index(allocations, HloAllocation, n);
    bytes = pva_add(bytes, xla_is_main_memory(kind, allocation->colour) ? allocation->bytes : 0);
  }
  return bytes;
}

guint xla_count_namesakes(const GArray *modules, const XlaModule *module) {
  guint count = 0;
  for (guint n = 0; n < modules->len; n++)
    count += g_str_equal(g_array_index(modules, XlaModule, n).name, module->name);
  return count;
}

/* A module that the trace does not name ran no time while it was tracing, unless the trace names none at all. */
static void add_times(GArray *modules, const GArray *times) {
  for (guint n = 0; times->len > 0 && n < modules->len; n++) {
    XlaModule *module = &g_array_index(modules, XlaModule, n);
    module->nanoseconds = module->name_nanoseconds = module->n_runs = 0;
    for (guint t = 0; t < times->len; t++) {
      const XlaModuleTime *time = &g_array_index(times, XlaModuleTime, t);
      if (!g_str_equal(time->name, module->name) || xla_is_other_compilation(xla_module_program_id(module), time->id))
        continue;
      gboolean is_own =
          (time->id != PVA_MISSING && time->id == module->id) || xla_count_namesakes(modules, module) == 1;
      module->name_nanoseconds = pva_add(module->name_nanoseconds, time->nanoseconds);
      module->nanoseconds = pva_add_known(module->nanoseconds, is_own ? time->nanoseconds : PVA_MISSING);
      module->n_runs = pva_add_known(module->n_runs, is_own ? time->n_runs : PVA_MISSING);
    }
  }
}

void xla_survey_measure(const XlaSurvey *survey, GArray *modules) {
  for (guint n = 0; n < modules->len && !g_cancellable_is_cancelled(g_cancellable_get_current()); n++) {
    XlaModule *module = &g_array_index(modules, XlaModule, n);
    module->bytes = module->shares_file ? PVA_MISSING : sum_main_memory(survey->folder, module->stage);
  }
  const GArray *times = survey->capture ? xla_capture_times(survey->capture) : NULL;
  if (times)
    add_times(modules, times);
}

static gint64 plain_size(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autoptr(PvaFile) file = g_str_has_suffix(path, name) ? NULL : pva_file_open(path, NULL);
  PvaStatus status;
  return file ? pva_file_size(file) : pva_path_status(path, &status) == 0 ? status.bytes : 0;
}

static gint64 graph_size(const XlaModule *module) {
  return module->file_bytes != PVA_MISSING ? module->file_bytes : plain_size(xla_stage_path(module->stage));
}

/* A loose file is taken only where there is nothing else. */
static gboolean matters_more(const XlaModule *a, const XlaModule *b) {
  if ((a->stage->kind == XLA_LOOSE) != (b->stage->kind == XLA_LOOSE))
    return b->stage->kind == XLA_LOOSE;
  if (a->name_nanoseconds != b->name_nanoseconds)
    return a->name_nanoseconds > b->name_nanoseconds;
  return a->bytes != b->bytes ? a->bytes > b->bytes : graph_size(a) >= graph_size(b);
}

static gboolean is_wanted(const XlaModule *module, const char *wanted, const XlaStage *stage) {
  gint64 id;
  if (stage && !g_str_equal(stage->module, module->stage->module))
    return FALSE;
  if (wanted && g_ascii_string_to_signed(wanted, 10, 0, G_MAXINT64, &id, NULL))
    return id == module->id;
  return !wanted || g_str_equal(wanted, module->name) || g_str_equal(wanted, module->stage->module);
}

static void refuse_module(const XlaSurvey *survey, const char *wanted, const XlaStage *stage, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint n = survey->modules->len; n-- > 0;) {
    const XlaModule *module = xla_survey_module(survey, n);
    if (is_wanted(module, NULL, stage) && g_hash_table_add(listed, module->name) &&
        g_hash_table_size(listed) <= MAX_NAMES_LISTED + 1)
      g_string_append_printf(names, names->len ? ", %s" : "%s",
                             g_hash_table_size(listed) > MAX_NAMES_LISTED ? "…" : module->name);
  }
  pva_fail(error, PVA_ERROR_USAGE, _("There is no module “%s” here. Choose from: %s."), wanted, names->str);
}

static const XlaModule *find_best(XlaSurvey *survey, const char *wanted, const XlaStage *stage) {
  const XlaModule *best = NULL;
  for (guint n = 0; n < survey->modules->len; n++) {
    const XlaModule *module = xla_survey_module(survey, n);
    if (!is_wanted(module, wanted, stage))
      continue;
    if (best && !survey->is_measured) {
      xla_survey_measure(survey, survey->modules);
      survey->is_measured = TRUE;
    }
    best = !best || matters_more(module, best) ? module : best;
  }
  return best;
}

const XlaModule *xla_survey_choose(XlaSurvey *survey, const char *wanted, const XlaStage *stage, GError **error) {
  /* The names of loose texts are inside them. */
  for (guint n = 0; n < survey->catalog->len; n++)
    if (survey->catalog->pdata[n] == stage || (!stage && wanted))
      xla_survey_split(survey, survey->catalog->pdata[n]);
  const XlaModule *best = find_best(survey, wanted, stage);
  if (!best)
    refuse_module(survey, wanted, stage, error);
  if (!best || stage || wanted || best->stage->kind != XLA_LOOSE)
    return best;
  stage = best->stage;
  xla_survey_split(survey, stage);
  return find_best(survey, NULL, stage);
}

char *xla_module_location(const XlaModule *module) {
  g_autofree char *id = module->shares_file ? g_strdup_printf("%u", module->nth) : NULL;
  return pva_selector_join(xla_stage_path(module->stage), (PvaSelector){id});
}
