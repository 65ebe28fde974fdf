#include "pva/formats/xla/format.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/events/preview.h"
#include "pva/formats/xla/dump.h"
#include "pva/io/path.h"

/* How far into a file to look for a module: one that the user named may be a long log. */
#define NAMED_SEARCH_BYTES ((gsize)64 << 20)
#define FOLDER_SEARCH_BYTES ((gsize)256 << 10)

typedef enum { OTHER, MODULE, COMPANION, TRACE } Kind;

static Kind kind_of(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  if (xla_names_module(name))
    return MODULE;
  if (xla_names_companion(name))
    return COMPANION;
  if (pva_names_chrome_trace(name) || pva_names_xplane(name))
    return TRACE;
  return xla_format_of(path) != XLA_TEXT || xla_holds_text_module(path, NAMED_SEARCH_BYTES) ? MODULE : OTHER;
}

/* The dump whose plugins/profile/DATE is this folder, or NULL. */
static PvaFolder *find_dump_above(const PvaFolder *folder) {
  g_autofree char *parent = g_path_get_dirname(folder->path);
  g_autofree char *plugins = g_path_get_dirname(parent);
  g_autofree char *above = g_path_get_dirname(plugins);
  return g_str_has_suffix(parent, "/plugins/profile") ? pva_folder_new(above, NULL) : NULL;
}

/* Texts and logs that someone has pasted a module into. */
static void add_pasted_modules(XlaSurvey *survey) {
  for (GStrv entry = survey->folder->names; *entry; entry++) {
    g_autofree char *path = g_build_filename(survey->folder->path, *entry, NULL);
    g_autofree char *name = pva_path_plain_name(path);
    if ((g_str_has_suffix(name, ".txt") || g_str_has_suffix(name, ".log")) &&
        xla_holds_text_module(path, FOLDER_SEARCH_BYTES))
      xla_survey_add_loose(survey, path);
  }
}

/* `named_trace` is NULL to take the newest. */
static XlaSurvey *survey_folder(const PvaFolder *folder, const char *named_trace) {
  g_autoptr(PvaFolder) above = find_dump_above(folder);
  g_autofree char *trace = named_trace ? g_strdup(named_trace) : pva_capture_find(folder);
  XlaSurvey *survey = xla_survey_new(above ? above : folder, named_trace, trace);
  if (survey->catalog->len == 0)
    add_pasted_modules(survey);
  return survey;
}

/* A trace without a dump is a format of its own. */
static PvaFileRole recognise(const char *path) {
  Kind kind = kind_of(path);
  g_autoptr(PvaFolder) folder = kind == TRACE ? pva_folder_around(path) : NULL;
  g_autoptr(XlaSurvey) survey = folder ? survey_folder(folder, path) : NULL;
  return kind == OTHER || (survey && survey->catalog->len == 0) ? PVA_ROLE_NONE : PVA_ROLE_REPORT;
}

static PvaReport *open_dump(const PvaFolder *folder, const char *named_trace, const PvaSelector *selector,
                            GError **error) {
  g_autoptr(XlaSurvey) survey = survey_folder(folder, named_trace);
  if (survey->catalog->len && survey->capture && pva_capture_needs_preview(survey->capture->files, selector))
    return pva_capture_preview(survey->capture->files);
  const XlaModule *module = survey->catalog->len ? xla_survey_choose(survey, selector->module, NULL, error) : NULL;
  if (!module)
    return NULL;
  return xla_dump_open(
      (XlaChoice){g_steal_pointer(&survey), module, module->stage, NULL, !selector->module, named_trace, selector},
      error);
}

static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  return open_dump(folder, NULL, selector, error);
}

static PvaReport *open_file(const PvaFolder *folder, const char *path, const PvaSelector *selector, GError **error) {
  Kind kind = kind_of(path);
  if (kind == TRACE)
    return open_dump(folder, path, selector, error);
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *trace = pva_capture_find(folder);
  g_autoptr(XlaSurvey) survey = xla_survey_new(folder, path, trace);
  const XlaStage *stage =
      kind == COMPANION ? xla_catalog_find_module(survey->catalog, name) : xla_catalog_find(survey->catalog, path);
  if (!stage && kind == COMPANION) {
    g_autofree char *shown = g_filename_display_name(path);
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("“%s” is not a report by itself, and its module is not beside it. Copy the whole folder."), shown);
    return NULL;
  }
  stage = stage ? stage : xla_survey_add_loose(survey, path);
  const XlaModule *module = xla_survey_choose(survey, selector->module, stage, error);
  return module ? xla_dump_open((XlaChoice){g_steal_pointer(&survey), module, stage, kind == COMPANION ? NULL : path,
                                            FALSE, kind == COMPANION ? path : NULL, selector},
                                error)
                : NULL;
}

static void list_modules(const PvaFolder *folder, GPtrArray *names, GPtrArray *locations) {
  g_autoptr(XlaSurvey) survey = survey_folder(folder, NULL);
  gboolean is_dump = FALSE;
  for (guint n = 0; n < survey->catalog->len; n++)
    is_dump |= ((XlaStage *)survey->catalog->pdata[n])->kind != XLA_LOOSE;
  for (guint n = 0; !is_dump && n < survey->catalog->len; n++)
    xla_survey_split(survey, survey->catalog->pdata[n]);
  for (guint n = 0; n < survey->modules->len; n++)
    if (!is_dump || xla_survey_module(survey, n)->stage->kind != XLA_LOOSE) {
      g_ptr_array_add(names, g_strdup(xla_survey_module(survey, n)->name));
      g_ptr_array_add(locations, xla_module_location(xla_survey_module(survey, n)));
    }
}

const PvaFormat xla_format = {recognise, open_file, open_folder, .list_modules = list_modules};
