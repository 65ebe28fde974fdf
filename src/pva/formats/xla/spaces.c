#include "pva/formats/xla/spaces.h"

#define FAST_COLOUR 1
#define HOST_COLOUR 5
/* On a TPU this one holds scalars on the chip instead. */
#define UNPINNED_HOST_COLOUR 6
#define MAX_SPACES 64

PvaDeviceKind xla_device_kind(const char *back_end, gboolean has_tiled_layouts) {
  if (g_str_has_suffix(back_end, "gpu"))
    return PVA_DEVICE_GPU;
  if (g_str_equal(back_end, "cpu"))
    return PVA_DEVICE_CPU;
  return has_tiled_layouts || g_str_equal(back_end, "tpu") ? PVA_DEVICE_TPU : PVA_DEVICE_UNKNOWN;
}

static gboolean is_on_host(PvaDeviceKind kind, gint64 colour) {
  return colour == HOST_COLOUR || (colour == UNPINNED_HOST_COLOUR && kind != PVA_DEVICE_TPU);
}

/* A GPU's other colours, such as that for collectives, are parts of its one memory. */
gboolean xla_is_main_memory(PvaDeviceKind kind, gint64 colour) {
  return kind == PVA_DEVICE_TPU ? colour == 0 : !is_on_host(kind, colour);
}

static char *name_space(PvaDeviceKind kind, gint64 colour) {
  if (xla_is_main_memory(kind, colour))
    return g_strdup("main");
  if (is_on_host(kind, colour))
    return g_strdup("host");
  return colour == FAST_COLOUR ? g_strdup("vmem") : g_strdup_printf("on-chip-%" G_GINT64_FORMAT, colour);
}

static guint find_space(const PvaDevice *device, const char *name) {
  guint space = 0;
  while (space < device->spaces->len && g_ascii_strcasecmp(pva_device_space(device, space)->name, name) != 0)
    space++;
  return space;
}

/* By allocation: its space; PVA_NONE for an empty one in a space that is not listed. */
static guint *list_spaces(PvaOverview *overview, const HloAssignment *assignment, GError **error) {
  PvaDevice *device = &overview->target.device;
  g_autofree guint *spaces = g_new(guint, assignment->allocations->len + 1);
  pva_device_space(device, 0)->allocated_bytes = 0;
  for (guint32 id = 0; id < assignment->allocations->len; id++) {
    const HloAllocation *allocation = hlo_allocation(assignment, id);
    g_autofree char *name = name_space(device->kind, allocation->colour);
    spaces[id] = find_space(device, name);
    if (spaces[id] == MAX_SPACES) {
      pva_fail(error, PVA_ERROR_LIMIT, _("The buffer assignment has more than 64 memory spaces. Dump it again."));
      return NULL;
    }
    if (spaces[id] == device->spaces->len && allocation->bytes > 0)
      g_array_append_vals(device->spaces,
                          &(PvaMemorySpace){pva_strings_keep(overview->strings, name), PVA_MISSING,
                                            is_on_host(device->kind, allocation->colour)},
                          1);
    if (spaces[id] < device->spaces->len)
      pva_device_space(device, spaces[id])->allocated_bytes += allocation->bytes;
    else
      spaces[id] = PVA_NONE;
  }
  return g_steal_pointer(&spaces);
}

static gboolean refuse_space(const PvaDevice *device, const char *name, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint space = 0; space < device->spaces->len; space++)
    g_string_append_printf(names, space ? ", %s" : "%s", pva_device_space(device, space)->name);
  return pva_fail(error, PVA_ERROR_USAGE, _("There is no memory space “%s”. Choose from: %s."), name, names->str);
}

gboolean xla_choose_space(PvaOverview *overview, HloAssignment *assignment, const char *name, GError **error) {
  PvaTarget *target = &overview->target;
  g_autofree guint *spaces = assignment ? list_spaces(overview, assignment, error) : NULL;
  if (assignment && !spaces)
    return FALSE;
  target->space = name ? find_space(&target->device, name) : 0;
  if (target->space == target->device.spaces->len)
    return refuse_space(&target->device, name, error);
  if (assignment)
    hlo_assignment_keep(assignment, spaces, target->space);
  return TRUE;
}

gint64 xla_sum_main_memory(PvaDeviceKind kind, const HloAssignment *assignment) {
  gint64 bytes = assignment ? 0 : PVA_MISSING;
  for (guint32 id = 0; assignment && id < assignment->allocations->len; id++)
    if (xla_is_main_memory(kind, hlo_allocation(assignment, id)->colour))
      bytes = pva_add(bytes, hlo_allocation(assignment, id)->bytes);
  return bytes;
}
