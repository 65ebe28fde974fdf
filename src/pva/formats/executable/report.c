#include "pva/formats/executable/report.h"

#include "pva/formats/executable/tiles.h"
#include "pva/formats/poplar/archive/archive.h"
#include "pva/model/memory.h"
#include "pva/model/reader.h"

typedef struct {
  ExeDescription *description;
  ExeTiles *tiles; /* NULL where they cannot be read */
  PvaExecutable executable;
} State;

static void free_state(gpointer data) {
  State *state = data;
  g_clear_pointer(&state->tiles, exe_tiles_free);
  g_array_unref(state->executable.entries);
  exe_description_free(state->description);
  g_free(state);
}

static const PvaExecutable *get_executable(const PvaReport *report) {
  return &((State *)pva_report_state(report))->executable;
}

/* Replicas may share the first's images. */
static PvaRange sections_of(const ExeTiles *tiles, guint32 tile) {
  return g_array_index(tiles->of_tile, PvaRange, tile % tiles->of_tile->len);
}

/* The sections span the gaps, so the total without them is not known. */
static PvaMemory *load_memory(PvaReport *report, GError **error) {
  const ExeTiles *tiles = ((State *)pva_report_state(report))->tiles;
  PvaMemory *memory = pva_memory_new(pva_report_target(report));
  for (guint32 tile = 0; tile < memory->n_tiles; tile++) {
    gint64 end = 0;
    for (PvaRange range = sections_of(tiles, tile); range.first < range.end; range.first++) {
      const PvaVariable *section = &g_array_index(tiles->sections, PvaVariable, range.first);
      end = MAX(end, section->offset + section->bytes);
    }
    memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile] = end - pva_report_target(report)->base_address;
  }
  pva_memory_finish(memory);
  return memory;
}

static gboolean read_variables(PvaReport *report, PvaVariables *variables, GError **error) {
  const ExeTiles *tiles = ((State *)pva_report_state(report))->tiles;
  for (PvaRange range = sections_of(tiles, variables->tile); range.first < range.end; range.first++) {
    PvaVariable section = g_array_index(tiles->sections, PvaVariable, range.first);
    section.name = pva_strings_keep(variables->strings, section.name);
    section.offset -= pva_report_target(report)->base_address;
    g_array_append_val(variables->variables, section);
  }
  return TRUE;
}

static const PvaReader reader = {
    .load_memory = load_memory,
    .read_variables = read_variables,
    .get_executable = get_executable,
    .free_state = free_state,
};

static ExeTiles *read_tiles(const ExeDescription *description, GError **error) {
  if (description->end > 0 && !description->is_packed)
    return exe_tiles_read(description, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s",
           description->is_packed
               ? _("The tiles’ memory is not shown: Tilescope does not read PopEF’s own compression.")
               : _("The tiles’ memory is not shown: Poplar’s executable is not in this file or beside it."));
  return NULL;
}

static void describe_target(PvaReport *report, const State *state) {
  static const char *const uses[EXE_N_USES] = {N_("Code"), N_("Data"), N_("Stack")};
  const ExeDescription *description = state->description;
  PvaOverview *overview = pva_report_edit_overview(report);
  PvaTarget *target = &overview->target;
  target->device.kind = PVA_DEVICE_IPU;
  target->n_replicas = description->n_replicas;
  if (state->tiles) {
    pop_infer_target(report, state->tiles->of_tile->len, state->tiles->low_address);
    guint32 n_imaged = target->n_devices;
    if (description->n_ipus <= PVA_MAX_IPUS && description->n_replicas > 1 &&
        description->n_ipus == description->n_replicas * n_imaged)
      target->n_devices = description->n_ipus;
    target->n_tiles = target->n_devices * target->tiles_per_device;
    overview->features |= PVA_IPU_FEATURES;
    for (guint use = 0, n_shown = 0; use < EXE_N_USES; use++) {
      if (state->tiles->stated_bytes[use] == PVA_MISSING)
        continue;
      if (n_shown++ == 0)
        pva_facts_heading(overview->extras, "%s", _("As the tiles’ images state"));
      pva_facts_number(overview->extras, _(uses[use]), PVA_UNIT_BYTES,
                       state->tiles->stated_bytes[use] * (target->n_devices / n_imaged));
    }
  } else if (description->n_ipus > 0 && description->n_ipus <= PVA_MAX_IPUS) {
    target->n_devices = target->n_tiles = description->n_ipus;
  }
  if (description->n_ipus == target->n_devices && target->n_replicas > 0 && target->n_devices % target->n_replicas == 0)
    target->devices_per_replica = target->n_devices / target->n_replicas;
  /* The images alone cannot tell a Mk2 from its successors, which have more memory. */
  if (description->ipu_version != PVA_MISSING) {
    g_autofree char *architecture = g_strdup_printf("ipu%" G_GINT64_FORMAT, description->ipu_version);
    target->architecture = pva_strings_keep(overview->strings, architecture);
    if (description->ipu_version != 2)
      pva_device_space(&target->device, 0)->bytes_per_tile = PVA_MISSING;
  }
}

static void list_entries(PvaOverview *overview, State *state) {
  const GArray *entries = state->executable.entries;
  for (guint i = 0; i < entries->len; i++) {
    const PvaCacheEntry *entry = &g_array_index(entries, PvaCacheEntry, i);
    PvaSibling sibling = {pva_strings_keep(overview->strings, entry->hash),
                          pva_strings_keep_path(overview->strings, entry->path)};
    if (entries->len > 1)
      g_array_append_val(overview->siblings, sibling);
    if (!entry->is_open)
      continue;
    state->executable.hash = overview->title = sibling.title;
    overview->path = sibling.path;
    pva_overview_add_file(overview, "executable", entry->path);
  }
}

PvaReport *exe_report_new(ExeDescription *description, GArray *entries, GError **error) {
  State *state = g_new(State, 1);
  *state = (State){description, .executable = {NULL, description->tensors, g_array_ref(entries)}};
  g_autoptr(PvaReport) report = pva_report_new(&reader, state);
  g_autoptr(GError) absence = NULL;
  state->tiles = read_tiles(description, &absence);
  if (absence && !g_error_matches(absence, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    g_propagate_error(error, g_steal_pointer(&absence));
    return NULL;
  }
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Poplar executable");
  list_entries(overview, state);
  describe_target(report, state);
  g_array_append_vals(overview->options, description->options->data, description->options->len);
  pva_overview_offer(overview, PVA_HAS_MEMORY, !absence, absence ? absence->message : NULL);
  pva_overview_offer(overview, PVA_HAS_VARIABLES, !absence, absence ? absence->message : NULL);
  const PvaFeature absent[] = {PVA_HAS_CATEGORIES, PVA_HAS_LIVENESS, PVA_HAS_PROGRAMS, PVA_HAS_DEBUG, PVA_HAS_TRACE};
  for (guint i = 0; i < G_N_ELEMENTS(absent); i++)
    pva_overview_offer(overview, absent[i], FALSE,
                       _("An executable holds no profile. For one, compile again with the engine option autoReport.all "
                         "set to true, and open the profile.pop that it writes."));
  if (absence)
    pva_report_warn_of(report, absence);
  if (description->n_executables > 1)
    pva_report_warn(report, _("The file holds %u executables, and only the first is shown."),
                    description->n_executables);
  if (description->is_from_tensorflow)
    pva_report_warn(report, _("TensorFlow’s executables are read as its source describes them. No real one has been "
                              "tested."));
  return g_steal_pointer(&report);
}
