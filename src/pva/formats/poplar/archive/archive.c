#include "pva/formats/poplar/archive/archive.h"

#include "pva/formats/poplar/archive/images.h"
#include "pva/io/file.h"
#include "pva/model/memory.h"
#include "pva/model/reader.h"

/* An archive does not name its chip, but only a Mk2's memory starts here. */
#define MK2_BASE_ADDRESS 0x4c000
#define MK2_BYTES_PER_TILE (624 << 10)
#define MK2_TILES 1472
/* The first section need not lie at the very start. */
#define MAX_RESERVED_BYTES 4096

/* The sections span the gaps, so the total without them is not known. */
static PvaMemory *load_memory(PvaReport *report, GError **error) {
  const PopImages *images = pva_report_state(report);
  PvaMemory *memory = pva_memory_new(pva_report_target(report));
  for (guint32 tile = 0; tile < memory->n_tiles; tile++) {
    const PopImage *image = &g_array_index(images->images, PopImage, tile);
    if (!image->header_offset)
      continue;
    memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile] =
        image->end_address ? image->end_address - pva_report_target(report)->base_address : 0;
  }
  pva_memory_finish(memory);
  return memory;
}

static gboolean read_variables(PvaReport *report, PvaVariables *variables, GError **error) {
  const PopImages *images = pva_report_state(report);
  if (!pop_images_read_sections(images, variables, error))
    return FALSE;
  for (guint i = 0; i < variables->variables->len; i++)
    g_array_index(variables->variables, PvaVariable, i).offset -= pva_report_target(report)->base_address;
  return TRUE;
}

static const PvaReader reader = {
    .load_memory = load_memory,
    .read_variables = read_variables,
    .free_state = (GDestroyNotify)pop_images_free,
};

void pop_infer_target(PvaReport *report, guint32 n_tiles, gint64 low_address) {
  PvaTarget *target = &pva_report_edit_overview(report)->target;
  gboolean is_mk2 = low_address >= MK2_BASE_ADDRESS && low_address < MK2_BASE_ADDRESS + MAX_RESERVED_BYTES;
  gboolean is_whole_chips = is_mk2 && n_tiles % MK2_TILES == 0;
  target->n_tiles = n_tiles;
  target->tiles_per_device = is_whole_chips ? MK2_TILES : target->n_tiles;
  target->n_devices = target->n_tiles / target->tiles_per_device;
  target->base_address = is_mk2 ? MK2_BASE_ADDRESS : low_address;
  if (is_mk2) {
    target->architecture = "Mk2";
    pva_device_space(&target->device, 0)->bytes_per_tile = MK2_BYTES_PER_TILE;
  }
  if (!is_whole_chips)
    pva_report_warn(report, _("The archive does not say how its tiles are divided among IPUs; they are shown as one."));
}

static void warn_of_losses(PvaReport *report, const PopImages *images) {
  const char *name = pva_file_name(images->file);
  guint32 n_absent = 0;
  for (guint32 tile = 0; tile < images->images->len; tile++)
    n_absent += g_array_index(images->images, PopImage, tile).header_offset == 0;
  if (images->is_cut_off)
    pva_report_warn(report, _("“%s” is cut off or damaged, so later tiles may be missing. Copy it again."), name);
  if (n_absent > 0)
    pva_report_warn(report,
                    ngettext("“%s” has no readable image of %u tile. Copy it again.",
                             "“%s” has no readable image of %u tiles. Copy it again.", n_absent),
                    name, n_absent);
}

PvaReport *pop_archive_open(const char *path, GError **error) {
  PopImages *images = pop_images_open(path, error);
  if (!images)
    return NULL;
  PvaReport *report = pva_report_new(&reader, images);
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Poplar archive");
  overview->path = pva_strings_keep_path(overview->strings, path);
  overview->n_variables = images->n_sections;
  pva_overview_add_file(overview, "archive.a", path);
  overview->target.device.kind = PVA_DEVICE_IPU;
  overview->features |= PVA_IPU_FEATURES;
  pva_overview_offer(overview, PVA_HAS_MEMORY, TRUE, NULL);
  pva_overview_offer(overview, PVA_HAS_VARIABLES, TRUE, NULL);
  const PvaFeature absent[] = {PVA_HAS_CATEGORIES, PVA_HAS_LIVENESS, PVA_HAS_PROGRAMS, PVA_HAS_DEBUG, PVA_HAS_TRACE};
  for (guint i = 0; i < G_N_ELEMENTS(absent); i++)
    pva_overview_offer(overview, absent[i], FALSE,
                       _("An archive holds only each tile’s sections. For more, run with the engine option "
                         "autoReport.all set to true, and open the profile.pop that it writes."));
  pop_infer_target(report, images->images->len, images->low_address);
  warn_of_losses(report, images);
  return report;
}

gboolean pop_archive_matches(PvaReport *archive, PvaReport *profile) {
  const PvaMemory *a = pva_report_memory(archive, NULL);
  const PvaMemory *b = pva_report_memory(profile, NULL);
  /* An archive that does not show its chip may count from another address. */
  gint64 shift = pva_subtract(pva_report_target(archive)->base_address, pva_report_target(profile)->base_address);
  for (guint32 tile = 0; a && b && tile < MIN(a->n_tiles, b->n_tiles); tile++) {
    gint64 bytes = a->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile];
    if (bytes > 0 && pva_add(bytes, shift) != b->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile])
      return FALSE;
  }
  return pva_report_target(archive)->n_tiles <= pva_report_target(profile)->n_tiles;
}
