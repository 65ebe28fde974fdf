#include "pva/model/peaks.h"

#include <math.h>

/* A profile does not name its GPU, but its generation and its number of cores tell. These are the makers' figures for
 * dense matrix products, in TFLOP/s, of the fastest board with those cores. 32 bits means TF32 where there is that, as
 * XLA uses it by default. */
static const struct {
  const char *name;
  const char *named_by; /* a part of the name that its driver gives, for a trace that has only that */
  gint64 generation;
  gint64 n_cores;
  double teraflops[PVA_N_PRECISIONS];
  double terabytes; /* per second; only where the profiler states half of it, and kernels go faster than that */
} gpus[] = {
    {"NVIDIA V100", "V100", 7, 80, {15.7, 7.8, 125, 125}},
    {"NVIDIA T4", "T4", 7, 40, {8.1, 0.25, 65, 130}},
    {"NVIDIA A100", "A100", 8, 108, {156, 19.5, 312, 624}},
    {"NVIDIA L4", "L4", 8, 58, {60, 0.5, 121, 242}},
    {"NVIDIA L40S", "L40S", 8, 142, {183, 1.4, 362, 733}},
    {"NVIDIA H100 PCIe", "H100 PCIe", 9, 114, {378, 51, 756, 1513}},
    {"NVIDIA H100 SXM", "H100 80GB HBM3", 9, 132, {494.7, 67, 989.4, 1978.9}},
    {"AMD MI300X", "MI300X", 9, 304, {653.7, 163.4, 1307.4, 2614.9}, 5.3},
};

PvaPrecision pva_precision_of(const char *type) {
  const char *digits = type ? type + strcspn(type, "0123456789[") : "";
  guint64 bits = g_ascii_strtoull(digits, NULL, 10) / (type && *type == 'c' ? 2 : 1);
  return bits == 0 || bits == 32 ? PVA_PRECISION_32
         : bits > 32             ? PVA_PRECISION_64
         : bits > 8              ? PVA_PRECISION_16
                                 : PVA_PRECISION_8;
}

guint pva_precision_bits(PvaPrecision precision) {
  return (guint[]){32, 64, 16, 8}[precision];
}

static guint find_gpu(const PvaDevice *device) {
  for (guint i = 0; device->kind == PVA_DEVICE_GPU && i < G_N_ELEMENTS(gpus); i++)
    if (device->n_cores == PVA_MISSING
            ? device->name && strstr(device->name, gpus[i].named_by) &&
                  !g_ascii_isdigit(strstr(device->name, gpus[i].named_by)[strlen(gpus[i].named_by)])
            : gpus[i].generation == device->generation && gpus[i].n_cores == device->n_cores)
      return device->peak_flops_per_second == PVA_MISSING ? i : PVA_NONE;
  return PVA_NONE;
}

gint64 pva_device_peak_flops(const PvaDevice *device, PvaPrecision precision) {
  guint gpu = find_gpu(device);
  return gpu == PVA_NONE ? device->peak_flops_per_second : llround(gpus[gpu].teraflops[precision] * 1e12);
}

gint64 pva_device_peak_bandwidth(const PvaDevice *device) {
  guint gpu = find_gpu(device);
  return gpu == PVA_NONE || gpus[gpu].terabytes == 0 ? device->peak_bytes_per_second
                                                     : llround(gpus[gpu].terabytes * 1e12);
}

const char *pva_device_published_name(const PvaDevice *device) {
  guint gpu = find_gpu(device);
  return gpu == PVA_NONE ? NULL : gpus[gpu].name;
}
