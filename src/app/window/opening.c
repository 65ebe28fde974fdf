#include "app/window/opening.h"

#include "pva/analysis/query.h"
#include "pva/base/loader.h"
#include "pva/io/output.h"
#include "pva/model/trace/runs.h"
#include "pva/open/sweep.h"
#include "synth/synth.h"

TsOpening *ts_opening_new(const char *location, const char *other, const char *page) {
  return g_memdup2(&(TsOpening){{g_strdup(location), g_strdup(other)}, g_strdup(page), .run = PVA_WHOLE_TRACE},
                   sizeof(TsOpening));
}

void ts_opening_free(TsOpening *opening) {
  for (guint side = 0; side < 2; side++) {
    g_free(opening->locations[side]);
    pva_report_unref(opening->reports[side]);
    pva_report_unref(opening->old_reports[side]);
  }
  g_clear_pointer(&opening->found, g_ptr_array_unref);
  g_free(opening->folder);
  g_free(opening->page);
  g_free(opening);
}

static gboolean write_demo_source(GFile *file, GError **error) {
  g_autoptr(GFile) folder = g_file_get_parent(file);
  g_autoptr(GBytes) text = g_resources_lookup_data("/org/tilescope/Tilescope/window/demo-model.txt", 0, error);
  g_mkdir_with_parents(g_file_peek_path(folder), 0700);
  return text && pva_write_bytes(file, text, error);
}

/* Returns the folder of the demo, which is generated under `base` unless it is there already. Its source is written
 * first, so that it is no newer than the report. */
static char *prepare_demo(const char *base, GCancellable *cancellable, GError **error) {
  g_autofree char *folder = g_build_filename(base, "tilescope", "demo-" PACKAGE_VERSION, "demo", NULL);
  g_autoptr(GFile) source = g_file_new_build_filename(folder, "model.py", NULL);
  g_autoptr(PvaReport) existing = g_file_query_exists(source, NULL) ? pva_report_open(folder, NULL, NULL) : NULL;
  if (!existing && !(write_demo_source(source, error) && synth_write_report(folder, "preset=demo", cancellable, error)))
    return NULL;
  return g_steal_pointer(&folder);
}

static gboolean choose_run(PvaReport **reports, guint32 run, GError **error) {
  return pva_report_choose_run(&reports[0], run, error) &&
         (!reports[1] || pva_report_choose_run(&reports[1], run, error));
}

static gboolean apply_run_choice(TsOpening *opening, GError **error) {
  if (opening->is_run_chosen)
    return choose_run(opening->reports, opening->run, error);
  return (opening->run != PVA_WHOLE_TRACE && choose_run(opening->reports, opening->run, NULL)) ||
         choose_run(opening->reports, pva_reports_default_run(opening->reports[0], opening->reports[1]), error);
}

/* A page is a report's, so asking for one asks for a report. */
static gboolean open_report_or_sweep(TsOpening *opening, GError **error) {
  PvaOpened opened = {.allows_preview = opening->allows_preview};
  if (!pva_open_report_or_sweep(opening->locations[0], opening->page != NULL, &opened, error))
    return FALSE;
  opening->reports[0] = opened.report;
  opening->found = opened.found;
  opening->folder = opened.folder;
  return TRUE;
}

static gboolean complete_preview(TsOpening *opening, GError **error) {
  g_autoptr(PvaReport) preview = opening->reports[0];
  gboolean was_chosen = FALSE;
  opening->reports[0] = pva_report_complete(preview, &was_chosen, error);
  if (was_chosen)
    opening->folder = g_strdup(pva_report_overview(preview)->location);
  return opening->reports[0] != NULL;
}

static gboolean open_sides(TsOpening *opening, GError **error) {
  if (opening->reports[0] && pva_report_is_preview(opening->reports[0]) && !complete_preview(opening, error))
    return FALSE;
  for (guint side = 0; side < 2; side++) {
    gboolean was_chosen = FALSE;
    if (opening->locations[side] &&
        !(opening->reports[side] = pva_report_open(opening->locations[side], &was_chosen, error)))
      return FALSE;
    if (was_chosen && !opening->folder)
      opening->folder = g_strdup(opening->locations[side]);
  }
  return TRUE;
}

gpointer ts_opening_run(gpointer data, GCancellable *cancellable, GError **error) {
  TsOpening *opening = data;
  if (opening->is_demo && !(opening->locations[0] = prepare_demo(g_get_user_cache_dir(), cancellable, NULL)) &&
      !(opening->locations[0] = prepare_demo(g_get_user_runtime_dir(), cancellable, error)))
    return NULL;
  if (!(opening->may_be_sweep ? open_report_or_sweep : open_sides)(opening, error))
    return NULL;
  if (opening->found)
    return data;
  if (opening->reports[1] && !pva_reports_pair_modules(&opening->reports[0], &opening->reports[1], error))
    return NULL;
  ts_selections_name(&opening->selections, opening->old_reports);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer(&opening->old_reports[side], pva_report_unref);
  if (opening->reports[1] && !pva_reports_comparable(opening->reports[0], opening->reports[1], error))
    return NULL;
  return apply_run_choice(opening, error) ? data : NULL;
}

typedef struct {
  PvaSlot slot;
  PvaReport *report;
} Closing;

static gpointer release(gpointer closing, GCancellable *cancellable, GError **error) {
  pva_report_unref(((Closing *)closing)->report);
  return closing;
}

static gboolean start_release(gpointer data) {
  static const PvaJob job = {release, NULL, g_free, NULL};
  pva_ask(&((Closing *)data)->slot, &job, data, NULL);
  return G_SOURCE_REMOVE;
}

void ts_close_report(PvaReport *report) {
  pva_report_cancel(report);
  g_idle_add_full(G_PRIORITY_DEFAULT, start_release,
                  g_memdup2(&(Closing){.report = pva_report_ref(report)}, sizeof(Closing)), NULL);
}
