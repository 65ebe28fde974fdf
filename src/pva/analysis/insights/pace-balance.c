#include "pva/analysis/insights/pace-balance.h"

#include "pva/analysis/trace/imbalance.h"

#define MAX_TILES_NAMED 4
/* A tile is said to be slow in the narrowest scope that holds this much of what it costs. */
#define MOST_PERCENT 66

typedef struct {
  const PvaTrace *trace;
  const PvaImbalance *imbalance;
  guint32 tile;
} Culprit;

static const PvaCause *cause_at(const Culprit *culprit, guint n) {
  return &g_array_index(culprit->imbalance->causes, PvaCause, n);
}

static const char *name_of(const Culprit *culprit, const PvaCause *cause) {
  return pva_action_name(culprit->trace, pva_trace_action(culprit->trace, cause->action));
}

/* What the tile costs in steps at or below the first `length` bytes of a path. */
static gint64 cost_within(const Culprit *culprit, const char *path, gsize length, gint64 *n_syncs) {
  gint64 cost = 0;
  *n_syncs = 0;
  for (guint i = 0; i < culprit->imbalance->causes->len; i++) {
    const PvaCause *cause = cause_at(culprit, i);
    const char *name = cause->tile == culprit->tile ? name_of(culprit, cause) : NULL;
    if (name && strncmp(name, path, length) == 0 && (length == 0 || name[length] == '/' || !name[length])) {
      cost = pva_add(cost, cause->saving);
      *n_syncs += cause->n_syncs;
    }
  }
  return cost;
}

/* NULL when its cost is spread all over the program. */
static char *find_scope(const Culprit *culprit, const PvaCause *worst) {
  g_autofree char *path = g_strdup(name_of(culprit, worst));
  gint64 n_syncs;
  while (pva_ratio(cost_within(culprit, path, strlen(path), &n_syncs), culprit->imbalance->by_tile[culprit->tile]) <
         pva_ratio(MOST_PERCENT, 100)) {
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
      return NULL;
    *slash = 0;
  }
  return g_steal_pointer(&path);
}

static void advise(PvaReport *report, PvaPace *pace, const Culprit *culprit) {
  PvaStory *story = &pace->story;
  guint first = 0;
  while (cause_at(culprit, first)->tile != culprit->tile)
    first++;
  const PvaCause *worst = cause_at(culprit, first);
  g_autofree char *scope = find_scope(culprit, worst);
  gint64 n_syncs;
  gint64 saving = cost_within(culprit, "", 0, &n_syncs);
  PvaAdvice advice = {
      .kind = PVA_ADVICE_BALANCE,
      .title = scope ? pva_story_text(story, _("Relieve tile %u in %s"), culprit->tile, scope)
                     : pva_story_text(story, _("Relieve tile %u"), culprit->tile),
      .reason = pva_story_text(
          story,
          ngettext("IPU %u waits for it at %s sync. The step that costs most is %s, with %s.",
                   "IPU %u waits for it at %s syncs. The step that costs most is %s, with %s.", n_syncs),
          culprit->tile / pva_report_target(report)->tiles_per_ipu, pva_exact(PVA_UNIT_COUNT, n_syncs).text,
          name_of(culprit, worst), pva_amount(story->unit, worst->saving).text),
      .outcome = pva_story_text(story, _("%s of the trace"), PVA_PERCENT(saving, pace->duration)),
      .saving = saving,
      .link = PVA_LINK_ON(TRACE_STEP, worst->worst_step, culprit->tile),
      .origin = pva_pace_origin(report, pace, worst->action),
  };
  g_array_append_val(pace->advice.items, advice);
  if (pace->advice.items->len == 1 && pva_ratio(saving, pace->duration) >= PVA_RATIO_ONE / 100)
    pva_story_say(story, advice.link,
                  _("The top cause is tile %u, which keeps the others waiting for %s, above all in %s."), culprit->tile,
                  pva_amount(story->unit, saving).text, scope ? scope : name_of(culprit, worst));
}

/* The tile that costs most and is not named yet, or PVA_NONE. */
static guint32 next_culprit(PvaReport *report, const PvaPace *pace, const PvaImbalance *imbalance) {
  guint32 found = PVA_NONE;
  gint64 most = 0;
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++) {
    gboolean is_candidate = imbalance->by_tile[tile] > most;
    for (guint i = 0; is_candidate && i < pace->advice.items->len; i++)
      is_candidate = pva_advice_nth(&pace->advice, i)->link.tile != tile;
    if (is_candidate) {
      found = tile;
      most = imbalance->by_tile[tile];
    }
  }
  return found;
}

void pva_pace_add_balance(PvaReport *report, PvaPace *pace) {
  PvaStory *story = &pace->story;
  g_autoptr(GError) error = NULL;
  Culprit culprit = {pva_report_trace(report, NULL), pva_report_imbalance(report, &error)};
  if (!culprit.imbalance) {
    pace->advice.note = pva_story_text(story, "%s", error->message);
    return;
  }
  pace->balance_saving = culprit.imbalance->saving;
  if (culprit.imbalance->causes->len == 0) {
    pace->advice.note = _("No sync waits because of uneven work.");
    return;
  }
  const PvaCause *worst = cause_at(&culprit, 0);
  PvaLink link = PVA_LINK_ON(TRACE_STEP, worst->worst_step, worst->tile);
  PvaText saving = pva_amount(story->unit, pace->balance_saving);
  if (culprit.trace->lanes->len > 1)
    pva_story_say(story, link, _("Perfect balance between tiles would save up to %s (%s), on IPU %u."), saving.text,
                  PVA_PERCENT(pace->balance_saving, pace->duration), culprit.imbalance->worst_ipu);
  else
    pva_story_say(story, link, _("Perfect balance between tiles would save up to %s (%s)."), saving.text,
                  PVA_PERCENT(pace->balance_saving, pace->duration));
  while (pace->advice.items->len < MAX_TILES_NAMED &&
         (culprit.tile = next_culprit(report, pace, culprit.imbalance)) != PVA_NONE)
    advise(report, pace, &culprit);
  pace->advice.note = _("These are estimates: what would be saved if the work before each of those syncs were spread "
                        "evenly over the IPU’s tiles.");
}
