#include "pva/analysis/trace/time-table.h"

#include "pva/analysis/trace/exclusive-time.h"
#include "pva/model/trace/measured.h"

#define MAX_PATH_PARTS 32

enum { NAME, TOTAL, SHARE, SELF, COUNT };

typedef struct {
  gint64 self;
  gint64 total;
  gint64 count;
  gint64 longest; /* the stretch that `link` leads to */
  PvaLink link;
  PvaInk ink;
} Spent;

typedef struct {
  PvaScope scope;
  Spent *by_name;
  gint64 *covered_to; /* by name, on this lane: a step within one of its own name adds nothing to the total */
  gint64 all;
} Spending;

typedef struct {
  const char *path;
  const Spent *spent;
} Entry;

static void add_self(gpointer data, const PvaEvent *event, gint64 time) {
  Spending *spending = data;
  if (pva_event_overflowed(spending->scope.trace, event))
    return;
  Spent *spent = &spending->by_name[pva_event_action(spending->scope.trace, event)->name];
  spent->self = pva_add(spent->self, time);
  spending->all = pva_add(spending->all, time);
}

static void add_lane(Spending *spending, const PvaLane *lane) {
  const PvaScope *scope = &spending->scope;
  pva_lane_divide_time(scope->trace, lane, scope->from, scope->to, add_self, spending);
  for (guint32 i = 0; (i = pva_lane_next_between(lane, i, scope->from, scope->to)) != PVA_NONE; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    const PvaAction *action = pva_event_action(scope->trace, event);
    Spent *spent = &spending->by_name[action->name];
    gint64 time = pva_overlap(event->from, event->to, scope->from, scope->to);
    if (spent->count++ == 0 || time > spent->longest) {
      spent->longest = time;
      spent->link = scope->query->flags & PVA_TRACE_OF_COMPILER ? PVA_NO_LINK
                                                                : pva_event_link(lane, event, scope->tiles_per_device);
      spent->ink = pva_action_ink(action);
    }
    gint64 *covered_to = &spending->covered_to[action->name];
    spent->total = pva_add(spent->total, pva_overlap(MAX(event->from, *covered_to), event->to, scope->from, scope->to));
    *covered_to = MAX(*covered_to, event->to);
  }
  for (guint32 i = 0; (i = pva_lane_next_between(lane, i, scope->from, scope->to)) != PVA_NONE; i++)
    spending->covered_to[pva_event_action(scope->trace, pva_lane_event(lane, i))->name] = 0;
}

/* As strcmp, but with `/` first, so that everything below a path follows it at once. */
static int by_path(gconstpointer first, gconstpointer second) {
  const guchar *a = (const guchar *)((const Entry *)first)->path;
  const guchar *b = (const guchar *)((const Entry *)second)->path;
  while (*a && *a == *b)
    a++, b++;
  return (*a == '/' ? 1 : *a * 2) - (*b == '/' ? 1 : *b * 2);
}

static gboolean is_below(const char *path, const char *parent, gsize length) {
  return strncmp(path, parent, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static void add_row(PvaTable *table, const char *name, guint depth, const Spent *spent, gint64 all) {
  PvaRow *row =
      PVA_TABLE_ADD(table, spent->link, depth, PVA_TEXT(name), PVA_NUMBER(spent->total),
                    PVA_NUMBER(pva_ratio(spent->total, all)), PVA_NUMBER(spent->self), PVA_NUMBER(spent->count));
  row->ink = spent->ink;
  row->folded = TRUE;
}

/* The entries share their first `offset` bytes. A part with only one thing below it is joined to that. */
static void add_tree(PvaTable *table, const Entry *entries, guint n_entries, gsize offset, guint depth, gint64 all) {
  for (guint first = 0, end = 0; first < n_entries; first = end) {
    const char *path = entries[first].path;
    gsize length = depth < MAX_PATH_PARTS ? offset + strcspn(path + offset, "/") : strlen(path);
    Spent sum = {.ink = PVA_INK_GROUP, .longest = -1};
    for (; end < n_entries && is_below(entries[end].path, path, length); end++) {
      const Spent *spent = entries[end].spent;
      sum.total = pva_add(sum.total, spent->self);
      sum.count += spent->count;
      sum.link = spent->longest > sum.longest ? spent->link : sum.link;
      sum.longest = MAX(sum.longest, spent->longest);
    }
    while (path[length]) {
      gsize longer = length + 1 + strcspn(path + length + 1, "/");
      if (!is_below(entries[end - 1].path, path, longer))
        break;
      length = longer;
    }
    gboolean is_step = path[length] == '\0';
    sum.self = is_step ? entries[first].spent->self : 0;
    sum.ink = is_step ? entries[first].spent->ink : sum.ink;
    g_autofree char *name = g_strndup(path + offset, length - offset);
    add_row(table, name, depth, &sum, all);
    add_tree(table, entries + first + is_step, end - first - is_step, length + 1, depth + 1, all);
  }
}

PvaTable *pva_trace_time_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Spending spending = {0};
  if (!pva_scope_init(&spending.scope, report, query, error))
    return NULL;
  const PvaTrace *trace = spending.scope.trace;
  guint32 n_names = pva_strings_count(trace->strings);
  g_autofree Spent *by_name = spending.by_name = g_new0(Spent, n_names);
  g_autofree gint64 *covered_to = spending.covered_to = g_new0(gint64, n_names);
  guint n_lanes = 0;
  gboolean is_list = FALSE; /* the totals of nested steps overlap, so they cannot be summed into a tree */
  for (guint i = 0; i < trace->lanes->len; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (pva_scope_count_tiles(&spending.scope, pva_trace_lane(trace, i)) == 0)
      continue;
    add_lane(&spending, pva_trace_lane(trace, i));
    is_list |= pva_trace_lane(trace, i)->is_nested;
    n_lanes++;
  }

  const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"total", N_("Total"), trace->unit, is_list ? 0 : PVA_COLUMN_SUM},
      {"share", N_("Share"), PVA_UNIT_RATIO, PVA_COLUMN_BAR | PVA_COLUMN_SINGLE},
      {"self", N_("Self"), trace->unit, is_list ? PVA_COLUMN_SUM : 0},
      {"steps", N_("Steps"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint32 name = 0; name < n_names; name++) {
    Entry entry = {pva_strings_get(trace->strings, name), &by_name[name]};
    if (entry.spent->count && is_list)
      add_row(table, entry.path, 0, entry.spent, spending.all);
    else if (entry.spent->count)
      g_array_append_val(entries, entry);
  }
  g_array_sort(entries, by_path);
  add_tree(table, (const Entry *)entries->data, entries->len, 0, 0, spending.all);
  pva_table_sort(table, TOTAL, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("No step runs in this range."));
  else if (n_lanes > 1)
    pva_table_set_note(table, _("Summed over %s lanes."), pva_exact(PVA_UNIT_COUNT, n_lanes).text);
  return table;
}
