#include "pva/analysis/trace/savings.h"

typedef struct {
  guint32 remedy;
  gint64 saving;
} Saving;

typedef struct {
  guint32 step;
  gint64 time;
  PvaRange savings;
} Arrival;

struct PvaRemedySums {
  GArray *savings;  /* Saving; each arrival's are of different remedies */
  GArray *arrivals; /* Arrival */
  guint first_open; /* of the savings since the last arrival */
};

PvaRemedySums *pva_remedy_sums_new(void) {
  PvaRemedySums sums = {g_array_new(FALSE, FALSE, sizeof(Saving)), g_array_new(FALSE, FALSE, sizeof(Arrival))};
  return g_memdup2(&sums, sizeof sums);
}

void pva_remedy_sums_free(PvaRemedySums *sums) {
  g_array_unref(sums->savings);
  g_array_unref(sums->arrivals);
  g_free(sums);
}

static Saving *find_saving(const PvaRemedySums *sums, PvaRange among, guint32 remedy) {
  for (guint i = among.first; i < among.end; i++)
    if (g_array_index(sums->savings, Saving, i).remedy == remedy)
      return &g_array_index(sums->savings, Saving, i);
  return NULL;
}

void pva_remedy_sums_add(PvaRemedySums *sums, guint32 remedy, gint64 saving) {
  Saving *open = find_saving(sums, (PvaRange){sums->first_open, sums->savings->len}, remedy);
  if (open)
    open->saving = pva_add(open->saving, saving);
  else
    g_array_append_vals(sums->savings, &(Saving){remedy, saving}, 1);
}

void pva_remedy_sums_arrive(PvaRemedySums *sums, guint32 step, gint64 time) {
  g_array_append_vals(sums->arrivals, &(Arrival){step, time, {sums->first_open, sums->savings->len}}, 1);
  sums->first_open = sums->savings->len;
}

/* With PVA_NONE, by all remedies. */
static gint64 saved_by(const PvaRemedySums *sums, const Arrival *arrival, guint32 remedy) {
  gint64 saved = 0;
  for (guint i = arrival->savings.first; i < arrival->savings.end; i++) {
    const Saving *saving = &g_array_index(sums->savings, Saving, i);
    saved = remedy == PVA_NONE || saving->remedy == remedy ? pva_add(saved, saving->saving) : saved;
  }
  return saved;
}

/* `arrivals` are those at one step, the latest first. */
static gint64 gain_at(const PvaRemedySums *sums, const Arrival *arrivals, guint n, guint32 remedy) {
  gint64 latest = 0;
  for (guint i = 0; i < n && arrivals[i].time > latest; i++)
    latest = MAX(latest, pva_subtract(arrivals[i].time, saved_by(sums, &arrivals[i], remedy)));
  return arrivals[0].time - latest;
}

static int by_step_and_latest(gconstpointer first, gconstpointer second) {
  const Arrival *a = first;
  const Arrival *b = second;
  return a->step != b->step ? PVA_COMPARE(a->step, b->step) : PVA_COMPARE(b->time, a->time);
}

static int best_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaRemedy *)b)->saving, ((const PvaRemedy *)a)->saving);
}

gint64 pva_remedy_sums_finish(PvaRemedySums *sums, GArray *remedies) {
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* a remedy → its place + 1 */
  g_array_sort(sums->arrivals, by_step_and_latest);
  const Arrival *all = (const Arrival *)sums->arrivals->data;
  gint64 together = 0;
  for (guint first = 0, end = 0; first < sums->arrivals->len; first = end) {
    while (end < sums->arrivals->len && all[end].step == all[first].step)
      end++;
    together = pva_add(together, gain_at(sums, all + first, end - first, PVA_NONE));
    for (guint i = all[first].savings.first; i < all[first].savings.end; i++) {
      guint32 id = g_array_index(sums->savings, Saving, i).remedy;
      gint64 gain = gain_at(sums, all + first, end - first, id);
      if (gain > 0 && !g_hash_table_contains(positions, GUINT_TO_POINTER(id)))
        g_hash_table_insert(positions, GUINT_TO_POINTER(id),
                            GUINT_TO_POINTER(g_array_append_vals(remedies, &(PvaRemedy){id}, 1)->len));
      guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, GUINT_TO_POINTER(id)));
      if (position)
        g_array_index(remedies, PvaRemedy, position - 1).saving =
            pva_add(g_array_index(remedies, PvaRemedy, position - 1).saving, gain);
    }
  }
  g_array_sort(remedies, best_first);
  return together;
}
