/* The hardware that a report was compiled for: some devices that are alike. Memory is counted by tile, and a device
 * that is not divided into tiles counts as one. */
#pragma once

#include "pva/base/id-set.h"
#include "pva/base/units.h"
#include "pva/model/device.h"

#define PVA_TILES_PER_COLUMN 4
#define PVA_COLUMNS_PER_IPU 16

typedef struct {
  const char *architecture; /* "ipu2"; NULL when not recorded */
  const char *type;         /* "IPU", "IPU_MODEL", "CPU" */
  PvaDevice device;
  guint space; /* the one of the device's that the report's memory figures are of */
  guint32 n_devices;
  guint32 tiles_per_device; /* at least 1; tiles are numbered device * tiles_per_device + tile */
  guint32 n_tiles;
  gint64 n_replicas;
  gint64 devices_per_replica;
  gint64 clock_hertz;
  gint64 base_address;       /* of offset 0 */
  gint64 interleaved_offset; /* where the interleaved region starts */
  GArray *bank_offsets;      /* gint64, ascending */
  PvaUnit time_unit;         /* of the trace: cycles or nanoseconds */
} PvaTarget;

/* The capacity of that memory space; may be missing. */
static inline gint64 pva_target_bytes_per_tile(const PvaTarget *target) {
  return pva_device_space(&target->device, target->space)->bytes_per_tile;
}

/* A time of the trace in nanoseconds; missing when it is in cycles and the clock is not known. */
gint64 pva_target_nanoseconds(const PvaTarget *target, gint64 time);

/* Whether its tiles have known places on the chip. */
gboolean pva_target_has_layout(const PvaTarget *target);
/* The tile's physical id on its IPU, or PVA_NONE without a layout: row * 64 + column * 4 + place. */
guint32 pva_target_physical_id(const PvaTarget *target, guint32 tile);
/* The tiles of some devices. */
PvaIdSet *pva_target_tiles_of(const PvaTarget *target, const PvaIdSet *devices);

typedef enum {
  PVA_IPU_ORDER_NUMBER,
  PVA_IPU_ORDER_SNAKE, /* 0, 1, 3, 2, 4, 5, 7, 6 */
  PVA_IPU_ORDER_HOOF,  /* 0, 2, 4, 6, 7, 5, 3, 1 */
} PvaIpuOrder;

/* The IPUs in that order, replica by replica: `n_ipus` ids. */
guint32 *pva_target_order_ipus(const PvaTarget *target, PvaIpuOrder order);
/* From "number", "snake", "hoof" or a list such as "2,0,1". IPUs that a list leaves out follow it. NULL is "number". */
guint32 *pva_target_parse_ipu_order(const PvaTarget *target, const char *text, GError **error);
