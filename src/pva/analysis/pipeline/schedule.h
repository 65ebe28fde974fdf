/* What each IPU of one replica works on in the run that verdicts speak of, and whether that makes a pipeline. Work is
 * computing, with the exchanges and syncs within the IPU. A beat lasts from one exchange between IPUs to the next. */
#pragma once

#include "pva/model/trace/runs.h"

typedef struct {
  guint32 device;
  guint32 first_beat; /* in which it has much to do */
  gint64 work;
  PvaLink link; /* to its longest step */
} PvaTracedStage;

typedef struct {
  /* PvaTracedStage, in order. Empty unless the IPUs start one after another and then mostly work at the same time,
   * which is true neither of replicas nor of shards that take turns. */
  GArray *stages;
  guint slowest;
  gint64 bubble;     /* for how long the slowest stage has nothing to do while another works */
  gint64 unevenness; /* by how much its work exceeds the mean */
  gint64 *work_by_action;
} PvaSchedule;

/* Fails without a trace. A trace whose lanes are nested has no work. Blocks. */
const PvaSchedule *pva_report_schedule(PvaReport *report, GError **error);

static inline const PvaTracedStage *pva_schedule_stage(const PvaSchedule *schedule, guint n) {
  return &g_array_index(schedule->stages, PvaTracedStage, n);
}

static inline guint32 pva_devices_of_replica(const PvaTarget *target) {
  return target->devices_per_replica > 0 ? MIN(target->devices_per_replica, target->n_devices) : target->n_devices;
}
