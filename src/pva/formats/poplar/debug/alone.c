#include "pva/formats/poplar/debug/alone.h"

#include "pva/formats/poplar/debug/debug.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/model/debug/debug.h"
#include "pva/model/index.h"

static void free_state(gpointer data) {
  PopProfile *profile = data;
  pva_file_unref(profile->debug_file);
  g_free(profile);
}

static const PvaReader reader = {
    .load_debug = pop_load_debug,
    .read_context = pop_read_context,
    .free_state = free_state,
};

PvaReport *pop_debug_open(const char *path, GError **error) {
  PopProfile profile = {.debug_file = pva_file_open(path, error)};
  if (!profile.debug_file)
    return NULL;
  g_autoptr(PvaReport) report = pva_report_new(&reader, g_memdup2(&profile, sizeof profile));
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Poplar debug information");
  overview->path = pva_strings_keep_path(overview->strings, path);
  overview->target.device.kind = PVA_DEVICE_IPU;
  overview->features |= PVA_HAS_USER_NAMES;
  pva_overview_add_file(overview, "debug.cbor", path);
  pva_report_add_source(report, profile.debug_file);
  pop_offer_debug(report, NULL);
  const PvaFeature absent[] = {PVA_HAS_MEMORY,   PVA_HAS_CATEGORIES, PVA_HAS_VARIABLES,
                               PVA_HAS_LIVENESS, PVA_HAS_PROGRAMS,   PVA_HAS_TRACE};
  for (guint i = 0; i < G_N_ELEMENTS(absent); i++)
    pva_overview_offer(overview, absent[i], FALSE,
                       _("A debug.cbor alone holds the model’s operations, but no memory or cycles. Keep it beside its "
                         "profile.pop, which the engine option autoReport.all writes."));
  return pva_report_debug(report, error) ? g_steal_pointer(&report) : NULL;
}

/* The file's name is pop_format's, which looks for a profile first. */
static PvaFileRole recognise(const char *path) {
  return PVA_ROLE_NONE;
}

static PvaReport *open_folder(const PvaFolder *folder, const PvaSelector *selector, GError **error) {
  g_autofree char *path = pva_folder_find(folder, "debug.cbor");
  return path ? pop_debug_open(path, error) : NULL;
}

const PvaFormat pop_debug_format = {recognise, NULL, open_folder};
