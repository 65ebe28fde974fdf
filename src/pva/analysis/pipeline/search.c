/* Dynamic programming from the last layer back, since what a stage stashes depends only on how many come after it. */
#include "pva/analysis/pipeline/search.h"

#include <math.h>

/* Exact for figures below 2^53, and squares do not overflow it. */
typedef double Score;

typedef enum { LEAST_TIME, LEAST_BYTES, MOST_EVEN } Goal;

typedef struct {
  const PvaStageCosts *costs;
  gboolean recomputes;
  Score most_time, most_bytes; /* of any stage */
} Search;

/* From the best scores of the layers from each one on in `n_later` stages, those with one stage more. */
static void add_stage(const Search *search, Goal goal, guint32 n_later, const Score *later, Score *scores,
                      guint32 *ends) {
  const PvaStageCosts *costs = search->costs;
  scores[costs->n_layers] = INFINITY;
  for (guint32 first = 0; first < costs->n_layers; first++) {
    scores[first] = INFINITY;
    for (guint32 end = n_later ? first + 1 : costs->n_layers; end + n_later <= costs->n_layers; end++) {
      PvaStageShape stage = {{first, end}, n_later, search->recomputes};
      Score time = (Score)pva_stage_time(costs, stage);
      if (time > search->most_time || (goal == LEAST_TIME && time >= scores[first]))
        break;
      if (isinf(later[end]))
        continue;
      Score bytes = costs->own ? (Score)pva_stage_bytes(costs, stage) : 0;
      Score cost = goal == LEAST_BYTES ? bytes : time;
      Score score = goal == MOST_EVEN ? cost * cost + later[end] : MAX(cost, later[end]);
      if (bytes <= search->most_bytes && score < scores[first]) {
        scores[first] = score;
        ends[first] = end;
      }
    }
  }
}

/* Infinite if no split is within the limits. `firsts` may be NULL. */
static Score solve(const Search *search, Goal goal, guint32 n_stages, guint32 *firsts) {
  gsize width = search->costs->n_layers + 1;
  g_autofree Score *scores = g_new0(Score, 2 * width);
  g_autofree guint32 *ends = g_new0(guint32, n_stages * width);
  for (guint32 n = 0; n < n_stages; n++)
    add_stage(search, goal, n, scores + n % 2 * width, scores + (n + 1) % 2 * width, ends + n * width);
  for (guint32 n = 0; firsts && n < n_stages; n++)
    firsts[n + 1] = ends[(n_stages - 1 - n) * width + firsts[n]];
  return scores[n_stages % 2 * width];
}

/* The best score with recomputation or without, which wins a tie. Leaves that choice in `search`. */
static Score choose(Search *search, Goal goal, guint32 n_stages) {
  search->recomputes = TRUE;
  Score recomputing = search->costs->may_recompute ? solve(search, goal, n_stages, NULL) : INFINITY;
  search->recomputes = FALSE;
  Score stashing = solve(search, goal, n_stages, NULL);
  search->recomputes = recomputing < stashing;
  return MIN(recomputing, stashing);
}

PvaBoundaries pva_find_best_split(const PvaStageCosts *costs, guint32 n_stages, gint64 capacity) {
  Search search = {costs, FALSE, INFINITY, capacity == PVA_MISSING ? INFINITY : (Score)capacity};
  Score slowest = costs->time[costs->n_layers] > 0 ? choose(&search, LEAST_TIME, n_stages) : INFINITY;
  if (isinf(slowest)) {
    search.most_bytes = INFINITY;
    search.most_bytes = choose(&search, LEAST_BYTES, n_stages);
    slowest = solve(&search, LEAST_TIME, n_stages, NULL);
  }
  search.most_time = slowest;
  PvaBoundaries best = {n_stages, g_new0(guint32, n_stages + 1), search.recomputes};
  solve(&search, MOST_EVEN, n_stages, best.firsts);
  return best;
}

guint32 pva_find_least_stages(const PvaStageCosts *costs, gint64 capacity) {
  Search search = {costs, costs->may_recompute, INFINITY, capacity == PVA_MISSING ? INFINITY : (Score)capacity};
  gsize width = costs->n_layers + 1;
  g_autofree Score *scores = g_new0(Score, 2 * width);
  g_autofree guint32 *ends = g_new(guint32, width);
  for (guint32 n = 0; n < costs->n_layers; n++) {
    Score *next = scores + (n + 1) % 2 * width;
    add_stage(&search, LEAST_TIME, n, scores + n % 2 * width, next, ends);
    if (!isinf(next[0]))
      return n + 1;
  }
  return 0;
}

gint64 pva_boundaries_slowest(const PvaStageCosts *costs, const PvaBoundaries *boundaries) {
  gint64 slowest = 0;
  for (guint32 n = 0; n < boundaries->n_stages; n++)
    slowest = MAX(slowest, pva_stage_time(costs, pva_boundaries_stage(boundaries, n)));
  return slowest;
}
