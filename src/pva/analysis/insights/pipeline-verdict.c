#include "pva/analysis/insights/pipeline-verdict.h"

#include "pva/analysis/pipeline/search.h"

/* A gain below this part of the slowest stage's work is within the error of the estimate. */
#define LEAST_GAIN 0.02
#define N_MOVES_NAMED 3

typedef struct {
  PvaReport *report;
  PvaStory *story;
  const PvaSchedule *schedule;
  const PvaLayers *layers;
  const PvaStageCosts *costs;
  PvaBoundaries now; /* no `firsts` unless each stage is one run of layers, in the order in which the stages start */
} Pipeline;

static void find_boundaries(Pipeline *pipeline) {
  const PvaStageCosts *costs = pipeline->costs = pva_report_stage_costs(pipeline->report, NULL);
  pipeline->layers = pva_report_layers(pipeline->report, NULL);
  if (!costs || !costs->own || !pipeline->layers || !pipeline->layers->is_measured)
    return;
  guint32 n_stages = pipeline->schedule->stages->len;
  g_autofree guint32 *firsts = g_new0(guint32, n_stages + 1);
  guint32 layer = 0;
  for (guint32 n = 0; n < n_stages; n++) {
    while (layer < costs->n_layers && costs->devices[layer] == pva_schedule_stage(pipeline->schedule, n)->device)
      layer++;
    if (layer == firsts[n])
      return;
    firsts[n + 1] = layer;
  }
  if (layer == costs->n_layers)
    pipeline->now = (PvaBoundaries){n_stages, g_steal_pointer(&firsts)};
}

static void say_slowest(const Pipeline *pipeline) {
  const PvaSchedule *schedule = pipeline->schedule;
  PvaStory *story = pipeline->story;
  const PvaTracedStage *stage = pva_schedule_stage(schedule, schedule->slowest);
  g_autofree char *layers =
      pipeline->now.firsts
          ? pva_layers_describe(pipeline->layers, pva_boundaries_stage(&pipeline->now, schedule->slowest).layers)
          : NULL;
  PvaText device = pva_word_numbered(pipeline->report, PVA_WORD_DEVICE_NUMBERED, stage->device);
  pva_story_say(
      story, stage->link,
      _("This is a pipeline of %u stages. The slowest is stage %u (%s), which works for %s, against a mean of "
        "%s."),
      schedule->stages->len, schedule->slowest,
      layers ? pva_story_text(story, "%s: %s", device.text, layers) : device.text,
      pva_amount(story->unit, stage->work).text, pva_short(story->unit, stage->work - schedule->unevenness).text);
}

static guint32 stage_of(const PvaBoundaries *boundaries, guint32 layer) {
  guint32 n = 0;
  while (boundaries->firsts[n + 1] <= layer)
    n++;
  return n;
}

/* "layer_3 to stage 2, layer_5 to stage 3" */
static const char *list_moves(const Pipeline *pipeline, const PvaBoundaries *better, PvaMove *first) {
  g_autoptr(GString) text = g_string_new(NULL);
  guint n_moves = 0;
  for (guint32 layer = 0; layer < pipeline->costs->n_layers; layer++) {
    guint32 stage = stage_of(better, layer);
    if (stage == stage_of(&pipeline->now, layer) || n_moves++ >= N_MOVES_NAMED)
      continue;
    if (!first->layer || stage_of(&pipeline->now, layer) == pipeline->schedule->slowest)
      *first = (PvaMove){pipeline->layers->names[layer], stage};
    g_string_append_printf(g_string_append(text, text->len ? ", " : ""), _("%s to stage %u"),
                           pipeline->layers->names[layer], stage);
  }
  if (n_moves > N_MOVES_NAMED)
    g_string_append_printf(text, ngettext(" and %u more layer", " and %u more layers", n_moves - N_MOVES_NAMED),
                           n_moves - N_MOVES_NAMED);
  return pva_story_text(pipeline->story, "%s", text->str);
}

static gboolean fits(const Pipeline *pipeline, const PvaBoundaries *boundaries, gint64 capacity) {
  for (guint32 n = 0; capacity != PVA_MISSING && n < boundaries->n_stages; n++)
    if (pva_stage_bytes(pipeline->costs, pva_boundaries_stage(boundaries, n)) > capacity)
      return FALSE;
  return TRUE;
}

/* Names the one move out of the slowest stage that does the least harm. */
static void say_no_move(const Pipeline *pipeline) {
  guint32 slowest = pipeline->schedule->slowest;
  PvaRange own = pva_boundaries_stage(&pipeline->now, slowest).layers;
  gint64 least = G_MAXINT64;
  PvaMove move = {NULL};
  for (int side = -1; side <= 1 && own.end - own.first > 1; side += 2) {
    guint32 stage = slowest + side;
    if (stage >= pipeline->now.n_stages)
      continue;
    PvaStageShape grown = pva_boundaries_stage(&pipeline->now, stage);
    guint32 layer = side < 0 ? grown.layers.end++ : --grown.layers.first;
    if (pva_stage_time(pipeline->costs, grown) < least) {
      least = pva_stage_time(pipeline->costs, grown);
      move = (PvaMove){pipeline->layers->names[layer], stage};
    }
  }
  if (move.layer)
    pva_story_say(pipeline->story, PVA_NO_LINK,
                  _("No layer is worth moving: the nearest is %s, with which stage %u would work for %s."), move.layer,
                  move.stage, pva_amount(pipeline->story->unit, least).text);
  else
    pva_story_say(pipeline->story, PVA_NO_LINK, _("No layer is worth moving: that stage has only one."));
}

static void say_moves(const Pipeline *pipeline, PvaTimeVerdict *verdict) {
  const PvaStageCosts *costs = pipeline->costs;
  PvaStory *story = pipeline->story;
  gint64 capacity = pva_target_bytes_per_tile(pva_report_target(pipeline->report));
  gint64 now = pva_boundaries_slowest(costs, &pipeline->now);
  g_auto(PvaBoundaries) fitting = pva_find_best_split(costs, pipeline->now.n_stages, capacity);
  g_auto(PvaBoundaries) quickest = pva_find_best_split(costs, pipeline->now.n_stages, PVA_MISSING);
  gint64 gain = now - pva_boundaries_slowest(costs, &fitting);
  if ((double)gain > LEAST_GAIN * (double)now && !fitting.recomputes && fits(pipeline, &fitting, capacity)) {
    const char *moves = list_moves(pipeline, &fitting, &verdict->move);
    verdict->move.saving = gain;
    pva_story_say(story, PVA_NO_LINK, _("Move %s: the slowest stage would work for about %s less, or %s of the run."),
                  moves, pva_amount(story->unit, gain).text, PVA_PERCENT(gain, verdict->time));
    return;
  }
  if (!fits(pipeline, &pipeline->now, capacity) && !fitting.recomputes && fits(pipeline, &fitting, capacity)) {
    const char *moves = list_moves(pipeline, &fitting, &verdict->move);
    verdict->move.saving = gain;
    pva_story_say(
        story, PVA_NO_LINK,
        _("No split that fits is quicker. Moving %s would make it fit, and the slowest stage would then work for about "
          "%s."),
        moves,
        pva_amount(story->unit, pva_schedule_stage(pipeline->schedule, pipeline->schedule->slowest)->work - gain).text);
    return;
  }
  gain = now - pva_boundaries_slowest(costs, &quickest);
  if ((double)gain > LEAST_GAIN * (double)now)
    pva_story_say(story, PVA_NO_LINK, _("Moving %s would shorten the slowest stage by about %s, but would not fit."),
                  list_moves(pipeline, &quickest, &(PvaMove){NULL}), pva_amount(story->unit, gain).text);
  else
    say_no_move(pipeline);
}

void pva_say_pipeline(PvaReport *report, PvaTimeVerdict *verdict) {
  const PvaSchedule *schedule = pva_report_schedule(report, NULL);
  if (!schedule || schedule->stages->len == 0)
    return;
  verdict->pipeline = schedule;
  Pipeline pipeline = {report, &verdict->story, schedule};
  find_boundaries(&pipeline);
  say_slowest(&pipeline);
  pva_story_say(
      pipeline.story, PVA_NO_LINK,
      _("The bubble, in which even that stage waits while the pipeline fills and drains, is %s of the run. "
        "More micro-batches for each update make that share smaller. The other stages’ wait for the slowest is "
        "another %s."),
      PVA_PERCENT(schedule->bubble, verdict->time), PVA_PERCENT(schedule->unevenness, verdict->time));
  if (pipeline.now.firsts)
    say_moves(&pipeline, verdict);
  pva_boundaries_clear(&pipeline.now);
}
