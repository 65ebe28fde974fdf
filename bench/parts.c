/* Opens a report and loads its parts, or those named, in turn. Prints the time of each. */
#include "measure.h"
#include "pva/model/categories.h"
#include "pva/model/debug/debug.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/trace.h"
#include "pva/open/open.h"

static const struct {
  const char *name;
  const PvaPart *part;
} parts[] = {
    {"memory", &pva_memory_part},   {"categories", &pva_categories_part}, {"liveness", &pva_liveness_part},
    {"tensors", &pva_tensors_part}, {"programs", &pva_programs_part},     {"trace", &pva_trace_part},
    {"debug", &pva_debug_part},
};

static gint64 last;

static void lap(const char *name, const GError *error) {
  if (error) {
    g_printerr("%s\n", error->message);
    exit(1);
  }
  measure_print(measure_now() - last, "%s", name);
  measure_print(measure_memory("VmRSS"), "memory/%s", name);
  last = measure_now();
}

int main(int argc, char **argv) {
  if (argc < 2) {
    g_printerr("Usage: %s REPORT [PART…]\n", argv[0]);
    return 2;
  }
  GError *error = NULL;
  last = measure_now();
  g_autoptr(PvaReport) report = pva_report_open(argv[1], NULL, &error);
  lap("open", error);
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
    if (argc == 2 || g_strv_contains((const char *const *)argv + 2, parts[i].name)) {
      pva_report_get(report, parts[i].part, &error);
      lap(parts[i].name, error);
    }
  return 0;
}
