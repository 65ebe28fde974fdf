/* The liveness steps, the classes and their ranges, and the stored curve. */
#include "pva/model/liveness.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/replicas.h"
#include "pva/model/programs.h"

#define DELTAS "memory_not_always_live_by_step_and_ipu"

static gboolean read_step(PvaLiveness *liveness, PopRows *row) {
  guint32 step = pop_rows_id(row, 0);
  guint32 parent = pop_rows_id(row, 2);
  if (step >= liveness->n_steps)
    return FALSE;
  liveness->steps[step] = (PvaLivenessStep){pop_rows_id(row, 1), parent < step ? parent : PVA_NONE};
  return parent < step || parent == PVA_NONE;
}

static gboolean read_class(PvaLiveness *liveness, PopRows *row) {
  guint32 id = pop_rows_id(row, 0);
  if (id < liveness->n_classes)
    liveness->classes[id].is_always_live = pop_rows_number(row, 1) > 0;
  return id < liveness->n_classes && !pop_rows_is_null(row, 1);
}

static gboolean read_range(PvaLiveness *liveness, PopRows *row) {
  PvaLiveRange range = {pop_rows_id(row, 0), {pop_rows_id(row, 1), pop_rows_id(row, 2)}};
  if (range.live_class >= liveness->n_classes || range.steps.first > range.steps.end || range.steps.end == PVA_NONE)
    return FALSE;
  g_array_append_val(liveness->ranges, range);
  return TRUE;
}

static gboolean read_delta(PvaLiveness *liveness, PopRows *row) {
  PvaLivenessDelta delta = {pop_rows_id(row, 0), pop_rows_id(row, 1), pop_rows_number(row, 2)};
  if (delta.step > liveness->n_steps || delta.bytes == PVA_MISSING || !pva_is_plausible(ABS(delta.bytes)))
    return FALSE;
  if (pop_rows_is_null(row, 0))
    liveness->not_always_live[delta.step] = pva_add(liveness->not_always_live[delta.step], delta.bytes);
  else if (delta.device < PVA_MAX_IPUS)
    g_array_append_val(liveness->device_deltas, delta);
  return pop_rows_is_null(row, 0) || delta.device < PVA_MAX_IPUS;
}

/* Without a needed column, the curves would look right and be wrong. */
static const struct {
  const char *table;
  const char *columns;
  const char *needed;
  gboolean (*read)(PvaLiveness *liveness, PopRows *row);
} sources[] = {
    {"depth_first_steps", "rowid,program_id,parent_step_id", NULL, read_step},
    {"eq_classes", "rowid,is_always_live", "is_always_live", read_class},
    {"eq_class_step", "eq_class_id,step_id_from,step_id_to", NULL, read_range},
    {DELTAS, "ipu,step_id,delta_bytes", "ipu", read_delta},
};

/* The profiler adds a branch of its own to the switch that ends the control program. */
static PvaRange find_profiler_steps(const PvaLiveness *liveness, const PvaPrograms *programs) {
  for (guint32 step = 1; step < liveness->n_steps; step++) {
    guint32 parent = liveness->steps[step].parent;
    const PvaProgram *program = pva_programs_get(programs, liveness->steps[step].program);
    if (!program || parent == PVA_NONE || liveness->steps[parent].program != pop_find_dispatcher(programs) ||
        !g_str_equal(pva_strings_get(programs->strings, program->name), "instrumentation"))
      continue;
    PvaRange steps = {step, step + 1};
    while (steps.end < liveness->n_steps && pva_range_has(steps, liveness->steps[steps.end].parent))
      steps.end++;
    return steps;
  }
  return (PvaRange){0};
}

PvaLiveness *pop_load_liveness(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PvaLiveness) liveness =
      pva_liveness_new(pop_db_id_limit(db, "depth_first_steps", "rowid"), pop_db_id_limit(db, "eq_classes", "rowid"));
  for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autoptr(PopRows) rows = pop_db_scan(db, report, sources[i].table, sources[i].columns, NULL, error);
    guint32 counts[2] = {0, 0};
    while (pop_rows_next(rows))
      counts[sources[i].read(liveness, rows)]++;
    if (!rows || !pop_rows_finish(rows, error))
      return NULL;
    if ((counts[FALSE] && !counts[TRUE]) || !pop_db_has(db, sources[i].table, sources[i].needed)) {
      pop_db_fail_damaged(db, sources[i].table, error);
      return NULL;
    }
    if (counts[FALSE])
      pop_profile_warn_damaged(report, sources[i].table);
  }
  pop_repeat_liveness(report, liveness);
  for (guint32 step = 1; step < liveness->n_steps; step++)
    liveness->not_always_live[step] = pva_add(liveness->not_always_live[step], liveness->not_always_live[step - 1]);
  liveness->profiler_steps = find_profiler_steps(liveness, pva_report_programs(report, NULL));
  pva_liveness_finish(liveness);
  return g_steal_pointer(&liveness);
}
