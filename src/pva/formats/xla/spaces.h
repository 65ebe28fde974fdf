/* Memory spaces: which of an allocation's colours is the device's main memory, the host's, or on the chip. */
#pragma once

#include "pva/formats/xla/hlo/assignment.h"
#include "pva/model/overview.h"

/* From the back end in a stage's name, such as "sm_8.0_gpu"; else a TPU if it has tiled layouts. */
PvaDeviceKind xla_device_kind(const char *back_end, gboolean has_tiled_layouts);
gboolean xla_is_main_memory(PvaDeviceKind kind, gint64 colour);
/* Missing without an assignment. */
gint64 xla_sum_main_memory(PvaDeviceKind kind, const HloAssignment *assignment);

/* Lists the spaces on the target's device, whose kind must be set, and drops from the assignment all but the one that
 * is named, or with NULL the main memory. `assignment` may be NULL. */
gboolean xla_choose_space(PvaOverview *overview, HloAssignment *assignment, const char *name, GError **error);
