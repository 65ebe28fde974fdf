#include "pva/analysis/insights/change-list.h"
#include "pva/analysis/trace/iterations.h"
#include "pva/model/executable.h"
#include "pva/model/memory.h"

#define N_OPTIONS_NAMED 3
#define MAX_VALUE_LENGTH 60
/* By the clock, two runs of one program can differ by this share of the longer: always, where the runs' times overlap,
 * and where each report has a single run, which often takes twice as long as the next. */
#define CLOCK_NOISE_PERCENT 5
#define OVERLAP_NOISE_PERCENT 33
#define SINGLE_NOISE_PERCENT 67

/* Texts are marked with N_(). The first two take an amount and a percentage. */
typedef struct {
  const char *more, *less, *same, *unknown;
  const char *remainder;
  void (*fill)(PvaChangeList *list);
} Wording;

static const Wording wordings[PVA_N_ACCOUNTS] = {
    {N_("The fullest tile needs %s more (%s)"), N_("The fullest tile needs %s less (%s)"),
     N_("The fullest tile needs the same"), N_("The fullest tiles cannot be compared"),
     N_("Remainder: gaps and placement"), pva_change_list_add_worst_tiles},
    {N_("Total memory grew by %s (%s)"), N_("Total memory shrank by %s (%s)"), N_("Total memory is the same"),
     N_("Memory cannot be compared"), N_("Remainder: placement and timing"), pva_change_list_add_memory},
    {N_("A run is longer by %s (%s)"), N_("A run is shorter by %s (%s)"), N_("A run is just as long"),
     N_("The runs cannot be compared"), N_("Remainder: waiting and overlap"), pva_change_list_add_run},
    {N_("The whole trace, with all its runs and waits, is longer by %s (%s)"),
     N_("The whole trace, with all its runs and waits, is shorter by %s (%s)"), N_("The whole trace is just as long"),
     N_("The traces cannot be compared"), N_("Remainder: waiting and overlap"), pva_change_list_add_trace},
};

const char *pva_account_key(const PvaChanges *changes, PvaAccountKind kind) {
  static const char *const keys[] = {"worst_tile", "bytes", "run_cycles", "cycles"};
  if (changes->accounts[kind].story.unit == PVA_UNIT_NANOSECONDS)
    return kind == PVA_ACCOUNT_RUN ? "run_nanoseconds" : "nanoseconds";
  return keys[kind];
}

PvaQuestion *pva_ask_about_paired_runs(PvaReport *a, PvaReport *b) {
  const PvaRunSpan *runs[2];
  pva_reports_pair_runs(a, b, runs);
  if (!runs[0] || !runs[1])
    return pva_question_new(a, NULL, b, NULL);
  return pva_question_new(a, PVA_QUERY(.from = runs[0]->start, .to = runs[0]->to), b,
                          PVA_QUERY(.from = runs[1]->start, .to = runs[1]->to));
}

PvaTable *pva_changes_list(const PvaChanges *changes) {
  static const PvaAccountKind order[] = {PVA_ACCOUNT_MEMORY, PVA_ACCOUNT_WORST_TILE, PVA_ACCOUNT_RUN,
                                         PVA_ACCOUNT_TRACE};
  PvaTable *list = pva_change_list_new_table(PVA_UNIT_COUNT);
  guint measure = pva_table_add_column(list, (PvaColumn){"measure", _("Measure"), PVA_UNIT_TEXT});
  for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
    const PvaTable *table = changes->accounts[order[i]].table;
    for (guint row = 0; table && row < table->n_rows; row++) {
      PVA_TABLE_ADD(list, table->rows[row].link, 0, PVA_TEXT(NULL));
      for (guint column = 0; column < table->n_columns; column++)
        pva_table_set(list, list->n_rows - 1, column,
                      table->columns[column].unit == PVA_UNIT_TEXT ? PVA_TEXT(pva_table_text(table, row, column))
                                                                   : PVA_NUMBER(pva_table_number(table, row, column)));
      pva_table_set(list, list->n_rows - 1, measure, PVA_TEXT(pva_account_key(changes, order[i])));
    }
  }
  return list;
}

static gint64 measure(PvaReport *report, const PvaRunSpan *run, PvaAccountKind kind, GError **error) {
  if (kind == PVA_ACCOUNT_TRACE)
    return pva_report_was_traced(report) || pva_report_trace(report, error) ? pva_trace_length(report) : PVA_MISSING;
  if (kind == PVA_ACCOUNT_RUN) {
    run = run ? run : pva_report_judged_run(report);
    if (!run && pva_report_runs(report, error))
      pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say where its runs start and end."));
    return pva_run_time(run);
  }
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory || memory->worst_tile >= memory->n_tiles)
    return PVA_MISSING;
  if (kind == PVA_ACCOUNT_MEMORY && memory->totals[PVA_MEMORY_TOTAL] == PVA_MISSING)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say how much memory is used without the gaps."));
  return kind == PVA_ACCOUNT_MEMORY ? memory->totals[PVA_MEMORY_TOTAL]
                                    : memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile];
}

static const PvaRunGroup *group_of(const PvaChanges *changes, PvaReport *const *reports, guint side) {
  return pva_runs_group_of(pva_report_runs(reports[side], NULL), changes->runs[side]);
}

static void say_run(PvaStory *story, const PvaRunSpan *run, const PvaRunGroup *group, guint side) {
  PvaLink link = PVA_LINK(RUN, run->id);
  link.side = side;
  const char *name = side ? _("B") : _("A");
  const char *time = pva_story_text(story, "%s", pva_full_amount(story->unit, pva_run_time(run)).text);
  if (group->n_runs == 1 || run != group->typical)
    pva_story_say(story, link, _("%s: run %u takes %s."), name, run->id, time);
  else
    pva_story_say(story, link, _("%s: run %u takes %s. It is the median of %s runs that take from %s to %s."), name,
                  run->id, time, pva_exact(PVA_UNIT_COUNT, group->n_runs).text,
                  pva_short(story->unit, pva_run_time(group->shortest)).text,
                  pva_amount(story->unit, pva_run_time(group->longest)).text);
}

static gboolean is_within(const PvaRunSpan *run, const PvaRunGroup *group) {
  return pva_run_time(run) >= pva_run_time(group->shortest) && pva_run_time(run) <= pva_run_time(group->longest);
}

static gboolean lacks_spread(const PvaChanges *changes, PvaReport *const *reports) {
  return !pva_unit_is_repeatable(changes->accounts[PVA_ACCOUNT_RUN].story.unit) &&
         group_of(changes, reports, 0)->n_runs == 1 && group_of(changes, reports, 1)->n_runs == 1;
}

/* Whether runs of one report differ as much as the two that are compared. */
static gboolean is_noise(const PvaChanges *changes, PvaReport *const *reports) {
  const PvaAccount *account = &changes->accounts[PVA_ACCOUNT_RUN];
  const PvaRunGroup *a = group_of(changes, reports, 0);
  const PvaRunGroup *b = group_of(changes, reports, 1);
  gboolean do_overlap = MAX(pva_run_time(a->shortest), pva_run_time(b->shortest)) <=
                        MIN(pva_run_time(a->longest), pva_run_time(b->longest));
  int percent = do_overlap ? OVERLAP_NOISE_PERCENT : CLOCK_NOISE_PERCENT;
  if (lacks_spread(changes, reports))
    percent = SINGLE_NOISE_PERCENT;
  if (!pva_unit_is_repeatable(account->story.unit) &&
      pva_ratio(ABS(account->delta), MAX(account->a, account->b)) < pva_ratio(percent, 100))
    return TRUE;
  if (changes->runs[0] != a->typical || changes->runs[1] != b->typical)
    return FALSE;
  if (account->story.unit == PVA_UNIT_NANOSECONDS && (is_within(a->typical, b) || is_within(b->typical, a)))
    return !pva_run_groups_differ(a, b);
  return is_within(a->typical, b) && is_within(b->typical, a);
}

static void say_figures(PvaChanges *changes, PvaAccountKind kind, PvaReport *const *reports) {
  PvaAccount *account = &changes->accounts[kind];
  PvaStory *story = &account->story;
  PvaText a = pva_exact(story->unit, account->a);
  PvaText b = pva_exact(story->unit, account->b);
  if (kind == PVA_ACCOUNT_WORST_TILE) {
    PvaLink link = PVA_LINK(TILE, pva_report_memory(reports[1], NULL)->worst_tile);
    link.side = 1;
    pva_story_say(story, link, _("Tile %u of A needs %s and tile %u of B needs %s, gaps included."),
                  pva_report_memory(reports[0], NULL)->worst_tile, a.text, link.id, b.text);
  } else if (kind == PVA_ACCOUNT_MEMORY) {
    pva_story_say(story, PVA_NO_LINK, _("A needs %s and B needs %s, without gaps."), a.text, b.text);
  } else if (kind == PVA_ACCOUNT_RUN) {
    for (guint side = 0; side < 2; side++)
      say_run(story, changes->runs[side], group_of(changes, reports, side), side);
    if (!pva_unit_is_repeatable(story->unit) && account->delta != 0)
      pva_story_say(story, PVA_NO_LINK, _("These are times by the clock, which differ between any two runs."));
  } else {
    pva_story_say(story, PVA_NO_LINK, _("A lasts %s and B lasts %s."), pva_full_amount(story->unit, account->a).text,
                  pva_full(story->unit, account->b).text);
    if (changes->runs[0])
      pva_story_say(story, PVA_NO_LINK, _("Runs in all: %u in A and %u in B. This does not say which is faster."),
                    pva_report_runs(reports[0], NULL)->spans->len, pva_report_runs(reports[1], NULL)->spans->len);
  }
}

static void settle(PvaChanges *changes, PvaAccountKind kind, PvaReport *const *reports) {
  PvaAccount *account = &changes->accounts[kind];
  const Wording *wording = &wordings[kind];
  PvaStory *story = &account->story;
  for (guint side = 0; side < 2; side++) {
    g_autoptr(GError) error = NULL;
    *(side ? &account->b : &account->a) = measure(reports[side], changes->runs[side], kind, &error);
    if (error && story->findings->len == 0)
      pva_story_say(story, PVA_NO_LINK, "%s: %s", side ? _("B") : _("A"), error->message);
  }
  account->delta = pva_subtract(account->b, account->a);
  if (account->delta == PVA_MISSING) {
    story->headline = _(wording->unknown);
    return;
  }
  if (account->delta == 0) {
    story->headline = _(wording->same);
  } else {
    gboolean is_alike = kind == PVA_ACCOUNT_RUN && is_noise(changes, reports);
    if (!is_alike && (kind < PVA_ACCOUNT_RUN || kind == changes->time))
      story->tone = account->delta > 0 ? PVA_TONE_BAD : PVA_TONE_GOOD;
    g_autofree char *percent =
        g_strconcat(account->delta > 0 ? "+" : "−", PVA_PERCENT(ABS(account->delta), account->a), NULL);
    story->headline =
        is_alike ? pva_story_text(story,
                                  lacks_spread(changes, reports)
                                      ? _("A run differs by %s, but one run of each cannot tell which is faster")
                                      : _("A run differs by %s, which is no more than runs vary"),
                                  percent)
                 : pva_story_text(story, _(account->delta > 0 ? wording->more : wording->less),
                                  pva_amount(story->unit, ABS(account->delta)).text, percent);
  }
  story->caption = _("What accounts for it");
  story->is_change = TRUE;
  say_figures(changes, kind, reports);
  g_auto(PvaChangeList) list = {0};
  pva_change_list_init(&list, reports, changes->runs);
  wording->fill(&list);
  pva_change_list_settle(&list, account, _(wording->remainder));
}

/* Returns FALSE unless a report is known not to fit. */
static gboolean describe_fit(PvaStory *story, PvaReport *const *reports) {
  const PvaMemory *a = pva_report_memory(reports[0], NULL);
  const PvaMemory *b = pva_report_memory(reports[1], NULL);
  if (!a || !b || a->capacity == PVA_MISSING || b->capacity == PVA_MISSING || (!a->n_tiles_over && !b->n_tiles_over))
    return FALSE;
  story->tone = b->n_tiles_over ? PVA_TONE_BAD : PVA_TONE_GOOD;
  story->headline = !b->n_tiles_over   ? _("B fits, where A did not")
                    : !a->n_tiles_over ? _("B no longer fits")
                                       : _("Neither report fits");
  PvaLink link = PVA_LINK(TILE, (b->n_tiles_over ? b : a)->worst_tile);
  link.side = b->n_tiles_over > 0;
  if (!pva_report_has(reports[0], PVA_HAS_TILES))
    pva_story_say(story, link, _("A needs %s of a device’s %s, and B needs %s of %s."),
                  PVA_SIZE(a->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][a->worst_tile]), PVA_SIZE(a->capacity),
                  PVA_SIZE(b->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][b->worst_tile]), PVA_SIZE(b->capacity));
  else
    pva_story_say(story, link, _("Tiles over capacity: %s in A and %s in B."),
                  pva_exact(PVA_UNIT_COUNT, a->n_tiles_over).text, pva_exact(PVA_UNIT_COUNT, b->n_tiles_over).text);
  return TRUE;
}

static char *shorten(const char *value) {
  if (!value || !*value)
    return g_strdup(_("(not set)"));
  g_autofree char *valid = g_utf8_make_valid(value, -1);
  g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_VALUE_LENGTH));
  return g_strconcat(start, strlen(start) < strlen(valid) ? "…" : NULL, NULL);
}

/* Two reports of one model always differ in where they were written, which explains nothing. */
static gboolean is_destination(const char *option) {
  return g_strv_contains((const char *[]){"autoReport.directory", "xla_dump_to", NULL}, option);
}

static void describe_options(PvaStory *story, const PvaTable *options) {
  guint n_options = 0;
  for (guint row = 0; row < options->n_rows; row++) {
    const char *name = pva_table_text(options, row, 0);
    if (!name || is_destination(name) || n_options++ >= N_OPTIONS_NAMED)
      continue;
    g_autofree char *a = shorten(pva_table_text(options, row, pva_table_find_column(options, "a")));
    g_autofree char *b = shorten(pva_table_text(options, row, pva_table_find_column(options, "b")));
    pva_story_say(story, PVA_NO_LINK, _("%s went from %s to %s."), name, a, b);
  }
  guint n_more = n_options - MIN(n_options, N_OPTIONS_NAMED);
  if (n_more > 0)
    pva_story_say(story, PVA_NO_LINK, ngettext("%u more option differs.", "%u more options differ.", n_more), n_more);
  if (n_options == 0)
    pva_story_say(story, PVA_NO_LINK, "%s",
                  options->n_rows ? _("No option differs, but for where the report was written.") : options->note);
}

/* -1, 0 or 1; what is not known counts as 0. */
static int direction(const PvaAccount *account) {
  return account->story.tone == PVA_TONE_BAD ? 1 : account->story.tone == PVA_TONE_GOOD ? -1 : 0;
}

/* A run can wait for its input, so a change in its length may say nothing about the model. */
static void describe_waiting(PvaStory *story, const PvaAccount *time) {
  const PvaShare *first = direction(time) && time->story.shares->len ? pva_story_share(&time->story, 0) : NULL;
  if (first && g_str_equal(first->name, _(PVA_WAITING_ENTRY)) && PVA_COMPARE(first->value, 0) == direction(time) &&
      ABS(first->value) > ABS(time->delta) / 2)
    pva_story_say(story, first->link,
                  _("The change in time is mostly waiting for stream copies, which depends on the host and may differ "
                    "between any two runs."));
}

/* A step also holds what the host does between runs. Returns 1 or -1 if B's is clearly longer or shorter than A's. */
static int describe_steps(PvaStory *story, PvaReport *const *reports) {
  PvaTypicalIteration steps[2];
  for (guint side = 0; side < 2; side++)
    if (!pva_find_typical_iteration(reports[side], &steps[side]) || steps[side].n_counted < 2)
      return 0;
  gint64 a = steps[0].typical.to - steps[0].typical.from;
  gint64 b = steps[1].typical.to - steps[1].typical.from;
  if ((steps[1].shortest <= steps[0].longest && steps[0].shortest <= steps[1].longest &&
       ABS(b - a) < MAX(a, b) / 100 * SINGLE_NOISE_PERCENT) ||
      ABS(b - a) < MAX(a, b) / 100 * OVERLAP_NOISE_PERCENT)
    return 0;
  pva_story_say(story, PVA_NO_LINK,
                _("A step takes %s in A and %s in B. The device is idle for %s of it in A, and for %s in B."),
                pva_short(PVA_UNIT_NANOSECONDS, a).text, pva_short(PVA_UNIT_NANOSECONDS, b).text,
                pva_short(PVA_UNIT_NANOSECONDS, steps[0].split.idle).text,
                pva_short(PVA_UNIT_NANOSECONDS, steps[1].split.idle).text);
  return PVA_COMPARE(b, a);
}

/* Two entries of a cache are compared to learn why the model was compiled again. */
static void describe_recompilation(PvaChanges *changes, PvaReport *const *reports) {
  const PvaExecutable *a = pva_report_executable(reports[0]);
  const PvaExecutable *b = pva_report_executable(reports[1]);
  if (!a || !b || g_str_equal(a->hash, b->hash))
    return;
  changes->overall.tone = PVA_TONE_NEUTRAL;
  changes->overall.headline = changes->options->n_rows ? _("B was compiled for other tensors or options")
                                                       : _("The files do not say why B was compiled again");
  if (!changes->options->n_rows)
    pva_story_say(&changes->overall, PVA_NO_LINK,
                  _("Their inputs, outputs and weights are alike. The model’s operations, the framework’s options or "
                    "the SDK may differ."));
}

static void describe_overall(PvaChanges *changes, PvaReport *const *reports) {
  static const char *const headlines[3][3] = {
      {N_("B needs less memory and runs faster"), N_("B needs less memory"),
       N_("B needs less memory, but runs slower")},
      {N_("B runs faster"), N_("The totals are the same, but their parts differ"), N_("B runs slower")},
      {N_("B runs faster, but needs more memory"), N_("B needs more memory"),
       N_("B needs more memory and runs slower")},
  };
  static const char *const mixed[2][3] = {
      {N_("B runs faster, and needs less on its fullest tile but more in all"),
       N_("B needs less on its fullest tile, but more in all"),
       N_("B runs slower, and needs less on its fullest tile but more in all")},
      {N_("B runs faster, and needs more on its fullest tile but less in all"),
       N_("B needs more on its fullest tile, but less in all"),
       N_("B runs slower, and needs more on its fullest tile but less in all")},
  };
  PvaStory *story = &changes->overall;
  const PvaAccount *accounts = changes->accounts;
  guint n_rows = 0;
  guint n_compared = 0;
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    gboolean is_of_model = kind < PVA_ACCOUNT_RUN || kind == changes->time;
    n_rows += is_of_model && accounts[kind].table ? accounts[kind].table->n_rows : 0;
    n_compared += is_of_model && accounts[kind].table;
  }
  int memory = direction(&accounts[PVA_ACCOUNT_WORST_TILE]);
  memory = memory ? memory : direction(&accounts[PVA_ACCOUNT_MEMORY]);
  int time = direction(&accounts[changes->time]);
  gboolean is_by_clock = changes->runs[0] && !pva_unit_is_repeatable(accounts[PVA_ACCOUNT_RUN].story.unit);
  int step = is_by_clock ? describe_steps(story, reports) : 0;
  if (n_compared == 0) {
    story->headline = _("These reports have no figures in common");
  } else if (memory == 0 && time == 0 && step != 0) {
    story->headline = step > 0 ? _("B’s steps take longer, though its runs do not")
                               : _("B’s steps are shorter, though its runs are not");
    story->tone = step > 0 ? PVA_TONE_BAD : PVA_TONE_GOOD;
  } else if (is_by_clock && memory == 0 && time == 0 && accounts[PVA_ACCOUNT_RUN].delta != 0 &&
             (accounts[PVA_ACCOUNT_MEMORY].delta == PVA_MISSING || lacks_spread(changes, reports))) {
    story->headline = pva_story_text(story, "%s", accounts[PVA_ACCOUNT_RUN].story.headline);
  } else if (changes->runs[0] && memory == 0 && time == 0 && accounts[PVA_ACCOUNT_MEMORY].delta == 0 &&
             (accounts[PVA_ACCOUNT_RUN].delta != 0 || accounts[PVA_ACCOUNT_TRACE].delta != 0)) {
    story->headline = _("B needs as much memory, and runs no faster or slower");
  } else if (n_rows == 0) {
    story->headline = changes->options->n_rows ? _("Only options changed") : _("Nothing changed");
  } else if (!describe_fit(story, reports)) {
    gboolean is_mixed = memory * direction(&accounts[PVA_ACCOUNT_MEMORY]) < 0;
    story->headline = _(is_mixed ? mixed[memory > 0][time + 1] : headlines[memory + 1][time + 1]);
    story->tone = memory + time > 0 ? PVA_TONE_BAD : memory + time < 0 ? PVA_TONE_GOOD : PVA_TONE_NEUTRAL;
  }
  describe_waiting(story, &accounts[changes->time]);
  describe_recompilation(changes, reports);
  describe_options(story, changes->options);
}

PvaChanges *pva_changes_new(PvaReport *a, PvaReport *b, GCancellable *cancellable, GError **error) {
  PvaReport *reports[] = {a, b};
  PvaUnit time_unit = pva_report_target(a)->time_unit;
  if (!pva_reports_comparable(a, b, error))
    return NULL;
  g_autoptr(PvaChanges) changes = g_new0(PvaChanges, 1);
  changes->options = pva_changed_options(a, b);
  pva_story_init(&changes->overall, PVA_UNIT_BYTES);
  pva_reports_pair_runs(a, b, changes->runs);
  changes->time = changes->runs[0] || changes->runs[1] ? PVA_ACCOUNT_RUN : PVA_ACCOUNT_TRACE;
  if (!changes->runs[0] || !changes->runs[1])
    changes->runs[0] = changes->runs[1] = NULL;
  gboolean has_traces = pva_report_was_traced(a) && pva_report_was_traced(b);
  const gboolean applies[] = {pva_report_has(a, PVA_HAS_TILES), TRUE, changes->time == PVA_ACCOUNT_RUN || !has_traces,
                              has_traces};
  changes->time = has_traces ? changes->time : PVA_ACCOUNT_RUN;
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    PvaAccount *account = &changes->accounts[kind];
    *account = (PvaAccount){applies[kind], PVA_MISSING, PVA_MISSING, PVA_MISSING};
    pva_story_init(&account->story, kind >= PVA_ACCOUNT_RUN ? time_unit : PVA_UNIT_BYTES);
    if ((account->applies || kind == PVA_ACCOUNT_TRACE) && !g_cancellable_is_cancelled(cancellable))
      settle(changes, kind, reports);
  }
  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      g_cancellable_set_error_if_cancelled(pva_report_cancellable(a), error) ||
      g_cancellable_set_error_if_cancelled(pva_report_cancellable(b), error))
    return NULL;
  describe_overall(changes, reports);
  return g_steal_pointer(&changes);
}

void pva_changes_free(PvaChanges *changes) {
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    g_clear_pointer(&changes->accounts[kind].table, pva_table_unref);
    pva_story_clear(&changes->accounts[kind].story);
  }
  pva_table_unref(changes->options);
  pva_story_clear(&changes->overall);
  g_free(changes);
}
