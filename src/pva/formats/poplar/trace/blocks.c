/* The table `blocks` of a lightweight profile: nested intervals on each tile. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/model/programs.h"

static guint32 add_action(PvaTrace *trace, const PvaPrograms *programs, guint32 id, guint32 type) {
  static const PvaStepKind kinds[] = {PVA_STEP_BLOCK, PVA_STEP_STREAM_COPY, PVA_STEP_BUFFER_OVERFLOW, PVA_STEP_BLOCK,
                                      PVA_STEP_FLUSH};
  PvaStepKind kind = type < G_N_ELEMENTS(kinds) ? kinds[type] : PVA_STEP_OTHER;
  const PvaProgram *program = pva_programs_get(programs, id);
  if (!program || kind == PVA_STEP_FLUSH || kind == PVA_STEP_BUFFER_OVERFLOW)
    return pva_trace_add_action(trace, kind, NULL, PVA_NONE, 0);
  return pva_trace_add_action(trace, kind, pva_programs_title(programs, id), id, program->stream_ends);
}

static guint add_lane(PvaTrace *trace, guint32 ipu, guint32 tile) {
  g_autofree char *ipu_name = g_strdup_printf(_("IPU %u"), ipu);
  g_autofree char *name = g_strdup_printf(_("Tile %u"), tile);
  guint32 track = pva_trace_add_track(trace, PVA_NONE, ipu_name);
  return pva_trace_add_lane(trace, (PvaLane){name, .parent = track, .is_nested = TRUE, .device = ipu, .tile = tile});
}

gboolean pop_read_blocks(PvaReport *report, PvaTrace *trace, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  g_autoptr(PopRows) rows =
      pop_db_scan(pop_profile_db(report), report, "blocks", "tile,cycles_from,cycles_to,block_id,type", NULL, error);
  if (!rows)
    return FALSE;
  g_auto(PvaKeyMap) lanes = {0}; /* by tile */
  gboolean is_sound = TRUE;
  while (pop_rows_next(rows)) {
    guint32 tile = pop_rows_id(rows, 0);
    if (tile >= target->n_tiles) {
      is_sound = FALSE;
      continue;
    }
    guint32 *lane = pva_key_map_at(&lanes, tile);
    if (*lane == PVA_NONE)
      *lane = add_lane(trace, tile / target->tiles_per_device, tile);
    guint32 action = add_action(trace, programs, pop_rows_id(rows, 3), pop_rows_id(rows, 4));
    is_sound &= pva_trace_add_nested(trace, *lane, action, pop_rows_number(rows, 1), pop_rows_number(rows, 2));
  }
  if (!is_sound)
    pop_profile_warn_damaged(report, "blocks");
  return pop_rows_finish(rows, error);
}
