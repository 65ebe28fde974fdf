#include "pva/open/open.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "pva/model/reader.h"
#include "pva/poplar/archive/archive.h"
#include "pva/poplar/find.h"
#include "pva/poplar/trace/trace.h"
#include "pva/xla/dump.h"

/* Each is asked in turn. It returns NULL without an error when the place holds nothing of its kind. */
static PvaReport *(*const finders[])(const PvaPlace *place, GError **error) = {
    xla_find_file,    pop_find_profile, pop_find_cache,    pop_find_engines,
    pop_find_archive, xla_find_dump,    pop_refuse_legacy,
};

static PvaReport *find(const PvaPlace *place, GError **error) {
  for (guint i = 0; i < G_N_ELEMENTS(finders); i++) {
    GError *failure = NULL;
    PvaReport *report = finders[i](place, &failure);
    if (failure)
      g_propagate_error(error, failure);
    if (report || failure)
      return report;
  }
  g_autofree char *name = g_filename_display_name(place->file ? place->file : place->folder);
  pva_fail(error, PVA_ERROR_NOT_A_REPORT,
           place->file ? _("“%s” is not a report, and none lies beside it. To record one, run your program with "
                           "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
                           "XLA_FLAGS=--xla_dump_to=DIR for XLA.")
                       : _("The folder “%s” holds no report. To record one, run your program with "
                           "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}' for Poplar, or "
                           "XLA_FLAGS=--xla_dump_to=DIR for XLA."),
           name);
  return NULL;
}

PvaReport *pva_report_open(const char *path, gboolean *chosen_for_user, GError **error) {
  g_autofree char *full = g_canonicalize_filename(path, NULL);
  GStatBuf status;
  if (g_stat(full, &status) != 0) {
    int code = errno;
    g_autofree char *name = g_filename_display_name(full);
    pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot open “%s”: %s. Check the path and its permissions."), name,
             g_strerror(code));
    return NULL;
  }
  g_autoptr(PvaPlace) place = pva_place_new(full, S_ISDIR(status.st_mode), error);
  PvaReport *report = place ? find(place, error) : NULL;
  if (!report)
    return NULL;
  PvaOverview *overview = pva_report_edit_overview(report);
  if (!overview->path)
    overview->path = pva_strings_keep_path(overview->strings, full);
  g_autofree char *folder =
      g_file_test(overview->path, G_FILE_TEST_IS_DIR) ? g_strdup(overview->path) : g_path_get_dirname(overview->path);
  if (!overview->title) {
    g_autofree char *title = g_filename_display_basename(folder);
    overview->title = pva_strings_keep(overview->strings, title);
  }
  if (chosen_for_user)
    *chosen_for_user = overview->siblings->len > 1 && !g_str_equal(folder, place->folder);
  return report;
}
