#include "pva/formats/xla/newest-run.h"

#include "pva/formats/xla/catalog.h"
#include "pva/io/path.h"

/* A run may write a few files just before its first graph, and takes longer than the pause to start. The files of a
 * folder that was copied follow each other without such a pause. */
#define MAX_LEAD_NANOSECONDS 200000000
#define MIN_PAUSE_NANOSECONDS 1000000000

static gint64 modified(const PvaFolder *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  return pva_path_modified(path);
}

/* When the first graph of the module with the lowest number was last written; 0 without one. */
static gint64 find_first_graph(const PvaFolder *folder) {
  gint64 lowest = G_MAXINT64;
  gint64 newest = 0;
  for (GStrv name = folder->names; *name; name++) {
    gint64 number = xla_module_number(*name);
    if (number == PVA_MISSING || number > lowest || !strstr(*name, ".before_optimizations."))
      continue;
    newest = MAX(number < lowest ? 0 : newest, modified(folder, *name));
    lowest = number;
  }
  return newest;
}

/* When the last of its files from before `limit` was written; 0 without one. */
static gint64 find_last_before(const PvaFolder *folder, gint64 limit) {
  gint64 last = 0;
  for (GStrv name = folder ? folder->names : NULL; name && *name; name++) {
    gint64 time = modified(folder, *name);
    last = time < limit ? MAX(last, time) : last;
  }
  return last;
}

gint64 xla_find_newest_run(const PvaFolder *folder, const char *trace) {
  gint64 start = find_first_graph(folder) - MAX_LEAD_NANOSECONDS;
  if (start <= 0)
    return 0;
  g_autoptr(PvaFolder) profile = trace ? pva_folder_around(trace) : NULL;
  gint64 last = MAX(find_last_before(folder, start), find_last_before(profile, start));
  return last > 0 && start - last >= MIN_PAUSE_NANOSECONDS - MAX_LEAD_NANOSECONDS ? start : 0;
}

guint xla_drop_earlier_runs(PvaFolder *folder, gint64 start) {
  GStrv kept = folder->names;
  guint n_dropped = 0;
  for (GStrv name = folder->names; *name; name++) {
    if (start == 0 || xla_module_number(*name) == PVA_MISSING || modified(folder, *name) >= start) {
      *kept++ = *name;
      continue;
    }
    g_free(*name);
    n_dropped++;
  }
  *kept = NULL;
  return n_dropped;
}
