#include "pva/base/align.h"

#include "pva/base/id-set.h"

#define MAX_EDITS 1024
#define MAX_ROUNDS 4

typedef struct {
  const guint64 *keys[2];
  guint32 *partners[2];
} Diff;

static void pair(Diff *diff, guint32 a, guint32 b) {
  diff->partners[0][a] = b;
  diff->partners[1][b] = a;
}

/* Myers' search. Row d of `reach` holds, for each diagonal k = x - y from -d to d in steps of two, the furthest x that
 * d edits get to. */
static gint64 *reach_at(GArray *reach, int d, int k) {
  return &g_array_index(reach, gint64, d * (d + 1) / 2 + (k + d) / 2);
}

static gboolean comes_from_above(GArray *reach, int d, int k) {
  return k == -d || (k != d && *reach_at(reach, d - 1, k - 1) < *reach_at(reach, d - 1, k + 1));
}

static gint64 start_of_run(GArray *reach, int d, int k) {
  if (d == 0)
    return 0;
  return comes_from_above(reach, d, k) ? *reach_at(reach, d - 1, k + 1) : *reach_at(reach, d - 1, k - 1) + 1;
}

static void pair_along_path(Diff *diff, PvaRange a, PvaRange b, GArray *reach, int d, int k) {
  for (; d >= 0; d--) {
    for (gint64 x = start_of_run(reach, d, k); x < *reach_at(reach, d, k); x++)
      pair(diff, a.first + x, b.first + x - k);
    if (d > 0)
      k += comes_from_above(reach, d, k) ? 1 : -1;
  }
}

static gboolean pair_exactly(Diff *diff, PvaRange a, PvaRange b) {
  gint64 n = a.end - a.first;
  gint64 m = b.end - b.first;
  g_autoptr(GArray) reach = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (int d = 0; d <= MAX_EDITS && ABS(n - m) <= MAX_EDITS; d++)
    for (int k = -d; k <= d; k += 2) {
      gint64 x = start_of_run(reach, d, k);
      while (x < n && x - k < m && diff->keys[0][a.first + x] == diff->keys[1][b.first + x - k])
        x++;
      g_array_append_val(reach, x);
      if (x >= n && x - k >= m) {
        pair_along_path(diff, a, b, reach, d, k);
        return TRUE;
      }
    }
  return FALSE;
}

typedef struct {
  guint64 key;
  guint32 counts[2];
  guint32 next_in_b; /* the first position in B that has no candidate yet */
} Tally;

static Tally *find_tally(Tally *tallies, gsize mask, guint64 key) {
  gsize slot = (key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) >> 24 & mask;
  while ((tallies[slot].counts[0] || tallies[slot].counts[1]) && tallies[slot].key != key)
    slot = (slot + 1) & mask;
  tallies[slot].key = key;
  return &tallies[slot];
}

/* The nth of a key in A with the nth in B: of the keys that both have equally often, or failing that of all. */
static GArray *list_candidates(const Diff *diff, PvaRange a, PvaRange b) {
  gsize mask = ((gsize)1 << g_bit_storage((gsize)(a.end - a.first) + (b.end - b.first))) * 2 - 1;
  g_autofree Tally *tallies = g_new0(Tally, mask + 1);
  g_autofree guint32 *next = g_new(guint32, b.end - b.first);
  for (guint32 i = b.end; i-- > b.first;) {
    Tally *tally = find_tally(tallies, mask, diff->keys[1][i]);
    next[i - b.first] = tally->counts[1]++ ? tally->next_in_b : PVA_NONE;
    tally->next_in_b = i;
  }
  for (guint32 i = a.first; i < a.end; i++)
    find_tally(tallies, mask, diff->keys[0][i])->counts[0]++;
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(PvaPair));
  for (int takes_all = 0; takes_all < 2 && candidates->len == 0; takes_all++)
    for (guint32 i = a.first; i < a.end; i++) {
      Tally *tally = find_tally(tallies, mask, diff->keys[0][i]);
      if (!tally->counts[1] || tally->next_in_b == PVA_NONE || (!takes_all && tally->counts[0] != tally->counts[1]))
        continue;
      g_array_append_vals(candidates, &(PvaPair){i, tally->next_in_b}, 1);
      tally->next_in_b = next[tally->next_in_b - b.first];
    }
  return candidates;
}

/* Pairs the longest chain of candidates that do not cross. */
static gboolean pair_anchors(Diff *diff, PvaRange a, PvaRange b) {
  g_autoptr(GArray) list = list_candidates(diff, a, b);
  const PvaPair *candidates = (const PvaPair *)list->data;
  g_autofree guint32 *tails = g_new0(guint32, list->len + 1);
  g_autofree guint32 *before = g_new0(guint32, list->len + 1);
  guint32 length = 0;
  for (guint32 i = 0; i < list->len; i++) {
    guint32 low = 0;
    for (guint32 high = length; low < high;) {
      guint32 middle = low + (high - low) / 2;
      if (candidates[tails[middle]].b < candidates[i].b)
        low = middle + 1;
      else
        high = middle;
    }
    before[i] = low ? tails[low - 1] : PVA_NONE;
    tails[low] = i;
    length = MAX(length, low + 1);
  }
  for (guint32 i = length ? tails[length - 1] : PVA_NONE; i != PVA_NONE; i = before[i])
    pair(diff, candidates[i].a, candidates[i].b);
  return length > 0;
}

static void pair_ranges(Diff *diff, PvaRange a, PvaRange b, guint round) {
  while (a.first < a.end && b.first < b.end && diff->keys[0][a.first] == diff->keys[1][b.first])
    pair(diff, a.first++, b.first++);
  while (a.first < a.end && b.first < b.end && diff->keys[0][a.end - 1] == diff->keys[1][b.end - 1])
    pair(diff, --a.end, --b.end);
  if (a.first == a.end || b.first == b.end || pair_exactly(diff, a, b) || round == MAX_ROUNDS ||
      !pair_anchors(diff, a, b))
    return;
  for (guint32 i = a.first; i <= a.end; i++) {
    guint32 partner = i < a.end ? diff->partners[0][i] : b.end;
    if (partner == PVA_NONE)
      continue;
    pair_ranges(diff, (PvaRange){a.first, i}, (PvaRange){b.first, partner}, round + 1);
    a.first = i + 1;
    b.first = partner + 1;
  }
}

/* Moves each run of unpaired keys towards the start (-1) or the end (1) for as long as that pairs an equal key, so
 * that the pieces of one insertion meet. */
static void slide_runs(Diff *diff, guint side, gint64 n, int direction) {
  guint32 *partners = diff->partners[side];
  gint64 start = direction > 0 ? 0 : n - 1;
  for (gint64 i = start, run = start; i >= 0 && i < n; i += direction) {
    if (partners[i] == PVA_NONE)
      continue;
    if (run != i && diff->keys[side][run] == diff->keys[side][i]) {
      partners[run] = partners[i];
      diff->partners[!side][partners[i]] = run;
      partners[i] = PVA_NONE;
      run += direction;
    } else {
      run = i + direction;
    }
  }
}

GArray *pva_align(const guint64 *a, guint32 n_a, const guint64 *b, guint32 n_b) {
  g_autofree guint32 *in_b = pva_nones_new(n_a);
  g_autofree guint32 *in_a = pva_nones_new(n_b);
  /* Ties break by which sequence is first, so that must not depend on the caller. */
  gboolean swaps = n_a != n_b ? n_a > n_b : n_a > 0 && memcmp(a, b, n_a * sizeof *a) > 0;
  Diff diff = swaps ? (Diff){{b, a}, {in_a, in_b}} : (Diff){{a, b}, {in_b, in_a}};
  guint32 lengths[2] = {swaps ? n_b : n_a, swaps ? n_a : n_b};
  pair_ranges(&diff, (PvaRange){0, lengths[0]}, (PvaRange){0, lengths[1]}, 0);
  for (guint side = 0; side < 2; side++) {
    slide_runs(&diff, side, lengths[side], -1);
    slide_runs(&diff, side, lengths[side], 1);
  }

  GArray *pairs = g_array_sized_new(FALSE, FALSE, sizeof(PvaPair), MAX(n_a, n_b));
  for (guint32 i = 0, j = 0; i < n_a || j < n_b;) {
    PvaPair next = {PVA_NONE, PVA_NONE};
    if (i < n_a && in_b[i] == PVA_NONE)
      next.a = i++;
    else if (in_a[j] == PVA_NONE)
      next.b = j++;
    else
      next = (PvaPair){i++, j++};
    g_array_append_val(pairs, next);
  }
  return pairs;
}

static int compare_keyed(gconstpointer a, gconstpointer b) {
  const PvaKeyed *x = a;
  const PvaKeyed *y = b;
  return x->key != y->key ? PVA_COMPARE(x->key, y->key) : PVA_COMPARE(x->index, y->index);
}

void pva_pair_equal_keys(GArray *a, GArray *b, guint32 *in_b, guint32 *in_a) {
  g_array_sort(a, compare_keyed);
  g_array_sort(b, compare_keyed);
  for (guint i = 0, j = 0; i < a->len && j < b->len;) {
    PvaKeyed x = g_array_index(a, PvaKeyed, i);
    PvaKeyed y = g_array_index(b, PvaKeyed, j);
    if (x.key == y.key) {
      in_b[x.index] = y.index;
      in_a[y.index] = x.index;
    }
    i += x.key <= y.key;
    j += y.key <= x.key;
  }
}
