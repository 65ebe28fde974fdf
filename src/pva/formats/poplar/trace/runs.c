/* Where each run of a profile.pop lies, from a few rows of the trace for each.
 * The steps before the switch of pop_find_dispatcher() are a run's dispatch. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/trace/trace.h"
#include "pva/model/programs.h"

/* A dispatch has some twenty steps. */
#define MAX_DISPATCH_STEPS 256

typedef struct {
  const PvaPrograms *programs; /* may be NULL */
  guint32 dispatcher;          /* the switch, or PVA_NONE */
  PopRows *step;
  PopRows *clocks;
  PopRows *traced;
} Finder;

static gboolean is_dispatch(const Finder *finder, guint32 id) {
  if (finder->dispatcher == PVA_NONE)
    return FALSE;
  guint32 root = g_array_index(finder->programs->controls, guint32, 0);
  while (pva_programs_get(finder->programs, id) && id != root && id != finder->dispatcher)
    id = finder->programs->programs[id].parent;
  return id == root;
}

/* PVA_NONE for a sync. */
static guint32 program_of_step(const Finder *finder, guint32 step) {
  return pop_rows_seek(finder->step, step) ? pop_rows_id(finder->step, 0) : PVA_NONE;
}

/* When the first tile that takes part in a step ends it, and when every tile is past it. Missing if not recorded. */
static void read_ends(const Finder *finder, guint32 step, gint64 *first, gint64 *last) {
  enum { BASE, N_ACTIVE, FIRST, LAST_ACTIVE, LAST };
  PopRows *row = finder->clocks;
  *first = *last = PVA_MISSING;
  for (gboolean has_row = pop_rows_seek(row, step); has_row; has_row = pop_rows_next(row)) {
    gint64 base = pop_rows_size(row, BASE);
    gint64 latest = MAX(pop_rows_size(row, LAST), pop_rows_size(row, LAST_ACTIVE));
    if (base != PVA_MISSING && latest != PVA_MISSING)
      *last = MAX(*last, base + latest);
    if (base != PVA_MISSING && pop_rows_size(row, FIRST) != PVA_MISSING && pop_rows_number(row, N_ACTIVE) > 0)
      *first = MIN(*first == PVA_MISSING ? G_MAXINT64 : *first, base + pop_rows_size(row, FIRST));
  }
}

/* Moves the run's start past its dispatch. Until a branch is known, its first step tells its program from others. */
static void skip_dispatch(const Finder *finder, PvaRunSpan *run) {
  PvaRange steps = run->steps;
  for (guint32 step = steps.first; step < steps.end && step - steps.first < MAX_DISPATCH_STEPS; step++) {
    guint32 program = program_of_step(finder, step);
    if (program == PVA_NONE)
      continue;
    if (!is_dispatch(finder, program)) {
      run->program = program;
      break;
    }
    run->steps.first = step + 1;
  }
  gint64 first = PVA_MISSING;
  gint64 last;
  if (run->steps.first > steps.first)
    read_ends(finder, run->steps.first - 1, &first, &last);
  run->start = CLAMP(first, run->from, run->to);
}

/* program_trace lists the branch right after the switch. */
static void name_program(const Finder *finder, gint64 first_row, const char *run_name, PvaRunSpan *run,
                         PvaStrings *strings) {
  guint32 branch = PVA_NONE;
  for (guint n = 0; n < MAX_DISPATCH_STEPS && branch == PVA_NONE && pop_rows_seek(finder->traced, first_row + n); n++)
    if (pop_rows_id(finder->traced, 0) == finder->dispatcher && pop_rows_seek(finder->traced, first_row + n + 1))
      branch = pop_rows_id(finder->traced, 0);
  const PvaProgram *dispatcher = pva_programs_get(finder->programs, finder->dispatcher);
  run->program_name = run_name && *run_name ? run_name : NULL;
  for (guint n = 0; dispatcher && branch != PVA_NONE && n < dispatcher->n_children; n++) {
    if (pva_programs_child(finder->programs, dispatcher, n) != branch)
      continue;
    const char *name = pva_strings_get(finder->programs->strings, finder->programs->programs[branch].name);
    g_autofree char *numbered = g_strdup_printf(_("program %u"), n);
    run->program = branch;
    run->program_name = *name ? name : run->program_name ? run->program_name : numbered;
    run->program_name = pva_strings_keep(strings, run->program_name);
    break;
  }
}

static gboolean read_compute(PopDb *db, GArray *runs, GError **error) {
  g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
  for (PvaRunSpan *run = (PvaRunSpan *)runs->data, *end = run ? run + runs->len : NULL; run < end; run++)
    g_hash_table_insert(by_id, GUINT_TO_POINTER(run->id), run);
  g_autoptr(PopRows) rows = pop_db_select(db, "execution_cycle_totals", "run_id,tile_cycles_compute", NULL, NULL);
  while (pop_rows_next(rows)) {
    PvaRunSpan *run = g_hash_table_lookup(by_id, GUINT_TO_POINTER(pop_rows_id(rows, 0)));
    if (run)
      run->compute = MAX(pop_rows_number(rows, 1), 0);
  }
  return pop_rows_finish(rows, error);
}

gboolean pop_read_runs(PvaReport *report, GArray *runs, PvaStrings *strings, GError **error) {
  PopDb *db = pop_profile_db(report);
  const GArray *listed = pva_report_overview(report)->runs;
  g_autoptr(PopRows) step = pop_db_select(db, "steps", "program", "WHERE rowid = ?", NULL);
  g_autoptr(PopRows) traced = pop_db_select(db, "program_trace", "program_id", "WHERE rowid = ?", NULL);
  g_autoptr(PopRows) clocks = pop_db_select(
      db, "steps_by_ipu", "cycles_base,active_tiles,active_cycles_to_min,active_cycles_to_max,all_cycles_to_max",
      "WHERE step_id = ?", NULL);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  Finder finder = {programs, pop_find_dispatcher(programs), step, clocks, traced};
  PvaRunSpan previous = {0};
  gint64 first_row = 1;
  for (guint i = 0; i < listed->len; i++) {
    const PvaRun *stated = &g_array_index(listed, PvaRun, i);
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return FALSE;
    if (stated->n_steps <= 0 || stated->n_steps >= G_MAXINT32 - (gint64)previous.steps.end)
      continue;
    PvaRunSpan run = {stated->id, stated->name, previous.to, .program = PVA_NONE,
                      .steps = {previous.steps.end, previous.steps.end + stated->n_steps}};
    /* The last run does not count the sync that closes it. */
    run.steps.end += i + 1 == listed->len && pop_rows_seek(step, run.steps.end) && pop_rows_is_null(step, 0);
    gint64 first;
    read_ends(&finder, run.steps.end - 1, &first, &run.to);
    if (run.to < run.from)
      break;
    skip_dispatch(&finder, &run);
    name_program(&finder, first_row, stated->name, &run, strings);
    pva_runs_append(runs, strings, run);
    first_row += MAX(stated->n_programs, 0);
    previous = run;
  }
  return pop_rows_finish(step, error) && pop_rows_finish(clocks, error) && pop_rows_finish(traced, error) &&
         read_compute(db, runs, error);
}
