#include "pva/analysis/insights/budget.h"

#include "pva/analysis/trace/iterations.h"
#include "pva/model/memory.h"

static void G_GNUC_PRINTF(3, 4) add(PvaChecks *checks, PvaCheck check, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *message = g_strdup_vprintf(format, args);
  va_end(args);
  check.message = pva_strings_keep(checks->strings, message);
  g_array_append_val(checks->items, check);
}

static PvaCheck measure(const char *key, gint64 value, gint64 limit) {
  PvaCheckOutcome outcome = value == PVA_MISSING || limit == PVA_MISSING ? PVA_CHECK_SKIPPED
                            : value > limit                              ? PVA_CHECK_FAILED
                                                                         : PVA_CHECK_PASSED;
  return (PvaCheck){key, outcome, value, limit};
}

static void check_fit(PvaChecks *checks, PvaReport *report, const PvaMemory *memory, gint64 fullest) {
  PvaCheck check = measure("fits", fullest, memory->capacity);
  check.is_of_fullest_tile = TRUE;
  if (check.outcome != PVA_CHECK_SKIPPED && !pva_report_has(report, PVA_HAS_TILES)) {
    add(checks, check,
        check.outcome == PVA_CHECK_FAILED ? _("Does not fit: it needs %s, and a device has %s.")
                                          : _("Fits: it needs %s, and a device has %s."),
        pva_exact(PVA_UNIT_BYTES, fullest).text, pva_exact(PVA_UNIT_BYTES, memory->capacity).text);
  } else if (memory->n_tiles_over > 0) {
    check.outcome = PVA_CHECK_FAILED;
    add(checks, check,
        ngettext("Does not fit: %s tile is over. Tile %u needs %s and has %s.",
                 "Does not fit: %s tiles are over. Tile %u needs %s and has %s.", memory->n_tiles_over),
        pva_exact(PVA_UNIT_COUNT, memory->n_tiles_over).text, memory->worst_tile,
        pva_exact(PVA_UNIT_BYTES, fullest).text, pva_exact(PVA_UNIT_BYTES, memory->capacity).text);
  } else if (check.outcome == PVA_CHECK_SKIPPED) {
    add(checks, check, _("The report states no capacity to fit in. Give one with --capacity or --max-tile-bytes."));
  } else {
    add(checks, check, _("Fits, with %s to spare on the fullest tile."), PVA_SIZE(memory->capacity - fullest));
  }
}

static gboolean check_memory(PvaChecks *checks, PvaReport *report, const PvaBudget *budget, GError **error) {
  g_autoptr(GError) absence = NULL;
  const PvaMemory *memory = pva_report_memory(report, &absence);
  gboolean has_other_checks =
      MAX(budget->max_cycles, MAX(budget->max_run_cycles, budget->max_run_nanoseconds)) != PVA_MISSING ||
      budget->baseline;
  if (g_error_matches(absence, PVA_ERROR, PVA_ERROR_NOT_RECORDED) && has_other_checks &&
      budget->max_tile_bytes == PVA_MISSING) {
    add(checks, measure("fits", PVA_MISSING, PVA_MISSING), "%s", absence->message);
    return TRUE;
  }
  if (!memory) {
    g_propagate_error(error, g_steal_pointer(&absence));
    return FALSE;
  }
  const gint64 *needs = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS];
  for (guint32 tile = 0; tile < memory->n_tiles && memory->n_tiles_over == 0; tile++)
    if (needs[tile] == PVA_MISSING)
      return pva_fail(error, PVA_ERROR_DAMAGED, _("The report does not say what tile %u needs. Compile again."), tile);
  if (memory->worst_tile >= memory->n_tiles)
    return pva_fail(error, PVA_ERROR_DAMAGED, _("The report has no memory totals. Compile again."));
  gint64 fullest = needs[memory->worst_tile];
  if (memory->capacity != PVA_MISSING || budget->max_tile_bytes == PVA_MISSING)
    check_fit(checks, report, memory, fullest);
  if (budget->max_tile_bytes == PVA_MISSING)
    return TRUE;
  PvaCheck check = measure("max_tile_bytes", fullest, budget->max_tile_bytes);
  check.is_of_fullest_tile = TRUE;
  add(checks, check, _("%s needs %s, against a budget of %s."),
      pva_word_numbered(report, PVA_WORD_TILE_NUMBERED, memory->worst_tile).text,
      pva_exact(PVA_UNIT_BYTES, fullest).text, pva_exact(PVA_UNIT_BYTES, check.limit).text);
  return TRUE;
}

static gboolean check_cycles(PvaChecks *checks, PvaReport *report, gint64 limit, GError **error) {
  if (limit == PVA_MISSING)
    return TRUE;
  if (pva_report_target(report)->time_unit != PVA_UNIT_CYCLES)
    return pva_fail(error, PVA_ERROR_USAGE, _("This report does not count cycles, so --max-cycles does not apply."));
  if (!pva_report_require(report, PVA_HAS_TRACE, error))
    return FALSE;
  PvaCheck check = measure("max_cycles", pva_trace_length(report), limit);
  if (check.outcome == PVA_CHECK_SKIPPED)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say how many cycles its trace takes."));
  add(checks, check, _("The trace takes %s cycles, against a budget of %s."),
      pva_exact(PVA_UNIT_CYCLES, check.value).text, pva_exact(PVA_UNIT_CYCLES, limit).text);
  return TRUE;
}

static gboolean check_run(PvaChecks *checks, PvaReport *report, PvaUnit unit, gint64 limit, GError **error) {
  if (limit == PVA_MISSING)
    return TRUE;
  const PvaTarget *target = pva_report_target(report);
  if (unit == PVA_UNIT_CYCLES && target->time_unit != unit)
    return pva_fail(error, PVA_ERROR_USAGE, _("This report does not count cycles. Use --max-run-time."));
  if (!pva_report_runs(report, error))
    return FALSE;
  const PvaRunSpan *run = pva_report_judged_run(report);
  if (!run)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say where its runs start and end."));
  gint64 time = unit == PVA_UNIT_CYCLES ? pva_run_time(run) : pva_target_nanoseconds(target, pva_run_time(run));
  if (time == PVA_MISSING)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not state its clock. Use --max-run-cycles."));
  add(checks, measure(unit == PVA_UNIT_CYCLES ? "max_run_cycles" : "max_run_nanoseconds", time, limit),
      _("Run %u takes %s, against a budget of %s."), run->id, pva_full_amount(unit, time).text,
      pva_full(unit, limit).text);
  return TRUE;
}

/* In millionths of the baseline, so that growth of exactly the limit passes whatever the rounding of a decimal. */
static gint64 allow(gint64 baseline, double percent) {
  if (baseline == PVA_MISSING)
    return PVA_MISSING;
  gint64 millionths = (gint64)(MIN(percent, 1e12) * (PVA_RATIO_ONE / 100.0) + 0.5);
  return pva_add(pva_add(baseline, pva_multiply(baseline / PVA_RATIO_ONE, millionths)),
                 pva_multiply(baseline % PVA_RATIO_ONE, millionths) / PVA_RATIO_ONE);
}

static gboolean check_growth(PvaChecks *checks, PvaReport *report, const PvaBudget *budget, GError **error) {
  static const char *const keys[] = {"worst_tile_growth", "bytes_growth", "cycles_growth", "cycles_growth"};
  if (!budget->baseline)
    return TRUE;
  if (!(checks->changes = pva_changes_new(budget->baseline, report, NULL, error)))
    return FALSE;
  guint n_compared = 0;
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    const PvaAccount *account = &checks->changes->accounts[kind];
    if (!account->applies || !pva_unit_is_repeatable(account->story.unit) ||
        (kind >= PVA_ACCOUNT_RUN && kind != checks->changes->time))
      continue;
    PvaCheck check = measure(keys[kind], account->b, allow(account->a, budget->max_growth_percent));
    check.account = account;
    n_compared += check.outcome != PVA_CHECK_SKIPPED;
    if (check.outcome == PVA_CHECK_SKIPPED)
      add(checks, check, "%s. %s", account->story.headline,
          account->story.findings->len ? pva_story_finding(&account->story, 0)->text : "");
    else
      add(checks, check, _("%s; %g%% of growth is allowed."), account->story.headline, budget->max_growth_percent);
  }
  return n_compared > 0 ||
         pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report and its baseline have no figures in common."));
}

/* Turns `*failure`, which may be NULL, into a skipped check where the budget allows that. Returns whether to go on. */
static gboolean excuse(PvaChecks *checks, const PvaBudget *budget, const char *key, GError **failure) {
  if (budget->skips_unrecorded && g_error_matches(*failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    add(checks, (PvaCheck){key, PVA_CHECK_SKIPPED, PVA_MISSING, PVA_MISSING, .is_excused = TRUE}, "%s",
        (*failure)->message);
    g_clear_error(failure);
  }
  return !*failure;
}

static PvaChecks *checks_new(void) {
  return g_memdup2(&(PvaChecks){g_array_new(FALSE, FALSE, sizeof(PvaCheck)), NULL, pva_strings_new()},
                   sizeof(PvaChecks));
}

static gboolean find_steps(PvaReport *report, PvaTypicalIteration *steps, GError **error) {
  if (pva_report_target(report)->time_unit != PVA_UNIT_NANOSECONDS)
    return pva_fail(error, PVA_ERROR_USAGE, _("This report counts cycles, which --max-growth judges."));
  return pva_report_trace(report, error) &&
         ((pva_find_typical_iteration(report, steps) && steps->source != PVA_ITERATIONS_NONE) ||
          pva_fail(error, PVA_ERROR_NOT_RECORDED,
                   _("“%s” does not say where its steps start and end. Mark them, or profile several."),
                   pva_report_overview(report)->title));
}

PvaChecks *pva_check_step_growth(PvaReport *report, PvaReport *baseline, double percent, GError **error) {
  PvaTypicalIteration before = {0};
  PvaTypicalIteration after = {0};
  if (!find_steps(baseline, &before, error) || !find_steps(report, &after, error))
    return NULL;
  gint64 earlier = before.typical.to - before.typical.from;
  gint64 allowed = allow(earlier, percent);
  /* One slow step of the baseline must not excuse a report whose every step is too slow. */
  gint64 limit = after.shortest <= allowed ? MAX(allowed, before.longest) : allowed;
  PvaCheck check = measure("step_growth", after.typical.to - after.typical.from, limit);
  PvaChecks *checks = checks_new();
  add(checks, check,
      _("The typical step takes %s, and took %s in the baseline, whose steps range from %s to %s; %g%% of growth is "
        "allowed."),
      pva_short(PVA_UNIT_NANOSECONDS, check.value).text, pva_short(PVA_UNIT_NANOSECONDS, earlier).text,
      pva_short(PVA_UNIT_NANOSECONDS, before.shortest).text, pva_short(PVA_UNIT_NANOSECONDS, before.longest).text,
      percent);
  return checks;
}

PvaChecks *pva_checks_new(PvaReport *report, const PvaBudget *budget, GError **error) {
  g_autoptr(PvaChecks) checks = checks_new();
  GError *failure = NULL;
  if ((check_memory(checks, report, budget, &failure) ||
       excuse(checks, budget, budget->max_tile_bytes == PVA_MISSING ? "fits" : "max_tile_bytes", &failure)) &&
      check_cycles(checks, report, budget->max_cycles, &failure) &&
      check_run(checks, report, PVA_UNIT_CYCLES, budget->max_run_cycles, &failure) &&
      (check_run(checks, report, PVA_UNIT_NANOSECONDS, budget->max_run_nanoseconds, &failure) ||
       excuse(checks, budget, "max_run_nanoseconds", &failure)) &&
      (check_growth(checks, report, budget, &failure) || excuse(checks, budget, "bytes_growth", &failure)))
    return g_steal_pointer(&checks);
  g_propagate_error(error, failure);
  return NULL;
}

void pva_checks_free(PvaChecks *checks) {
  g_array_unref(checks->items);
  g_clear_pointer(&checks->changes, pva_changes_free);
  pva_strings_free(checks->strings);
  g_free(checks);
}
