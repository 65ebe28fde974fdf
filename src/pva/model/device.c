#include "pva/model/device.h"

const char *pva_device_kind_name(PvaDeviceKind kind) {
  static const char *const names[PVA_N_DEVICE_KINDS] = {NULL, "IPU", "GPU", "TPU", "CPU"};
  return names[kind];
}

void pva_device_init(PvaDevice *device) {
  *device = (PvaDevice){.spaces = g_array_new(FALSE, FALSE, sizeof(PvaMemorySpace)),
                        .generation = PVA_MISSING,
                        .n_cores = PVA_MISSING,
                        .peak_flops_per_second = PVA_MISSING,
                        .peak_bytes_per_second = PVA_MISSING};
  g_array_append_vals(device->spaces, &(PvaMemorySpace){"main", PVA_MISSING, FALSE, PVA_MISSING}, 1);
}

void pva_device_clear(PvaDevice *device) {
  g_array_unref(device->spaces);
}
