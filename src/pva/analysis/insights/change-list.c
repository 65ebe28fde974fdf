#include "pva/analysis/insights/change-list.h"

#include "pva/base/names.h"
#include "pva/model/debug/describe.h"

#define N_SHARES 7
#define N_SCOPES_NAMED 2

typedef struct {
  PvaEntryKind kind;
  gboolean is_in[2];
  gint64 values[2];
  gint64 held[2];
  gint64 sizes[2];      /* of its largest variable */
  gboolean is_gathered; /* from several things of one report */
  /* Of its largest part, in either report: */
  gint64 largest;
  PvaLink link;
  guint32 context;
  const char *name;
} Entry;

void pva_change_list_init(PvaChangeList *list, PvaReport *const *reports, const PvaRunSpan *const *runs) {
  *list = (PvaChangeList){{reports[0], reports[1]},
                          {runs[0], runs[1]},
                          {pva_report_debug(reports[0], NULL), pva_report_debug(reports[1], NULL)}};
  list->has_scopes = list->debug[0] && list->debug[1] && !list->debug[0]->is_cut_off && !list->debug[1]->is_cut_off;
  list->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  list->key = g_string_new(NULL);
}

void pva_change_list_clear(PvaChangeList *list) {
  g_hash_table_unref(list->entries);
  g_string_free(list->key, TRUE);
}

void pva_change_list_add(PvaChangeList *list, guint side, PvaEntryKind kind, const char *name, gint64 value,
                         PvaLink link, guint32 context) {
  pva_name_append_stem(g_string_truncate(list->key, 0), name);
  Entry *entry = g_hash_table_lookup(list->entries, list->key->str);
  if (!entry) {
    entry = g_new(Entry, 1);
    *entry = (Entry){kind, .largest = -1, .name = g_strdup(list->key->str)};
    g_hash_table_insert(list->entries, (gpointer)entry->name, entry);
  }
  entry->kind = MIN(entry->kind, kind);
  entry->is_gathered |= entry->is_in[side];
  entry->is_in[side] = TRUE;
  entry->values[side] = pva_add(entry->values[side], value);
  if (value > entry->largest) {
    entry->largest = value;
    entry->link = link;
    entry->link.side = side;
    entry->context = context;
  }
}

void pva_change_list_add_variable(PvaChangeList *list, guint side, PvaEntryKind kind, const char *name, gint64 at_peak,
                                  gint64 held, gint64 size, PvaLink link, guint32 context) {
  pva_change_list_add(list, side, kind, name, at_peak, link, context);
  Entry *entry = g_hash_table_lookup(list->entries, list->key->str);
  entry->held[side] = pva_add(entry->held[side], held);
  entry->sizes[side] = MAX(entry->sizes[side], size);
}

static gint64 change_of(const Entry *entry) {
  return pva_subtract(entry->values[1], entry->values[0]);
}

static gboolean goes_against_size(const Entry *entry) {
  return PVA_COMPARE(change_of(entry), 0) * PVA_COMPARE(entry->sizes[1], entry->sizes[0]) < 0;
}

/* A peak can move away from a variable that grew. It then counts with all its bytes, or is left to the remainder. */
static void follow_sizes(PvaChangeList *list) {
  GHashTableIter iter;
  Entry *entry;
  for (g_hash_table_iter_init(&iter, list->entries); g_hash_table_iter_next(&iter, NULL, (gpointer *)&entry);) {
    if (goes_against_size(entry) && !entry->is_gathered)
      memcpy(entry->values, entry->held, sizeof entry->values);
    if (goes_against_size(entry))
      memset(entry->values, 0, sizeof entry->values);
  }
}

/* The order does not depend on which report is A. */
static int largest_first(gconstpointer first, gconstpointer second) {
  const Entry *a = *(const Entry *const *)first;
  const Entry *b = *(const Entry *const *)second;
  int order = PVA_COMPARE(ABS(change_of(b)), ABS(change_of(a)));
  return order ? order : strcmp(a->name, b->name);
}

static GPtrArray *rank(GHashTable *entries) {
  GPtrArray *ranked = g_ptr_array_new();
  GHashTableIter iter;
  gpointer entry;
  for (g_hash_table_iter_init(&iter, entries); g_hash_table_iter_next(&iter, NULL, &entry);)
    if (change_of(entry) != 0)
      g_ptr_array_add(ranked, entry);
  g_ptr_array_sort(ranked, largest_first);
  return ranked;
}

/* Every path that leads to an entry, as an entry of its own that sums what is at or below it. */
static GHashTable *sum_scopes(const PvaChangeList *list) {
  GHashTable *scopes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  Entry *entry;
  for (g_hash_table_iter_init(&iter, list->entries); g_hash_table_iter_next(&iter, NULL, (gpointer *)&entry);) {
    g_autofree char *path = g_strdup(entry->name);
    for (char *end = path + strlen(path); entry->kind < PVA_ENTRY_OVERHEAD && end; end = strrchr(path, '/')) {
      *end = 0;
      Entry *scope = g_hash_table_lookup(scopes, path);
      if (!scope) {
        scope = g_new(Entry, 1);
        *scope = (Entry){.largest = -1, .name = g_strdup(path)};
        g_hash_table_insert(scopes, (gpointer)scope->name, scope);
      }
      for (guint side = 0; side < 2; side++) {
        scope->is_in[side] |= entry->is_in[side];
        scope->values[side] = pva_add(scope->values[side], entry->values[side]);
      }
      scope->link = entry->largest > scope->largest ? entry->link : scope->link;
      scope->largest = MAX(scope->largest, entry->largest);
    }
  }
  return scopes;
}

static gboolean is_in_one_only(const Entry *entry) {
  return entry && entry->is_in[0] != entry->is_in[1];
}

/* Names the outermost scopes that one report lacks, such as an inserted layer, unless they change less than `least`.
 * Returns how many it named. */
static guint say_scopes(const PvaChangeList *list, PvaStory *story, gint64 least) {
  g_autoptr(GHashTable) scopes = sum_scopes(list);
  g_autoptr(GPtrArray) ranked = rank(scopes);
  guint n_named = 0;
  for (guint i = 0; i < ranked->len && n_named < N_SCOPES_NAMED; i++) {
    const Entry *scope = ranked->pdata[i];
    const char *slash = strrchr(scope->name, '/');
    g_autofree char *parent = slash ? g_strndup(scope->name, slash - scope->name) : NULL;
    if (!is_in_one_only(scope) || ABS(change_of(scope)) < least ||
        (parent && is_in_one_only(g_hash_table_lookup(scopes, parent))))
      continue;
    pva_story_say(story, scope->link,
                  scope->is_in[1] ? _("%s is only in B, and adds %s.") : _("%s is only in A; without it B saves %s."),
                  scope->name, pva_amount(story->unit, ABS(change_of(scope))).text);
    n_named++;
  }
  return n_named;
}

static void add_row(const PvaChangeList *list, PvaTable *table, const Entry *entry) {
  static const char *const kinds[] = {"variable", "operation", "overhead", "runs", "remainder"};
  const char *status = !entry->is_in[0] ? "added" : !entry->is_in[1] ? "removed" : "changed";
  PvaText buffer;
  PvaRow *row =
      PVA_TABLE_ADD(table, entry->link, 0, PVA_TEXT(entry->name), PVA_TEXT(kinds[entry->kind]), PVA_TEXT(status),
                    PVA_NUMBER(entry->values[0]), PVA_NUMBER(entry->values[1]), PVA_NUMBER(change_of(entry)),
                    PVA_TEXT(pva_debug_source(list->debug[entry->link.side], entry->context, &buffer)));
  row->marked = entry->kind < PVA_ENTRY_OVERHEAD;
}

static void add_share(PvaStory *story, const char *name, gint64 change, PvaLink link, PvaOrigin origin) {
  pva_story_add_share(story, (PvaShare){name, change, change > 0 ? PVA_INK_WORSE : PVA_INK_BETTER, link, origin});
}

static void add_shares(const PvaChangeList *list, PvaStory *story, const GPtrArray *ranked) {
  guint n_named = ranked->len > N_SHARES + 1 ? N_SHARES : ranked->len;
  gint64 rest = 0;
  for (guint i = 0; i < ranked->len; i++) {
    const Entry *entry = ranked->pdata[i];
    if (i >= n_named) {
      rest = pva_add(rest, change_of(entry));
      continue;
    }
    PvaOrigin origin = pva_origin_of(list->debug[entry->link.side], entry->context, story->strings);
    if (entry->is_gathered || entry->kind != PVA_ENTRY_VARIABLE)
      origin.form = NULL;
    add_share(story, entry->name, change_of(entry), entry->link, origin);
  }
  guint n_others = ranked->len - n_named;
  add_share(story,
            pva_story_text(story, ngettext("%s smaller change", "%s smaller changes", n_others),
                           pva_exact(PVA_UNIT_COUNT, n_others).text),
            rest, PVA_NO_LINK, (PvaOrigin){0});
}

PvaTable *pva_change_list_new_table(PvaUnit unit) {
  const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
      {"status", N_("Status"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
      {"a", N_("A"), unit},
      {"b", N_("B"), unit},
      {"delta", N_("Change"), unit, PVA_COLUMN_SUM | PVA_COLUMN_DELTA},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
  };
  return pva_table_new(columns, G_N_ELEMENTS(columns));
}

void pva_change_list_settle(PvaChangeList *list, PvaAccount *account, const char *remainder_name) {
  follow_sizes(list);
  PvaStory *story = &account->story;
  account->table = pva_change_list_new_table(story->unit);
  gboolean is_broken_down = g_hash_table_size(list->entries) > 0;
  Entry remainder = {PVA_ENTRY_REMAINDER,
                     {TRUE, TRUE},
                     {account->a, account->b},
                     .link = PVA_NO_LINK,
                     .name = is_broken_down ? remainder_name : _("Not broken down")};
  GHashTableIter iter;
  const Entry *entry;
  for (g_hash_table_iter_init(&iter, list->entries); g_hash_table_iter_next(&iter, NULL, (gpointer *)&entry);)
    for (guint side = 0; side < 2; side++)
      remainder.values[side] = pva_subtract(remainder.values[side], entry->values[side]);

  g_autoptr(GPtrArray) ranked = rank(list->entries);
  for (guint i = 0; i < ranked->len; i++)
    add_row(list, account->table, ranked->pdata[i]);
  if (change_of(&remainder) != 0)
    add_row(list, account->table, &remainder);
  if (account->table->n_rows == 0)
    pva_table_set_note(account->table, _("Nothing differs."));

  add_shares(list, story, ranked);
  add_share(story, remainder.name, change_of(&remainder), PVA_NO_LINK, (PvaOrigin){0});
  entry = ranked->len ? ranked->pdata[0] : NULL;
  if (entry && (say_scopes(list, story, ABS(change_of(entry)) / 5) == 0 || !is_in_one_only(entry)))
    pva_story_say(story, entry->link, _("The largest single change is in “%s”, from %s to %s."), entry->name,
                  pva_short(story->unit, entry->values[0]).text, pva_amount(story->unit, entry->values[1]).text);
  if (!is_broken_down && account->delta != 0)
    pva_story_say(story, PVA_NO_LINK, _("The change cannot be broken down, since a report lacks the details."));
}
