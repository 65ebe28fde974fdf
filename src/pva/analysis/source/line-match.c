/* Pairs the lines of two reports. The source is often edited between them, and the earlier text is gone, so the shift
 * of each line is worked out from what the lines made. */
#include "pva/analysis/source/lines.h"

#define MAX_SHIFTS 32
#define MAX_VOTING_PAIRS 4000000
/* A line scores for landing on one of the same function, and again if that made the same things. A change of shift
 * costs more than either, so a line is moved only on evidence. */
#define SAME_FUNCTION_SCORE 2
#define SAME_SIGNATURE_SCORE 2
#define SHIFT_COST 3

typedef struct {
  const PvaLines *sides[2];
  const char *files[2];
  GArray *lines[2]; /* guint32: those of the file, by number */
} FilePair;

typedef struct {
  gint64 shift;
  guint votes;
} Shift;

static const PvaLine *nth_line(const FilePair *pair, guint side, guint n) {
  return pva_lines_nth(pair->sides[side], g_array_index(pair->lines[side], guint32, n));
}

static int by_number(gconstpointer a, gconstpointer b, gpointer lines) {
  return PVA_COMPARE(pva_lines_nth(lines, *(const guint32 *)a)->at.line,
                     pva_lines_nth(lines, *(const guint32 *)b)->at.line);
}

/* From a file to an array of its lines. */
static GHashTable *group_by_file(const PvaLines *lines) {
  GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  for (guint32 id = PVA_LINE_OF_REST + 1; id < lines->lines->len; id++) {
    const char *file = pva_lines_nth(lines, id)->at.file;
    if (!g_hash_table_contains(files, file))
      g_hash_table_insert(files, (gpointer)file, g_array_new(FALSE, FALSE, sizeof(guint32)));
    g_array_append_val(g_hash_table_lookup(files, file), id);
  }
  return files;
}

/* How many names at the end of two paths are the same. */
static guint count_shared_names(const char *a, const char *b) {
  guint n = 0;
  for (const char *x = a + strlen(a), *y = b + strlen(b);; x--, y--) {
    gboolean starts_x = x == a || x[-1] == '/';
    gboolean starts_y = y == b || y[-1] == '/';
    n += starts_x && starts_y;
    if (x == a || y == b || x[-1] != y[-1])
      return n;
  }
}

/* The file with the same path, or else the one whose path ends most alike, as in another checkout. NULL in a tie. */
static const char *find_counterpart(const char *file, GHashTable *files) {
  gpointer best = NULL;
  if (g_hash_table_lookup_extended(files, file, &best, NULL))
    return best;
  guint most = 0;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, files);
  for (gpointer other; g_hash_table_iter_next(&iterator, &other, NULL);) {
    guint n = count_shared_names(file, other);
    best = n > most ? other : n == most ? NULL : best;
    most = MAX(most, n);
  }
  return best;
}

/* A line can hold a lambda or a generator as well as the function around it, and goes by either. */
static gboolean share_function(const PvaLine *a, const PvaLine *b) {
  const char *x = a->at.function;
  const char *y = b->at.function;
  return !x || !y || g_str_equal(x, y) || g_str_has_suffix(x, ">") || g_str_has_suffix(y, ">");
}

static int most_votes_first(gconstpointer a, gconstpointer b) {
  const Shift *x = a;
  const Shift *y = b;
  return x->votes != y->votes ? PVA_COMPARE(y->votes, x->votes) : PVA_COMPARE(ABS(x->shift), ABS(y->shift));
}

/* The shifts that would put a line on one that made the same things. The first is 0. */
static GArray *list_shifts(const FilePair *pair) {
  GArray *shifts = g_array_new(FALSE, FALSE, sizeof(Shift));
  g_auto(PvaKeyMap) positions = {0};
  g_array_append_vals(shifts, &(Shift){0, G_MAXUINT}, 1);
  for (guint i = 0; i < MIN(pair->lines[0]->len, MAX_VOTING_PAIRS / pair->lines[1]->len); i++)
    for (guint j = 0; j < pair->lines[1]->len; j++) {
      const PvaLine *a = nth_line(pair, 0, i);
      const PvaLine *b = nth_line(pair, 1, j);
      gint64 shift = (gint64)b->at.line - a->at.line;
      if (shift == 0 || a->signature != b->signature || !share_function(a, b))
        continue;
      guint32 *position = pva_key_map_at(&positions, shift);
      if (*position == PVA_NONE)
        *position = g_array_append_vals(shifts, &(Shift){shift}, 1)->len - 1;
      g_array_index(shifts, Shift, *position).votes++;
    }
  g_array_sort(shifts, most_votes_first);
  return g_array_set_size(shifts, MIN(shifts->len, MAX_SHIFTS));
}

/* The line of B on which the nth of A lands, or PVA_NONE. */
static guint32 land(const FilePair *pair, guint n, gint64 shift, int *score) {
  const PvaLine *a = nth_line(pair, 0, n);
  gint64 number = a->at.line + shift;
  guint32 id = number >= 0 && number < PVA_NONE ? pva_lines_find(pair->sides[1], pair->files[1], number) : PVA_NONE;
  const PvaLine *b = id == PVA_NONE ? NULL : pva_lines_nth(pair->sides[1], id);
  gboolean is_same = b && b->signature == a->signature;
  /* A function that was only renamed keeps its lines. */
  *score = b && share_function(a, b) ? SAME_FUNCTION_SCORE + is_same * SAME_SIGNATURE_SCORE : 0;
  return *score || is_same ? id : PVA_NONE;
}

/* Chooses the shift of each line so that the total score is highest. */
static void match_file(const FilePair *pair, guint32 *partners, guint8 *is_taken) {
  g_autoptr(GArray) shifts = list_shifts(pair);
  guint n_lines = pair->lines[0]->len;
  g_autofree guint8 *earlier = g_new(guint8, (gsize)n_lines * MAX_SHIFTS);
  gint64 totals[MAX_SHIFTS];
  guint best = 0;
  int score;
  for (guint s = 0; s < MAX_SHIFTS; s++)
    totals[s] = s ? -SHIFT_COST : 0;
  for (guint n = 0; n < n_lines; n++) {
    gint64 changed = totals[best] - SHIFT_COST;
    for (guint s = 0; s < shifts->len; s++) {
      land(pair, n, g_array_index(shifts, Shift, s).shift, &score);
      earlier[(gsize)n * MAX_SHIFTS + s] = totals[s] > changed ? s : best;
      totals[s] = MAX(totals[s], changed) + score;
    }
    best = 0;
    for (guint s = 1; s < shifts->len; s++)
      best = totals[s] > totals[best] ? s : best;
  }
  for (guint n = n_lines; n-- > 0; best = earlier[(gsize)n * MAX_SHIFTS + best]) {
    guint32 partner = land(pair, n, g_array_index(shifts, Shift, best).shift, &score);
    if (partner != PVA_NONE && !is_taken[partner]) {
      partners[g_array_index(pair->lines[0], guint32, n)] = partner;
      is_taken[partner] = TRUE;
    }
  }
}

guint32 *pva_lines_match(const PvaLines *a, const PvaLines *b) {
  guint32 *partners = pva_nones_new(a->lines->len);
  g_autofree guint8 *is_taken = g_malloc0(b->lines->len);
  g_autoptr(GHashTable) files_a = group_by_file(a);
  g_autoptr(GHashTable) files_b = group_by_file(b);
  GHashTableIter iterator;
  partners[PVA_LINE_OF_REST] = PVA_LINE_OF_REST;
  g_hash_table_iter_init(&iterator, files_a);
  for (gpointer file, lines; g_hash_table_iter_next(&iterator, &file, &lines);) {
    const char *other = find_counterpart(file, files_b);
    if (!other || find_counterpart(other, files_a) != file)
      continue;
    FilePair pair = {{a, b}, {file, other}, {lines, g_hash_table_lookup(files_b, other)}};
    g_array_sort_with_data(lines, by_number, (gpointer)a);
    match_file(&pair, partners, is_taken);
  }
  return partners;
}
