#include "pva/base/id-set.h"

static int compare_ranges(const void *a, const void *b) {
  return PVA_COMPARE(((const PvaRange *)a)->first, ((const PvaRange *)b)->first);
}

PvaIdSet *pva_id_set_new(const PvaRange *ranges, guint n_ranges) {
  PvaIdSet *set = g_atomic_rc_box_new0(PvaIdSet);
  if (n_ranges == 0)
    return set;
  set->ranges = g_memdup2(ranges, n_ranges * sizeof *ranges);
  qsort(set->ranges, n_ranges, sizeof *ranges, compare_ranges);
  for (guint i = 0; i < n_ranges; i++) {
    PvaRange range = set->ranges[i];
    PvaRange *last = set->n_ranges ? &set->ranges[set->n_ranges - 1] : NULL;
    if (last && range.first <= last->end)
      last->end = MAX(last->end, range.end);
    else if (range.first < range.end)
      set->ranges[set->n_ranges++] = range;
  }
  for (guint i = 0; i < set->n_ranges; i++)
    set->n_ids += set->ranges[i].end - set->ranges[i].first;
  return set;
}

PvaIdSet *pva_id_set_new_one(guint32 id) {
  return pva_id_set_new(&(PvaRange){id, id + 1}, 1);
}

static gboolean parse_id(const char **cursor, guint64 *id) {
  *cursor += strspn(*cursor, " \t");
  if (!g_ascii_isdigit(**cursor))
    return FALSE;
  char *end;
  *id = g_ascii_strtoull(*cursor, &end, 10);
  *cursor = end + strspn(end, " \t");
  return TRUE;
}

static gboolean skip_dash(const char **cursor) {
  gsize length = **cursor == '-' ? 1 : g_str_has_prefix(*cursor, "–") ? strlen("–") : 0;
  *cursor += length;
  return length > 0;
}

PvaIdSet *pva_id_set_parse(const char *text, guint32 count, const char *noun, GError **error) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  const char *cursor = text;
  while (*(cursor += strspn(cursor, " \t,;"))) {
    guint64 first = 0;
    gboolean valid = parse_id(&cursor, &first);
    guint64 last = first;
    if (!valid || (skip_dash(&cursor) && !parse_id(&cursor, &last))) {
      g_autofree char *shown = g_utf8_make_valid(text, -1);
      pva_fail(error, PVA_ERROR_USAGE, _("“%s” is not a list of numbers. Write it like 0-3,17."), shown);
      return NULL;
    }
    if (MAX(first, last) >= count) {
      g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, MAX(first, last));
      pva_fail(error, PVA_ERROR_USAGE, _("There is no %s %s: they run from 0 to %u."), noun, number, MAX(count, 1) - 1);
      return NULL;
    }
    g_array_append_vals(ranges, &(PvaRange){MIN(first, last), MAX(first, last) + 1}, 1);
  }
  return pva_id_set_new((PvaRange *)ranges->data, ranges->len);
}

PvaIdSet *pva_id_set_toggle(const PvaIdSet *set, guint32 id) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint i = 0; set && i < set->n_ranges; i++) {
    PvaRange range = set->ranges[i];
    PvaRange around[] = {{range.first, MIN(range.end, id)}, {MAX(range.first, id + 1), range.end}};
    g_array_append_vals(ranges, around, 2);
  }
  if (!pva_id_set_contains(set, id))
    g_array_append_vals(ranges, &(PvaRange){id, id + 1}, 1);
  return pva_id_set_new((PvaRange *)ranges->data, ranges->len);
}

PvaIdSet *pva_id_set_ref(const PvaIdSet *set) {
  return set ? g_atomic_rc_box_acquire((PvaIdSet *)set) : NULL;
}

static void clear(gpointer set) {
  g_free(((PvaIdSet *)set)->ranges);
}

void pva_id_set_unref(PvaIdSet *set) {
  if (set)
    g_atomic_rc_box_release_full(set, clear);
}

static int locate(const void *key, const void *element) {
  guint32 id = *(const guint32 *)key;
  const PvaRange *range = element;
  return id < range->first ? -1 : id >= range->end;
}

gboolean pva_id_set_contains(const PvaIdSet *set, guint32 id) {
  return set && set->n_ranges && bsearch(&id, set->ranges, set->n_ranges, sizeof(PvaRange), locate);
}

gboolean pva_id_set_overlaps(const PvaIdSet *set, PvaRange range) {
  for (guint r = 0; set && r < set->n_ranges; r++)
    if (set->ranges[r].first < range.end && set->ranges[r].end > range.first)
      return TRUE;
  return FALSE;
}

guint32 pva_id_set_nth(const PvaIdSet *set, guint32 n) {
  for (guint i = 0; set && i < set->n_ranges; i++) {
    guint32 length = set->ranges[i].end - set->ranges[i].first;
    if (n < length)
      return set->ranges[i].first + n;
    n -= length;
  }
  return PVA_NONE;
}

char *pva_id_set_to_string(const PvaIdSet *set) {
  GString *text = g_string_new("");
  for (guint i = 0; set && i < set->n_ranges; i++) {
    g_string_append_printf(text, i ? ",%u" : "%u", set->ranges[i].first);
    if (set->ranges[i].end - set->ranges[i].first > 1)
      g_string_append_printf(text, "-%u", set->ranges[i].end - 1);
  }
  return g_string_free(text, FALSE);
}

gint64 pva_id_set_sum(const PvaIdSet *set, const gint64 *values, guint32 n_values) {
  PvaRange all = {0, n_values};
  const PvaRange *ranges = set ? set->ranges : &all;
  gint64 sum = PVA_MISSING;
  for (guint i = 0; i < (set ? set->n_ranges : 1); i++)
    for (guint32 id = ranges[i].first; id < MIN(ranges[i].end, n_values); id++)
      sum = pva_add(sum, values[id]);
  return sum;
}
