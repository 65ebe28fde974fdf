#include "pva/model/target.h"

#define TILES_PER_ROW (PVA_TILES_PER_COLUMN * PVA_COLUMNS_PER_IPU)

gint64 pva_target_nanoseconds(const PvaTarget *target, gint64 time) {
  if (target->time_unit != PVA_UNIT_CYCLES || time == PVA_MISSING)
    return time;
  return target->clock_hertz > 0 ? (gint64)MIN(time * 1e9 / target->clock_hertz + 0.5, 0x1p62) : PVA_MISSING;
}

gboolean pva_target_has_layout(const PvaTarget *target) {
  gboolean is_mk1 = g_strcmp0(target->architecture, "ipu1") == 0;
  return target->architecture && target->tiles_per_device == (is_mk1 ? 1216 : 1472);
}

guint32 pva_target_physical_id(const PvaTarget *target, guint32 tile) {
  if (!pva_target_has_layout(target))
    return PVA_NONE;
  guint32 n_rows = target->tiles_per_device / TILES_PER_ROW;
  guint32 pair = tile % target->tiles_per_device / 2;
  guint32 block = pair / n_rows;
  guint32 row = block % 2 ? n_rows - 1 - pair % n_rows : pair % n_rows;
  return row * TILES_PER_ROW + block / 2 * PVA_TILES_PER_COLUMN + block % 2 + tile % 2 * 2;
}

PvaIdSet *pva_target_tiles_of(const PvaTarget *target, const PvaIdSet *devices) {
  guint n_ranges = devices ? devices->n_ranges : 0;
  g_autofree PvaRange *ranges = g_new(PvaRange, n_ranges + 1);
  for (guint i = 0; i < n_ranges; i++)
    ranges[i] = (PvaRange){MIN(devices->ranges[i].first, target->n_devices) * target->tiles_per_device,
                           MIN(devices->ranges[i].end, target->n_devices) * target->tiles_per_device};
  return pva_id_set_new(ranges, n_ranges);
}

static guint32 ipu_of_stage(PvaIpuOrder order, guint32 stage, guint32 n_stages) {
  if (order == PVA_IPU_ORDER_SNAKE && stage % 4 >= 2 && (stage ^ 1) < n_stages)
    return stage ^ 1;
  if (order == PVA_IPU_ORDER_HOOF)
    return stage < (n_stages + 1) / 2 ? stage * 2 : (n_stages - 1 - stage) * 2 + 1;
  return stage;
}

guint32 *pva_target_order_ipus(const PvaTarget *target, PvaIpuOrder order) {
  gint64 per_replica = target->devices_per_replica;
  guint32 n_stages = per_replica > 0 && target->n_devices % per_replica == 0 ? per_replica : target->n_devices;
  guint32 *devices = g_new0(guint32, target->n_devices + 1);
  for (guint32 i = 0; n_stages && i < target->n_devices; i++)
    devices[i] = i - i % n_stages + ipu_of_stage(order, i % n_stages, n_stages);
  return devices;
}

guint32 *pva_target_parse_ipu_order(const PvaTarget *target, const char *text, GError **error) {
  static const char *const names[] = {"number", "snake", "hoof"};
  for (guint order = 0; order < G_N_ELEMENTS(names); order++)
    if (!text || g_str_equal(text, names[order]))
      return pva_target_order_ipus(target, order);

  g_autofree guint32 *devices = g_new0(guint32, target->n_devices + 1);
  g_autofree guint8 *placed = g_new0(guint8, target->n_devices + 1);
  g_autofree char *padded = g_strdup_printf("%s,0-%u", text, MAX(target->n_devices, 1) - 1);
  g_auto(GStrv) items = g_strsplit_set(padded, ", ", -1);
  guint32 n_placed = 0;
  for (GStrv item = items; *item; item++) {
    g_autoptr(PvaIdSet) set = pva_id_set_parse(*item, target->n_devices, _("IPU"), error);
    if (!set)
      return NULL;
    for (guint32 i = 0; i < set->n_ids; i++) {
      guint32 device = pva_id_set_nth(set, i);
      if (!placed[device])
        devices[n_placed++] = device;
      placed[device] = TRUE;
    }
  }
  return g_steal_pointer(&devices);
}
