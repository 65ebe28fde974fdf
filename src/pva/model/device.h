/* What a report's devices are. All the devices of one report are alike. */
#pragma once

#include "pva/base/basics.h"

typedef enum {
  PVA_DEVICE_UNKNOWN,
  PVA_DEVICE_IPU,
  PVA_DEVICE_GPU,
  PVA_DEVICE_TPU,
  PVA_DEVICE_CPU,
  PVA_N_DEVICE_KINDS,
} PvaDeviceKind;

typedef struct {
  const char *name;
  gint64 bytes_per_tile; /* its capacity; may be missing */
  gboolean on_host;
  gint64 allocated_bytes; /* for one device; missing unless the report divides its memory into spaces */
} PvaMemorySpace;

typedef struct {
  PvaDeviceKind kind;
  const char *name;             /* of the product or architecture; NULL when not recorded */
  GArray *spaces;               /* PvaMemorySpace; never empty, and the first is the device's main memory */
  gint64 generation;            /* of a GPU, the major number of its compute capability; may be missing */
  gint64 n_cores;               /* of a GPU, its multiprocessors or compute units; may be missing */
  gboolean shares_instructions; /* it is one of a TPU's two cores, each of which does half of every instruction */
  gint64 peak_flops_per_second; /* as the report states it; may be missing. See peaks.h */
  gint64 peak_bytes_per_second; /* of the main memory; may be missing */
} PvaDevice;

static inline PvaMemorySpace *pva_device_space(const PvaDevice *device, guint space) {
  return &g_array_index(device->spaces, PvaMemorySpace, space);
}

/* "IPU", "GPU", "TPU" or "CPU"; NULL when it is not known. */
const char *pva_device_kind_name(PvaDeviceKind kind);

/* A device of which nothing is known. */
void pva_device_init(PvaDevice *device);
void pva_device_clear(PvaDevice *device);
