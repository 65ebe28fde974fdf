/* How fast a device can compute at best. */
#pragma once

#include "pva/model/device.h"

/* The width of the numbers that an operation multiplies. */
typedef enum {
  PVA_PRECISION_32, /* also where it is not known */
  PVA_PRECISION_64,
  PVA_PRECISION_16,
  PVA_PRECISION_8, /* or fewer bits */
  PVA_N_PRECISIONS,
} PvaPrecision;

/* From an element type or a shape as XLA prints it: "bf16", "f8e4m3fn[8,128]". Takes NULL. */
PvaPrecision pva_precision_of(const char *type);
guint pva_precision_bits(PvaPrecision precision);

/* What the report states, for every precision; else the published figure of a GPU that is known; else missing. */
gint64 pva_device_peak_flops(const PvaDevice *device, PvaPrecision precision);
/* What the report states, unless its profiler is known to state too little for this GPU. May be missing. */
gint64 pva_device_peak_bandwidth(const PvaDevice *device);
/* The GPU whose published figures those are, or NULL. */
const char *pva_device_published_name(const PvaDevice *device);
