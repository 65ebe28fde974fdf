#include "pva/analysis/insights/advice-balance.h"

#include "pva/analysis/trace/imbalance.h"
#include "pva/model/programs.h"

#define MAX_ITEMS 4
/* A remedy that saves less of a run is noise. */
#define MIN_PERCENT_SAVED 1
/* A remedy is said to be for the narrowest scope that holds this much of what its causes cost. */
#define MOST_PERCENT 66

typedef struct {
  PvaReport *report;
  PvaStory *story;
  const PvaTrace *trace;
  const PvaImbalance *imbalance;
  guint32 remedy;
} Advising;

PvaOrigin pva_action_origin(PvaReport *report, guint32 action, PvaStrings *strings) {
  const PvaAction *found = pva_trace_action(pva_report_trace(report, NULL), action);
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), found->program);
  return pva_origin_of(pva_report_debug(report, NULL), program ? program->context : 0, strings);
}

static const PvaCause *cause_at(const Advising *advising, guint n) {
  return &g_array_index(advising->imbalance->causes, PvaCause, n);
}

static const char *name_of(const Advising *advising, const PvaCause *cause) {
  return pva_action_name(advising->trace, pva_trace_action(advising->trace, cause->action));
}

/* What the remedy's causes cost in steps at or below a path. */
static gint64 cost_within(const Advising *advising, const char *path) {
  gsize length = strlen(path);
  gint64 cost = 0;
  for (guint i = 0; i < advising->imbalance->causes->len; i++) {
    const PvaCause *cause = cause_at(advising, i);
    const char *name = cause->remedy == advising->remedy ? name_of(advising, cause) : NULL;
    if (name && strncmp(name, path, length) == 0 && (length == 0 || name[length] == '/' || !name[length]))
      cost = pva_add(cost, cause->saving);
  }
  return cost;
}

/* NULL when the cost is spread all over the program. */
static char *find_scope(const Advising *advising, const PvaCause *worst) {
  g_autofree char *path = g_strdup(name_of(advising, worst));
  gint64 whole = cost_within(advising, "");
  while (pva_ratio(cost_within(advising, path), whole) < pva_ratio(MOST_PERCENT, 100)) {
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
      return NULL;
    *slash = 0;
  }
  return g_steal_pointer(&path);
}

static const char *name_slow_tiles(PvaStory *story, const PvaCause *cause) {
  guint n_others = cause->count - 1;
  return n_others == 0 ? pva_story_text(story, _("tile %u"), cause->tile)
                       : pva_story_text(story, ngettext("tile %u and %u other", "tile %u and %u others", n_others),
                                        cause->tile, n_others);
}

static const char *write_title(const Advising *advising, const PvaCause *worst) {
  PvaStory *story = advising->story;
  g_autofree char *scope = find_scope(advising, worst);
  const char *title = worst->kind == PVA_CAUSE_SLOW_TILES
                          ? pva_story_text(story, _("Relieve %s"), name_slow_tiles(story, worst))
                      : worst->kind == PVA_CAUSE_IDLE_TILES ? _("Give work to the idle tiles")
                                                            : _("Even out the work of the tiles");
  return scope ? pva_story_text(story, C_("advice and scope", "%s in %s"), title, scope) : title;
}

static const char *write_reason(const Advising *advising, const PvaCause *worst) {
  PvaStory *story = advising->story;
  guint32 device = worst->tile / pva_report_target(advising->report)->tiles_per_device;
  PvaText count = pva_exact(PVA_UNIT_COUNT, worst->count);
  PvaText n_tiles = pva_exact(PVA_UNIT_COUNT, pva_report_target(advising->report)->tiles_per_device);
  const char *step = name_of(advising, worst);
  const char *cause =
      worst->kind == PVA_CAUSE_SLOW_TILES ? pva_story_text(story, _("IPU %u waits for %s, above all in %s."), device,
                                                           name_slow_tiles(story, worst), step)
      : worst->kind == PVA_CAUSE_IDLE_TILES
          ? pva_story_text(story, _("The worst case is %s, which leaves %s of %s tiles of IPU %u idle."), step,
                           count.text, n_tiles.text, device)
          : pva_story_text(story,
                           _("No single tile is to blame. The worst case is %s, where the slowest time is that of %s "
                             "of %s tiles of IPU %u."),
                           step, count.text, n_tiles.text, device);
  return pva_story_text(story, _("%s That step takes %s in all, and up to %s could be saved there."), cause,
                        pva_amount(story->unit, worst->time).text, pva_amount(story->unit, worst->saving).text);
}

static void say_top_cause(const Advising *advising, const PvaCause *worst, const PvaAdvice *advice) {
  PvaStory *story = advising->story;
  g_autofree char *scope = find_scope(advising, worst);
  const char *where = scope ? scope : name_of(advising, worst);
  PvaText saving = pva_amount(story->unit, advice->saving);
  if (worst->kind == PVA_CAUSE_SLOW_TILES)
    pva_story_say(story, advice->link, _("The top cause is %s, above all in %s. It costs %s."),
                  name_slow_tiles(story, worst), where, saving.text);
  else
    pva_story_say(story, advice->link,
                  worst->kind == PVA_CAUSE_IDLE_TILES
                      ? _("The top cause is tiles that are left idle, such as in %s. They cost %s in all.")
                      : _("The top cause is work that is uneven over many tiles, such as in %s. It costs %s in all."),
                  where, saving.text);
}

static void advise(const Advising *advising, PvaTimeVerdict *verdict, gint64 saving) {
  static const PvaAdviceKind kinds[] = {PVA_ADVICE_BALANCE, PVA_ADVICE_IDLE_TILES, PVA_ADVICE_UNEVEN};
  PvaStory *story = advising->story;
  guint first = 0;
  while (cause_at(advising, first)->remedy != advising->remedy)
    first++;
  const PvaCause *worst = cause_at(advising, first);
  PvaAdvice advice = {
      .kind = kinds[worst->kind],
      .title = write_title(advising, worst),
      .reason = write_reason(advising, worst),
      .outcome = pva_story_text(story, verdict->run ? _("%s of the run") : _("%s of the trace"),
                                PVA_PERCENT(saving, verdict->time)),
      .saving = saving,
      .link = PVA_LINK_ON(TRACE_STEP, worst->worst_step, worst->tile),
      .origin = pva_action_origin(advising->report, worst->action, story->strings),
  };
  if (g_array_append_val(verdict->advice.items, advice)->len == 1)
    say_top_cause(advising, worst, &advice);
}

static gboolean is_worth_it(const PvaTimeVerdict *verdict, gint64 saving) {
  return pva_ratio(saving, verdict->time) >= pva_ratio(MIN_PERCENT_SAVED, 100);
}

void pva_advise_on_balance(PvaReport *report, PvaTimeVerdict *verdict) {
  PvaStory *story = &verdict->story;
  g_autoptr(GError) error = NULL;
  Advising advising = {report, story, pva_report_trace(report, NULL), pva_report_run_imbalance(report, &error)};
  if (!advising.imbalance) {
    verdict->advice.note = pva_story_text(story, "%s", error->message);
    return;
  }
  verdict->balance_saving = advising.imbalance->saving;
  if (verdict->balance_saving > 0)
    pva_story_say(story, PVA_LINK_ON(TRACE_STEP, cause_at(&advising, 0)->worst_step, cause_at(&advising, 0)->tile),
                  is_worth_it(verdict, verdict->balance_saving)
                      ? _("Perfect balance between tiles would save up to %s (%s).")
                      : _("The tiles are well balanced: perfect balance would save only %s (%s)."),
                  pva_amount(story->unit, verdict->balance_saving).text,
                  PVA_PERCENT(verdict->balance_saving, verdict->time));
  const GArray *remedies = advising.imbalance->remedies;
  for (guint i = 0; i < MIN(remedies->len, MAX_ITEMS); i++) {
    const PvaRemedy *remedy = &g_array_index(remedies, PvaRemedy, i);
    advising.remedy = remedy->id;
    if (is_worth_it(verdict, remedy->saving))
      advise(&advising, verdict, remedy->saving);
  }
  verdict->advice.note = verdict->advice.items->len == 0
                             ? _("No change to the balance between tiles would save even 1%.")
                             : _("These are estimates, each for that change alone. They allow for IPUs that would "
                                 "then wait for others.");
}
