/* The files that lie beside profile.pop. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/io/json-file.h"
#include "pva/io/path.h"

/* With several engines, the files that they share are in the parent folder. */
static char *find_file(const char *folder, const char *name, gboolean try_parent) {
  g_autofree char *parent = g_path_get_dirname(folder);
  const char *folders[] = {folder, parent};
  for (int i = 0; i <= try_parent; i++) {
    g_autofree char *path = g_build_filename(folders[i], name, NULL);
    if (pva_path_kind(path) != PVA_FILE_ABSENT)
      return g_steal_pointer(&path);
  }
  return NULL;
}

static void read_json(PvaReport *report, const char *folder, const char *name, const char *other_name) {
  g_autofree char *path = NULL;
  for (int try_parent = 0; !path && try_parent < 2; try_parent++)
    if (!(path = find_file(folder, name, try_parent)) && other_name)
      path = find_file(folder, other_name, try_parent);
  PvaSourceFile *source = pva_overview_add_file(pva_report_edit_overview(report), name, path);
  g_autoptr(GError) error = NULL;
  if (path && !(source->json = pva_json_read(path, &error)) && error)
    pva_report_warn(report, "%s", error->message);
}

void pop_read_companions(PvaReport *report, const char *folder, const char *debug_path) {
  PvaOverview *overview = pva_report_edit_overview(report);
  g_autofree char *debug = debug_path ? g_strdup(debug_path) : find_file(folder, "debug.cbor", TRUE);
  g_autoptr(GError) error = NULL;
  pva_overview_add_file(overview, "debug.cbor", debug);
  if (debug && !(pop_profile(report)->debug_file = pva_file_open(debug, &error)))
    pva_report_warn(report, "%s", error->message);

  g_autofree char *archive = find_file(folder, "archive.a", FALSE);
  pva_overview_add_file(overview, "archive.a", archive);
  read_json(report, folder, "framework.json", "frameworks.json");
  read_json(report, folder, "app.json", NULL);
}
