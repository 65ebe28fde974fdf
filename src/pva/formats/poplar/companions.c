/* The files that lie beside profile.pop. */
#include "pva/formats/poplar/debug/debug.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/reader.h"
#include "pva/formats/poplar/serialized/serialized.h"
#include "pva/io/archive.h"
#include "pva/io/json-file.h"

/* Of a link, the folder that it points into, unless its own has a debug.cbor too. */
static char *companion_folder(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *debug = pva_path_find(folder, "debug.cbor");
  g_autofree char *target = debug ? NULL : pva_path_follow(path);
  g_autofree char *target_folder = target ? g_path_get_dirname(target) : NULL;
  g_autofree char *real_folder = target ? pva_path_follow(folder) : NULL;
  return g_strcmp0(target_folder, real_folder) != 0 ? g_steal_pointer(&target_folder) : g_steal_pointer(&folder);
}

static void read_json(PvaReport *report, const char *const *folders, const char *name, const char *other_name) {
  g_autofree char *path = NULL;
  for (; !path && *folders; folders++)
    if (!(path = pva_path_find(*folders, name)) && other_name)
      path = pva_path_find(*folders, other_name);
  PvaSourceFile *source = pva_overview_add_file(pva_report_edit_overview(report), name, path);
  g_autoptr(GError) error = NULL;
  if (path && !(source->json = pva_json_read(path, &error)) && error)
    pva_report_warn_of(report, error);
}

/* The path of the first debug.cbor that is this program's, which becomes the profile's; or NULL. */
static char *find_debug(PvaReport *report, const char *const *folders) {
  for (; *folders; folders++) {
    g_autofree char *path = pva_path_find(*folders, "debug.cbor");
    g_autoptr(GError) error = NULL;
    if (path && pop_attach_debug(report, path, &error))
      return g_steal_pointer(&path);
    if (!error)
      continue;
    pva_report_warn_of(report, error);
    pop_offer_debug(report, error->message);
  }
  return NULL;
}

gboolean pop_read_companions(PvaReport *report, const char *path, const char *debug_path, GError **error) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *folder = companion_folder(path);
  /* With several engines, the files that they share are in the parent folder. */
  g_autofree char *parent = pva_archive_is_at(folder) ? NULL : g_path_get_dirname(folder);
  const char *folders[] = {folder, parent, NULL};
  pop_offer_debug(report, _("This report has no debug.cbor. Compile again with the engine option "
                            "autoReport.outputDebugInfo (or autoReport.all) set to true, and keep that file beside "
                            "profile.pop."));
  if (debug_path && !pop_attach_debug(report, debug_path, error))
    return FALSE;
  g_autofree char *debug = debug_path ? g_strdup(debug_path) : find_debug(report, folders);
  g_autofree char *archive = pva_path_find(folder, "archive.a");
  pva_overview_add_file(overview, "debug.cbor", debug);
  pva_overview_add_file(overview, "archive.a", archive);
  pop_attach_serialized(report, folder);
  read_json(report, folders, "framework.json", "frameworks.json");
  read_json(report, folders, "app.json", NULL);
  return TRUE;
}
