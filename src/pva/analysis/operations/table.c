#include "pva/analysis/operations/table.h"

#include "pva/analysis/operations/rates.h"
#include "pva/base/names.h"
#include "pva/model/debug/describe.h"

#define MAX_SCOPE_DEPTH 64

enum { CODE, ESTIMATED, TIME, FLOPS, ACCESSED, MEMORY, STEPS, N_FIGURES };

static gint64 figure_of(const PvaOperationCost *cost, guint figure) {
  return (gint64[]){cost->code_bytes,     cost->estimated,    cost->time,   cost->flops,
                    cost->bytes_accessed, cost->memory_bytes, cost->n_steps}[figure];
}

/* An operation or a group of them. */
typedef struct {
  const char *name;
  guint32 ids[2];
  gboolean is_in[2];
  PvaOperationCost costs[2];
  PvaRate rates[2];
  gint64 totals[2];    /* see PvaEventSums */
  GPtrArray *children; /* NULL for an operation */
  GHashTable *groups;  /* those among the children, by name */
} Item;

typedef struct {
  PvaOperations *sides[2]; /* NULL for a report that cannot answer */
  PvaRate *rates[2];
  PvaShow show;
  PvaUnit time_unit;
  guint primary;
  guint figures[N_FIGURES]; /* each a column or PVA_NONE, as are these: */
  guint change, share, scope, source, layer, launch, total, executions, mean, bound, rate_figures[PVA_N_RATE_FIGURES];
  PvaMatchedTable *matched;
} Builder;

static void item_free(gpointer data) {
  Item *item = data;
  g_clear_pointer(&item->children, g_ptr_array_unref);
  g_clear_pointer(&item->groups, g_hash_table_unref);
  g_free(item);
}

static Item *item_new(const char *name, gboolean is_group) {
  static const PvaOperationCost none = PVA_UNKNOWN_COST;
  Item *item = g_new(Item, 1);
  *item = (Item){name, {PVA_NONE, PVA_NONE}, {FALSE, FALSE}, {none, none}};
  if (is_group) {
    item->children = g_ptr_array_new_with_free_func(item_free);
    item->groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  }
  return item;
}

static void absorb(Item *group, const Item *item) {
  for (guint side = 0; side < 2; side++) {
    group->is_in[side] |= item->is_in[side];
    pva_operation_cost_add(&group->costs[side], &item->costs[side]);
    pva_rate_add(&group->rates[side], &item->rates[side]);
    group->totals[side] += item->totals[side];
  }
}

/* Takes `name`. */
static Item *enter_group(Item *parent, char *name, const Item *member) {
  Item *group = g_hash_table_lookup(parent->groups, name);
  if (group) {
    g_free(name);
  } else {
    g_hash_table_insert(parent->groups, name, group = item_new(name, TRUE));
    g_ptr_array_add(parent->children, group);
  }
  absorb(group, member);
  return group;
}

static void add_to_group(const Builder *builder, Item *root, PvaPair pair, PvaGrouping grouping) {
  Item *item = item_new(NULL, FALSE);
  const PvaOperation *operation = NULL;
  for (int side = 1; side >= 0; side--) {
    guint32 id = item->ids[side] = side ? pair.b : pair.a;
    if (id == PVA_NONE)
      continue;
    operation = &builder->sides[side]->operations[id];
    item->name = id == builder->sides[side]->n_operations ? _("(no operation)") : operation->name;
    item->is_in[side] = TRUE;
    item->costs[side] = operation->cost;
    item->rates[side] = builder->rates[side][id];
    item->totals[side] = operation->events.total;
  }
  g_assert(operation);
  Item *parent = root;
  if (grouping == PVA_GROUP_BY_TYPE)
    parent = enter_group(root, g_strdup(operation->type ? operation->type : _("(no type)")), item);
  if (grouping == PVA_GROUP_BY_SCOPE) {
    g_auto(GStrv) parts = g_strsplit(*operation->scope ? operation->scope : _("(no scope)"), "/", MAX_SCOPE_DEPTH);
    for (char **part = parts; *part; part++)
      parent = **part ? enter_group(parent, pva_name_stem(*part), item) : parent;
  }
  g_ptr_array_add(parent->children, item);
}

static gboolean has_cost(const PvaOperations *operations) {
  for (guint figure = 0; operations && figure < STEPS; figure++)
    if (figure_of(&operations->operations[operations->n_operations].cost, figure) > 0)
      return TRUE;
  return FALSE;
}

static Item *gather(const Builder *builder, PvaGrouping grouping) {
  const PvaOperations *a = builder->sides[0];
  const PvaOperations *b = builder->sides[1];
  Item *root = item_new("", TRUE);
  g_autoptr(GArray) pairs = a && b ? pva_operations_match(a, b) : NULL;
  guint n_items = pairs ? pairs->len : a ? a->n_operations : b ? b->n_operations : 0;
  for (guint i = 0; i < n_items; i++)
    add_to_group(builder, root,
                 pairs ? g_array_index(pairs, PvaPair, i)
                 : a   ? (PvaPair){i, PVA_NONE}
                       : (PvaPair){PVA_NONE, i},
                 grouping);
  if (has_cost(a) || has_cost(b))
    add_to_group(builder, root, (PvaPair){a ? a->n_operations : PVA_NONE, b ? b->n_operations : PVA_NONE},
                 PVA_GROUP_FLAT);
  return root;
}

static gint64 total_of(const Builder *builder, guint side, guint figure) {
  return builder->sides[side] ? figure_of(&builder->sides[side]->total, figure) : PVA_MISSING;
}

static gboolean is_comparable(const Builder *builder, guint figure) {
  return total_of(builder, 0, figure) != PVA_MISSING && total_of(builder, 1, figure) != PVA_MISSING;
}

static gint64 amount(const Item *item, guint side, guint figure) {
  return MAX(figure_of(&item->costs[side], figure), 0);
}

static gint64 change_in(const Builder *builder, const Item *item, guint figure) {
  return is_comparable(builder, figure) ? ABS(amount(item, 1, figure) - amount(item, 0, figure)) : 0;
}

static int compare_items(gconstpointer item_a, gconstpointer item_b, gpointer data) {
  const Builder *builder = data;
  const Item *x = *(Item *const *)item_a;
  const Item *y = *(Item *const *)item_b;
  guint figure = builder->primary;
  int order = PVA_COMPARE(change_in(builder, y, figure), change_in(builder, x, figure));
  return order ? order
               : PVA_COMPARE(MAX(amount(y, 0, figure), amount(y, 1, figure)),
                             MAX(amount(x, 0, figure), amount(x, 1, figure)));
}

/* Wall-clock time differs from run to run, so it does not mark an operation as changed. */
static PvaChange change_of(const Builder *builder, const Item *item) {
  if (builder->show != PVA_SHOW_BOTH)
    return PVA_UNCHANGED;
  if (item->is_in[0] != item->is_in[1])
    return item->is_in[0] ? PVA_REMOVED : PVA_ADDED;
  for (guint figure = 0; figure < N_FIGURES; figure++)
    if (change_in(builder, item, figure) && (figure != TIME || pva_unit_is_repeatable(builder->time_unit)))
      return PVA_CHANGED;
  return PVA_UNCHANGED;
}

static void set_figures(const Builder *builder, const Item *item, PvaChange change) {
  PvaTable *table = builder->matched->tables[0];
  for (guint figure = 0; figure < N_FIGURES; figure++) {
    const gint64 values[2] = {figure_of(&item->costs[0], figure), figure_of(&item->costs[1], figure)};
    if (builder->figures[figure] != PVA_NONE)
      pva_matched_table_set_figure(table, builder->show, builder->figures[figure], values,
                                   is_comparable(builder, figure) ? change : PVA_UNCHANGED);
  }
  guint side = !item->is_in[0];
  if (builder->share != PVA_NONE)
    table->cells[builder->share][table->n_rows - 1] =
        pva_ratio(figure_of(&item->costs[side], builder->primary), total_of(builder, side, builder->primary));
}

static void set_pair(const Builder *builder, guint column, gint64 a, gint64 b) {
  if (column != PVA_NONE)
    pva_matched_table_set_figure(builder->matched->tables[0], builder->show, column, (gint64[]){a, b}, PVA_UNCHANGED);
}

static gint64 executions_of(const Item *item, guint side) {
  return item->costs[side].time == PVA_MISSING ? PVA_MISSING : item->rates[side].executions;
}

static gint64 mean_of(const Item *item, guint side) {
  return executions_of(item, side) > 0 ? item->costs[side].time / executions_of(item, side) : PVA_MISSING;
}

static void set_rates(const Builder *builder, const Item *item) {
  PvaTable *table = builder->matched->tables[0];
  set_pair(builder, builder->executions, executions_of(item, 0), executions_of(item, 1));
  set_pair(builder, builder->total, item->is_in[0] ? item->totals[0] : PVA_MISSING,
           item->is_in[1] ? item->totals[1] : PVA_MISSING);
  set_pair(builder, builder->mean, mean_of(item, 0), mean_of(item, 1));
  for (guint figure = 0; figure < PVA_N_RATE_FIGURES; figure++)
    set_pair(builder, builder->rate_figures[figure], pva_rate_figure(&item->rates[0], figure),
             pva_rate_figure(&item->rates[1], figure));
  if (builder->bound != PVA_NONE)
    pva_table_set(table, table->n_rows - 1, builder->bound, PVA_TEXT(pva_rate_bound(&item->rates[!item->is_in[0]])));
}

static void add_rows(Builder *builder, Item *group, guint depth) {
  PvaMatchedTable *matched = builder->matched;
  PvaTable *table = matched->tables[0];
  g_ptr_array_sort_with_data(group->children, compare_items, builder);
  for (guint i = 0; i < group->children->len; i++) {
    Item *item = group->children->pdata[i];
    guint side = !item->is_in[0];
    const PvaOperation *operation = item->children ? NULL : &builder->sides[side]->operations[item->ids[side]];
    PvaChange change = change_of(builder, item);
    PvaRow *row = PVA_TABLE_ADD(table, operation ? pva_operation_link(operation) : PVA_NO_LINK, depth,
                                PVA_TEXT(item->name), PVA_TEXT(operation ? operation->type : NULL));
    row->link.side = side;
    row->change = change;
    row->marked = change != PVA_UNCHANGED;
    row->folded = group->groups && g_hash_table_size(group->groups) > 1;
    guint index = table->n_rows - 1;
    gboolean is_rest = item->ids[side] == builder->sides[side]->n_operations;
    pva_table_set(table, index, builder->scope, PVA_TEXT(operation ? operation->scope : NULL));
    PvaText buffer;
    if (operation)
      pva_table_set(table, index, builder->source,
                    PVA_TEXT(operation->source
                                 ? operation->source
                                 : pva_debug_source(builder->sides[side]->debug, operation->context, &buffer)));
    if (operation && builder->launch != PVA_NONE)
      pva_table_set(table, index, builder->launch, PVA_TEXT(operation->launch));
    pva_table_set(table, index, builder->layer, PVA_TEXT(is_rest ? NULL : builder->sides[side]->layer));
    if (builder->change != PVA_NONE)
      pva_table_set(table, index, builder->change, PVA_TEXT(pva_change_title(change)));
    set_figures(builder, item, change);
    set_rates(builder, item);
    for (guint s = 0; s < 2; s++)
      if (matched->ids[s])
        g_array_append_val(matched->ids[s], item->ids[s]);
    if (matched->first_row == PVA_NONE && !is_rest)
      matched->first_row = index;
    if (item->children)
      add_rows(builder, item, depth + 1);
    else
      matched->n_changes[change]++;
  }
}

/* Whether some name leaves out its scope, so that the scope is worth a column. */
static gboolean names_lack_scopes(const PvaOperations *operations) {
  for (guint32 i = 0; i < operations->n_operations; i++)
    if (*operations->operations[i].scope && !strchr(operations->operations[i].name, '/'))
      return TRUE;
  return FALSE;
}

/* Calls that go by their function's name alone are told apart by their source lines. */
static gboolean names_are_types(const PvaOperations *operations) {
  guint32 n = 0;
  for (guint32 i = 0; i < operations->n_operations; i++)
    n += operations->operations[i].context &&
         g_strcmp0(operations->operations[i].name, operations->operations[i].type) == 0;
  return n > operations->n_operations / 2;
}

static gboolean has_types(const PvaOperations *operations) {
  for (guint32 i = 0; i < operations->n_operations; i++)
    if (operations->operations[i].type)
      return TRUE;
  return FALSE;
}

/* They start hidden, but for a single report's achieved rate, and for the counts and means of a profile's events. */
static guint add_rate_column(const Builder *builder, PvaTable *table, PvaColumn column, gboolean is_recorded) {
  guint first = is_recorded ? pva_matched_table_add_figure(table, builder->show, column, FALSE) : PVA_NONE;
  gboolean is_shown = column.unit == PVA_UNIT_FLOP_RATE ||
                      (builder->sides[!builder->sides[0]]->of_action && !pva_unit_is_quotient(column.unit));
  for (guint i = first; i < table->n_columns; i++)
    table->columns[i].flags |= table->is_comparison || !is_shown ? PVA_COLUMN_OPTIONAL : 0;
  return first;
}

static void add_rate_columns(Builder *builder, PvaTable *table) {
  PvaRate all = {0};
  for (guint side = 0; side < 2; side++)
    if (builder->sides[side])
      pva_rate_add(&all, &builder->rates[side][builder->sides[side]->n_operations + 1]);
  const PvaOperations *first = builder->sides[!builder->sides[0]];
  g_assert(first);
  builder->launch =
      g_str_equal(first->layer, "kernel")
          ? pva_table_add_column(table, (PvaColumn){"launch", _("Launch"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL})
          : PVA_NONE;
  builder->total = add_rate_column(
      builder, table,
      (PvaColumn){"total_nanoseconds", N_("With what it holds"), PVA_UNIT_NANOSECONDS, PVA_COLUMN_OPTIONAL},
      first->of_action != NULL);
  g_autofree char *mean_key = g_strconcat("mean_", pva_unit_key(builder->time_unit), NULL);
  builder->executions = add_rate_column(
      builder, table, (PvaColumn){"executions", N_("Executions"), PVA_UNIT_COUNT, PVA_COLUMN_SUM}, all.executions > 0);
  builder->mean =
      add_rate_column(builder, table, (PvaColumn){mean_key, N_("Mean"), builder->time_unit}, all.executions > 0);
  for (guint figure = 0; figure < PVA_N_RATE_FIGURES; figure++)
    builder->rate_figures[figure] =
        add_rate_column(builder, table, pva_rate_columns[figure], pva_rate_figure(&all, figure) != PVA_MISSING);
  builder->bound =
      pva_rate_bound(&all) && !table->is_comparison
          ? pva_table_add_column(table, (PvaColumn){"bound", _("Bound by"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL})
          : PVA_NONE;
}

static PvaTable *make_table(Builder *builder, PvaGrouping grouping) {
  static const PvaColumn texts[] = {
      {"name", N_("Operation"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"type", N_("Type"), PVA_UNIT_TEXT},
  };
  const PvaColumn figures[N_FIGURES] = {
      {"code_bytes", N_("Code"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"estimated_cycles", N_("Estimated cycles"), PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {pva_unit_key(builder->time_unit), pva_unit_measured_title(builder->time_unit), builder->time_unit,
       PVA_COLUMN_SUM},
      {"flops", N_("FLOPs"), PVA_UNIT_FLOPS, PVA_COLUMN_SUM},
      {"bytes_accessed", N_("Bytes accessed"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"memory_bytes", N_("Memory"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"steps", N_("Steps"), PVA_UNIT_COUNT, PVA_COLUMN_SUM | PVA_COLUMN_OPTIONAL},
  };
  static const guint preferred[] = {TIME, ESTIMATED, FLOPS, MEMORY, CODE};
  PvaTable *table = pva_table_new(texts, G_N_ELEMENTS(texts));
  table->is_comparison = builder->show == PVA_SHOW_BOTH;
  guint side = !builder->sides[0];
  for (guint i = G_N_ELEMENTS(preferred); i-- > 0;)
    if (table->is_comparison ? is_comparable(builder, preferred[i])
                             : total_of(builder, side, preferred[i]) != PVA_MISSING)
      builder->primary = preferred[i];
  gboolean shows_scope = grouping != PVA_GROUP_BY_SCOPE && names_lack_scopes(builder->sides[side]);
  builder->scope = pva_table_add_column(
      table, (PvaColumn){"scope", _("Scope"), PVA_UNIT_TEXT, shows_scope ? 0 : PVA_COLUMN_OPTIONAL});
  gboolean shows_source = names_are_types(builder->sides[side]);
  builder->source = pva_table_add_column(
      table, (PvaColumn){"source", _("Source"), PVA_UNIT_TEXT, shows_source ? 0 : PVA_COLUMN_OPTIONAL});
  if (shows_source || table->is_comparison || grouping == PVA_GROUP_BY_TYPE || !has_types(builder->sides[side]))
    table->columns[pva_table_find_column(table, "type")].flags |= PVA_COLUMN_OPTIONAL;
  builder->layer = pva_table_add_column(table, (PvaColumn){"layer", _("Layer"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL});
  builder->change =
      table->is_comparison ? pva_table_add_column(table, (PvaColumn){"change", _("Change"), PVA_UNIT_TEXT}) : PVA_NONE;
  builder->share = PVA_NONE;
  for (guint figure = 0; figure < N_FIGURES; figure++) {
    gboolean is_recorded = total_of(builder, 0, figure) != PVA_MISSING || total_of(builder, 1, figure) != PVA_MISSING;
    gboolean shows_both = figure == builder->primary || (!is_comparable(builder, figure) && figure != STEPS);
    builder->figures[figure] =
        is_recorded ? pva_matched_table_add_figure(table, builder->show, figures[figure], shows_both) : PVA_NONE;
    if (is_recorded && figure == builder->primary && !table->is_comparison)
      builder->share = pva_table_add_column(table, (PvaColumn){"share", _("Share"), PVA_UNIT_RATIO, PVA_COLUMN_BAR});
  }
  add_rate_columns(builder, table);
  return table;
}

static void note_workload(PvaTable *table, const PvaWorkload *workload, gboolean has_time) {
  g_autoptr(GString) note =
      g_string_new(has_time ? _("Time is over the whole trace; FLOPs and bytes are for one run on one device.")
                            : _("FLOPs and bytes are for one run on one device."));
  if (workload->n_unknown)
    g_string_append_printf(g_string_append_c(note, ' '),
                           ngettext("The FLOPs of %u operation are not known, and sums leave them out.",
                                    "The FLOPs of %u operations are not known, and sums leave them out.",
                                    workload->n_unknown),
                           workload->n_unknown);
  if (pva_workload_note(workload))
    g_string_append_printf(note, " %s", pva_workload_note(workload));
  pva_table_set_note(table, "%s", note->str);
}

static void add_note(const Builder *builder, const char *failure) {
  PvaTable *table = builder->matched->tables[0];
  const PvaOperations *a = builder->sides[0];
  const PvaOperations *b = builder->sides[1];
  g_assert(a || b);
  if (failure)
    pva_table_set_note(table, "%s", failure);
  else if ((a && a->n_overflows) || (b && b->n_overflows))
    pva_table_set_note(table, _("A cycle counter overflowed. What it timed is left out of these figures."));
  else if ((a && a->lacks_set_estimates) || (b && b->lacks_set_estimates))
    pva_table_set_note(table, _("The estimates leave out compute sets, for which the report has none."));
  else if (builder->figures[TIME] != PVA_NONE && builder->figures[ESTIMATED] != PVA_NONE)
    pva_table_set_note(table, _("Measured over the whole trace; estimated for one pass through the program."));
  else if ((a ? a : b)->of_action)
    pva_table_set_note(table, _("Each row is of the device that spent longest in it."));
  else if ((a ? a : b)->workload)
    note_workload(table, (a ? a : b)->workload, builder->figures[TIME] != PVA_NONE);
  else if (builder->figures[TIME] != PVA_NONE)
    pva_table_set_note(table, _("Time is over the whole trace; FLOPs are for one run."));
}

GStrv pva_question_layers(const PvaQuestion *question) {
  g_auto(GStrv) a = pva_operation_layers(question->reports[0]);
  g_auto(GStrv) b = question->n_sides == 2 ? pva_operation_layers(question->reports[1]) : g_strdupv(a);
  g_autoptr(GStrvBuilder) layers = g_strv_builder_new();
  for (int is_shared = TRUE; is_shared >= FALSE; is_shared--)
    for (char **layer = a; *layer; layer++)
      if (g_strv_contains((const char *const *)b, *layer) == is_shared)
        g_strv_builder_add(layers, *layer);
  for (char **layer = b; *layer; layer++)
    if (!g_strv_contains((const char *const *)a, *layer))
      g_strv_builder_add(layers, *layer);
  return g_strv_builder_end(layers);
}

PvaMatchedTable *pva_operations_table(const PvaQuestion *question, GCancellable *cancellable, GError **error) {
  const PvaQuery *queries = question->queries;
  g_auto(GStrv) layers = queries[0].text ? NULL : pva_question_layers(question);
  const char *layer = layers ? layers[0] : queries[0].text;
  g_autoptr(GError) failure_a = NULL;
  g_autoptr(GError) failure_b = NULL;
  g_autofree char *note = NULL;
  g_autoptr(PvaOperations) a = pva_operations_for(question->reports[0], layer, queries[0].tiles, &failure_a);
  g_autoptr(PvaOperations) b =
      question->n_sides == 2 ? pva_operations_for(question->reports[1], layer, queries[1].tiles, &failure_b) : NULL;
  if (!pva_matched_table_check_failures(question->n_sides, (GError *[]){failure_a, failure_b}, &note, error) ||
      g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  g_assert(a || b);
  g_autofree PvaRate *rates_a = a ? pva_rates_new(question->reports[0], a, &queries[0]) : NULL;
  g_autofree PvaRate *rates_b = b ? pva_rates_new(question->reports[1], b, &queries[1]) : NULL;
  Builder builder = {{a, b},
                     {rates_a, rates_b},
                     a && b ? PVA_SHOW_BOTH
                     : a    ? PVA_SHOW_A
                            : PVA_SHOW_B,
                     pva_report_target(question->reports[!a])->time_unit};
  PvaMatchedTable *matched = builder.matched = pva_matched_table_new();
  matched->tables[matched->n_tables++] = make_table(&builder, queries[0].mode);
  for (guint side = 0; side < 2; side++)
    matched->ids[side] = builder.sides[side] ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL;
  Item *root = gather(&builder, queries[0].mode);
  add_rows(&builder, root, 0);
  item_free(root);
  add_note(&builder, note);
  if (matched->first_row == PVA_NONE && matched->tables[0]->n_rows > 0)
    matched->first_row = 0;
  return matched;
}

PvaTable *pva_ask_operations(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                             GError **error) {
  g_autoptr(PvaMatchedTable) summary = pva_operations_table(question, cancellable, error);
  return summary ? pva_table_ref(summary->tables[0]) : NULL;
}
