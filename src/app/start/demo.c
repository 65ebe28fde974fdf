#include "app/start/demo.h"

#include "pva/open/open.h"
#include "synth/synth.h"

static char *prepare_under(const char *base, GCancellable *cancellable, GError **error) {
  g_autofree char *folder = g_build_filename(base, "tilescope", "demo-" PACKAGE_VERSION, "demo", NULL);
  g_autoptr(PvaReport) existing = pva_report_open(folder, NULL, NULL);
  return existing || synth_write_report(folder, "preset=demo", cancellable, error) ? g_steal_pointer(&folder) : NULL;
}

char *ts_demo_prepare(GCancellable *cancellable, GError **error) {
  char *folder = prepare_under(g_get_user_cache_dir(), cancellable, NULL);
  return folder ? folder : prepare_under(g_get_user_runtime_dir(), cancellable, error);
}
