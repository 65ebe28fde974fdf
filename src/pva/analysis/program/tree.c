#include "pva/analysis/program/tree.h"

#include "pva/analysis/program/alignment.h"
#include "pva/analysis/program/times.h"

/* A longer tree starts with its deeper levels folded. */
#define MAX_OPEN_ROWS 200

enum { NAME, TYPE };
enum { CODE, ESTIMATED, TIME, EXECUTIONS, FLOPS, N_FIGURES };

typedef struct {
  PvaTreeTimes *tree_times; /* NULL for a report that cannot answer */
  const PvaOutline *outline;
  PvaOutline *excerpt;
  PvaReport *report;
  guint32 *steps; /* by node; NULL without liveness */
  guint32 *above; /* by node: its parent's program; PVA_NONE for a root, and in an excerpt */
  double *shares; /* by node: its part of all executions of its program */
} Side;

typedef struct {
  PvaTable *table;
  PvaShow show;
  guint figures[N_FIGURES]; /* each a column or PVA_NONE, as are these: */
  guint steps[2], streams, change, share, repeats, root, id;
} Layout;

typedef struct {
  Side sides[2];
  Layout layouts[2];
  PvaMatchedTable *matched;
  guint8 *moved; /* by node of B */
  gboolean is_labelled;
  gboolean is_numbered;
  gboolean has[N_FIGURES];
  gint64 highest_cost; /* of the first row; or its change, if that row differs */
  gboolean first_differs;
} Builder;

static void trace_paths(Side *side) {
  guint32 path[PVA_MAX_PROGRAM_DEPTH + 1]; /* the nodes on the way to the current one, by depth */
  side->above = pva_nones_new(side->outline->nodes->len);
  side->shares = g_new(double, side->outline->nodes->len + 1);
  for (guint32 n = 0; n < side->outline->nodes->len; n++) {
    const PvaOutlineNode *node = pva_outline_node(side->outline, n);
    path[node->depth] = n;
    side->shares[n] = 1;
    if (node->depth == 0 || side->excerpt)
      continue;
    guint32 parent = path[node->depth - 1];
    side->above[n] = pva_outline_node(side->outline, parent)->program;
    side->shares[n] = side->shares[parent] * pva_tree_times_share(side->tree_times, side->above[n], node->program);
  }
}

static gboolean open_side(Side *side, PvaReport *report, const PvaQuery *query, GError **error) {
  side->report = report;
  side->outline = pva_report_outline(report, error);
  side->tree_times = side->outline ? pva_tree_times_for(report, query->tiles, error) : NULL;
  if (side->tree_times && query->ids)
    side->outline = side->excerpt = pva_outline_excerpt(side->outline, query->ids);
  if (!side->tree_times)
    return FALSE;
  trace_paths(side);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  if (liveness)
    side->steps = pva_outline_number_steps(side->outline, liveness, side->tree_times->programs->n_programs);
  return TRUE;
}

static void builder_free(Builder *builder) {
  for (guint side = 0; side < 2; side++) {
    pva_tree_times_unref(builder->sides[side].tree_times);
    g_clear_pointer(&builder->sides[side].excerpt, pva_outline_free);
    g_free(builder->sides[side].steps);
    g_free(builder->sides[side].above);
    g_free(builder->sides[side].shares);
  }
  g_free(builder->moved);
  pva_matched_table_unref(builder->matched);
  g_free(builder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)

static void figures_of(const PvaTreeTimes *tree_times, guint32 id, double share, gint64 figures[N_FIGURES][2],
                       guint side) {
  const PvaCost *cost = &tree_times->costs->programs[id].total;
  figures[CODE][side] = cost->code_bytes;
  figures[ESTIMATED][side] = cost->estimated;
  figures[TIME][side] = pva_scale(tree_times->times[id].total, share);
  figures[EXECUTIONS][side] = pva_scale(tree_times->times[id].executions, share);
  figures[FLOPS][side] = cost->flops;
}

static void find_recorded_figures(Builder *builder, const PvaTreeTimes *tree_times) {
  for (guint32 id = 0; tree_times && id < tree_times->programs->n_programs; id++) {
    gint64 figures[N_FIGURES][2];
    figures_of(tree_times, id, 1, figures, 0);
    for (guint figure = 0; figure < N_FIGURES; figure++)
      builder->has[figure] |= figures[figure][0] != PVA_MISSING;
  }
}

static guint add_column(PvaTable *table, gboolean is_wanted, PvaColumn column) {
  return is_wanted ? pva_table_add_column(table, column) : PVA_NONE;
}

static void add_step_columns(const Builder *builder, Layout *layout) {
  const PvaColumn both[2] = {{"step_a", _("Step in A"), PVA_UNIT_ID}, {"step_b", _("Step in B"), PVA_UNIT_ID}};
  for (guint side = 0; side < 2; side++) {
    gboolean is_shown = layout->show == PVA_SHOW_BOTH || side == (layout->show != PVA_SHOW_A);
    layout->steps[side] =
        add_column(layout->table, is_shown && builder->sides[side].steps,
                   layout->show == PVA_SHOW_BOTH ? both[side] : (PvaColumn){"step", _("Step"), PVA_UNIT_ID});
  }
}

static void add_layout(Builder *builder, PvaShow show, PvaUnit time_unit, gboolean is_split) {
  static const PvaColumn name = {"name", N_("Program"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE};
  guint spare = is_split ? PVA_COLUMN_OPTIONAL : 0;
  guint extra = builder->is_numbered ? 0 : PVA_COLUMN_OPTIONAL; /* the window needs the room for names */
  guint primary = builder->has[TIME] ? TIME : builder->has[ESTIMATED] ? ESTIMATED : FLOPS;
  const PvaColumn figures[N_FIGURES] = {
      {"code_bytes", N_("Code"), PVA_UNIT_BYTES},
      {"estimated_cycles", N_("Estimated cycles"), PVA_UNIT_CYCLES, primary == ESTIMATED ? 0 : extra},
      {pva_unit_key(time_unit), pva_unit_measured_title(time_unit), time_unit},
      {"executions", N_("Executions"), PVA_UNIT_COUNT, extra},
      {"flops", N_("FLOPs"), PVA_UNIT_FLOPS, primary == FLOPS ? 0 : spare},
  };
  Layout *layout = &builder->layouts[builder->matched->n_tables];
  PvaTable *table = builder->matched->tables[builder->matched->n_tables++] = pva_table_new(&name, 1);
  *layout = (Layout){table, show};
  table->is_comparison = is_split || show == PVA_SHOW_BOTH;
  pva_table_add_column(table, (PvaColumn){"type", _("Type"), PVA_UNIT_TEXT, spare});
  if (builder->is_labelled)
    add_step_columns(builder, layout);
  layout->change = add_column(table, table->is_comparison, (PvaColumn){"change", _("Change"), PVA_UNIT_TEXT, spare});
  layout->repeats = add_column(table, !builder->is_labelled, (PvaColumn){"repeat_count", _("Repeats"), PVA_UNIT_COUNT});
  /* Where two reports share the window, the figure that matters most comes first. */
  guint first = table->is_comparison && builder->is_labelled && !builder->is_numbered ? primary : 0;
  for (guint n = 0; n < N_FIGURES; n++) {
    guint figure = n == 0 ? first : n - (n <= first);
    layout->figures[figure] =
        builder->has[figure] ? pva_matched_table_add_figure(table, show, figures[figure], figure == primary) : PVA_NONE;
    if (figure == TIME)
      layout->share = add_column(table, builder->has[TIME] && !table->is_comparison,
                                 (PvaColumn){"share", _("Share"), PVA_UNIT_RATIO, PVA_COLUMN_BAR});
  }
  layout->root =
      add_column(table, !builder->is_labelled, (PvaColumn){"root", _("Root"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL});
  layout->id = add_column(table, show != PVA_SHOW_BOTH,
                          (PvaColumn){"id", _("Id"), PVA_UNIT_ID, builder->is_numbered ? 0 : PVA_COLUMN_OPTIONAL});
  if (!builder->is_labelled) /* last, so that scripts find the other columns of the CSV where they were */
    add_step_columns(builder, layout);
  layout->streams = add_column(table, !builder->is_labelled, (PvaColumn){"streams", _("Stream names"), PVA_UNIT_TEXT});
}

static char *role_of(const Side *side, const PvaOutlineNode *node) {
  if (node->root != PVA_ROOT_NONE && node->root != PVA_ROOT_UNREACHED &&
      !pva_report_has(side->report, PVA_HAS_VERTICES))
    return NULL; /* a computation goes by its name */
  if (node->root == PVA_ROOT_CONTROL)
    return g_strdup_printf(_("Control program %u"), node->position);
  if (node->root == PVA_ROOT_FUNCTION)
    return g_strdup_printf(_("Function %u"), node->position);
  if (node->root == PVA_ROOT_UNREACHED)
    return g_strdup(_("Never reached"));
  guint32 parent = side->above[node - pva_outline_node(side->outline, 0)];
  if (parent == PVA_NONE)
    return NULL;
  PvaProgramType above = side->tree_times->programs->programs[parent].type;
  if (above == PVA_PROGRAM_ON_TILE_SWITCH || above == PVA_PROGRAM_ON_EVERY_TILE_SWITCH || above == PVA_PROGRAM_IF_ELSE)
    return g_strdup_printf(_("Branch %u"), node->position);
  return NULL;
}

/* NULL when there is nothing to add to the title. */
static char *label_of(const Side *side, const PvaOutlineNode *node) {
  const PvaProgram *program = &side->tree_times->programs->programs[node->program];
  g_autofree char *role = role_of(side, node);
  if (!role && program->repeat_count == PVA_MISSING)
    return NULL;
  GString *label = g_string_new(role);
  if (!role || program->name || program->type != PVA_PROGRAM_SEQUENCE)
    g_string_append_printf(label, "%s%s", role ? ": " : "",
                           pva_programs_title(side->tree_times->programs, node->program));
  if (program->repeat_count != PVA_MISSING)
    g_string_append_printf(label, " × %s", pva_exact(PVA_UNIT_COUNT, program->repeat_count).text);
  return g_string_free(label, FALSE);
}

static gboolean differ(gint64 a, gint64 b) {
  return a != PVA_MISSING && b != PVA_MISSING && a != b;
}

static gint64 cycles_per_execution(const PvaTreeTimes *tree_times, guint32 id) {
  PvaProgramType type = tree_times->programs->programs[id].type;
  const PvaTimeInTree *time = &tree_times->times[id];
  gboolean is_repeatable = type == PVA_PROGRAM_ON_TILE_EXECUTE || type == PVA_PROGRAM_DO_EXCHANGE;
  return is_repeatable && time->self != PVA_MISSING && time->executions > 0 ? time->self / time->executions
                                                                            : PVA_MISSING;
}

static PvaChange change_of(const Builder *builder, const PvaOutlineNode *const nodes[2]) {
  const PvaTreeTimes *a = builder->sides[0].tree_times;
  const PvaTreeTimes *b = builder->sides[1].tree_times;
  if (!a || !b)
    return PVA_UNCHANGED;
  if (!nodes[0] || !nodes[1])
    return nodes[0] ? PVA_REMOVED : PVA_ADDED;
  guint32 in_a = nodes[0]->program;
  guint32 in_b = nodes[1]->program;
  const PvaCost *x = &a->costs->programs[in_a].own;
  const PvaCost *y = &b->costs->programs[in_b].own;
  gboolean is_step =
      pva_program_n_below(&a->programs->programs[in_a]) + pva_program_n_below(&b->programs->programs[in_b]) == 0;
  gboolean changed = (is_step && differ(x->code_bytes, y->code_bytes)) || differ(x->estimated, y->estimated) ||
                     differ(x->flops, y->flops) ||
                     a->programs->programs[in_a].repeat_count != b->programs->programs[in_b].repeat_count ||
                     (pva_unit_is_repeatable(pva_report_target(builder->sides[0].report)->time_unit) &&
                      differ(cycles_per_execution(a, in_a), cycles_per_execution(b, in_b)));
  return changed ? PVA_CHANGED : PVA_UNCHANGED;
}

static void set_cell(const Layout *layout, guint column, PvaCell cell) {
  if (column != PVA_NONE)
    pva_table_set(layout->table, layout->table->n_rows - 1, column, cell);
}

static void fill_row(const Builder *builder, const Layout *layout, const PvaOutlineNode *const nodes[2],
                     gint64 figures[N_FIGURES][2], PvaChange change) {
  static const char *const roots[] = {NULL, "control", "function", "unreached"};
  guint own = layout->show == PVA_SHOW_A ? 0 : layout->show == PVA_SHOW_BOTH ? !nodes[0] : 1;
  guint shown = nodes[own] ? own : !own;
  const PvaOutlineNode *node = nodes[shown];
  g_assert(node);
  const PvaTreeTimes *tree_times = builder->sides[shown].tree_times;
  const PvaProgram *program = &tree_times->programs->programs[node->program];
  PvaRow *row = pva_table_add_row(layout->table, (PvaLink){PVA_LINK_PROGRAM, shown, node->program, PVA_NONE},
                                  (nodes[1] ? nodes[1] : node)->depth, NULL, 0);
  row->change = change;
  row->marked = change != PVA_UNCHANGED;
  row->folded =
      node->root > PVA_ROOT_CONTROL || (node->depth >= 2 && builder->sides[shown].outline->nodes->len > MAX_OPEN_ROWS);
  set_cell(layout, layout->change, PVA_TEXT(pva_change_title(change)));
  for (guint figure = 0; figure < N_FIGURES; figure++)
    if (layout->figures[figure] != PVA_NONE)
      pva_matched_table_set_figure(layout->table, layout->show, layout->figures[figure], figures[figure], change);
  if (!nodes[own]) {
    set_cell(layout, NAME, PVA_TEXT(own ? _("(only in A)") : _("(only in B)")));
    return;
  }
  g_autofree char *label = builder->is_labelled ? label_of(&builder->sides[shown], node) : NULL;
  row->ink = pva_program_ink(program);
  const char *type = pva_programs_type_name(tree_times->programs, node->program);
  const char *name =
      builder->is_labelled || program->name ? pva_programs_title(tree_times->programs, node->program) : type;
  set_cell(layout, NAME, PVA_TEXT(label ? label : name));
  set_cell(layout, TYPE, PVA_TEXT(type));
  if (program->streams)
    set_cell(layout, layout->streams, PVA_TEXT(pva_strings_get(tree_times->programs->strings, program->streams)));
  set_cell(layout, layout->repeats, PVA_NUMBER(program->repeat_count));
  set_cell(layout, layout->share, PVA_NUMBER(pva_ratio(figures[TIME][own], tree_times->whole_time)));
  set_cell(layout, layout->root, PVA_TEXT(roots[node->root]));
  set_cell(layout, layout->id, PVA_NUMBER(node->program));
}

static gint64 own_cost(const Builder *builder, guint side, const PvaOutlineNode *node) {
  if (!node)
    return 0;
  const PvaTreeTimes *tree_times = builder->sides[side].tree_times;
  const PvaProgramCost *cost = &tree_times->costs->programs[node->program];
  gint64 figure = builder->has[TIME]        ? tree_times->times[node->program].self
                  : builder->has[ESTIMATED] ? pva_multiply(cost->own.estimated, cost->passes)
                                            : cost->own.flops;
  return MAX(figure, 0);
}

static void consider_as_first(Builder *builder, const PvaOutlineNode *const nodes[2], PvaChange change) {
  gint64 a = own_cost(builder, 0, nodes[0]);
  gint64 b = own_cost(builder, 1, nodes[1]);
  guint side = !nodes[0];
  PvaProgramType type = builder->sides[side].tree_times->programs->programs[nodes[side]->program].type;
  gboolean is_wait = type == PVA_PROGRAM_STREAM_COPY_BEGIN || type == PVA_PROGRAM_SYNC;
  gint64 rank = change ? ABS(b - a) : is_wait ? 0 : MAX(a, b);
  gboolean differs = change != PVA_UNCHANGED;
  if (builder->matched->first_row == PVA_NONE ||
      (differs == builder->first_differs ? rank > builder->highest_cost : differs)) {
    builder->highest_cost = rank;
    builder->first_differs = differs;
    builder->matched->first_row = builder->matched->tables[0]->n_rows;
  }
}

static void add_steps(Builder *builder, PvaPair pair) {
  for (guint side = 0; side < 2; side++) {
    guint32 node = side ? pair.b : pair.a;
    if (!builder->sides[side].steps)
      continue;
    guint32 step = node == PVA_NONE ? PVA_NONE : builder->sides[side].steps[node];
    g_array_append_val(builder->matched->steps[side], step);
    for (guint i = 0; step != PVA_NONE && i < builder->matched->n_tables; i++)
      set_cell(&builder->layouts[i], builder->layouts[i].steps[side], PVA_NUMBER(step));
  }
}

static void add_row(Builder *builder, PvaPair pair) {
  const PvaOutlineNode *nodes[2] = {NULL, NULL};
  gint64 figures[N_FIGURES][2];
  for (guint s = 0; s < 2; s++) {
    Side *side = &builder->sides[s];
    guint32 index = s ? pair.b : pair.a;
    const PvaOutlineNode *node = nodes[s] = index == PVA_NONE ? NULL : pva_outline_node(side->outline, index);
    if (side->tree_times)
      g_array_append_vals(builder->matched->ids[s], &(guint32){node ? node->program : PVA_NONE}, 1);
    for (guint figure = 0; figure < N_FIGURES; figure++)
      figures[figure][s] = PVA_MISSING;
    if (node)
      figures_of(side->tree_times, node->program, side->shares[index], figures, s);
  }
  g_assert(nodes[0] || nodes[1]);
  PvaChange change = change_of(builder, nodes);
  if (change == PVA_UNCHANGED && builder->moved && builder->moved[pair.b])
    change = PVA_MOVED;
  builder->matched->n_changes[change]++;
  consider_as_first(builder, nodes, change);
  for (guint i = 0; i < builder->matched->n_tables; i++)
    fill_row(builder, &builder->layouts[i], nodes, figures, change);
  add_steps(builder, pair);
}

static void unfold_to_changes(PvaTable *table) {
  guint deepest = 0; /* rows above this depth lead to a change below */
  for (guint row = table->n_rows; row-- > 0;) {
    PvaRow *this = &table->rows[row];
    gboolean leads_to_change = this->depth < deepest;
    if (leads_to_change && !this->change && (this->depth > 0 || row == 0))
      this->folded = FALSE;
    if (leads_to_change || this->change)
      deepest = this->depth;
  }
}

static GArray *find_changes(const PvaTable *table) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 row = 0; row < table->n_rows; row++)
    if (table->rows[row].change && (row == 0 || table->rows[row - 1].change != table->rows[row].change))
      g_array_append_val(rows, row);
  return rows;
}

static void add_note(const Builder *builder, guint index, const char *failure) {
  const Side *side = &builder->sides[builder->layouts[index].show % PVA_SHOW_BOTH != PVA_SHOW_A];
  PvaTable *table = builder->matched->tables[index];
  if (failure)
    pva_table_set_note(table, "%s", failure);
  else if (side->tree_times->n_overflows)
    pva_table_set_note(table, _("A cycle counter overflowed. What it timed is left out of these figures."));
  else if (side->outline->is_abridged)
    pva_table_set_note(table,
                       _("The tree is too large to follow every call: a program unfolds only where it first appears."));
  else if (table->n_rows == 0)
    pva_table_set_note(table, _("No program belongs to this."));
  else if (side->tree_times->costs->lacks_set_estimates && !table->is_comparison)
    pva_table_set_note(table, _("The estimates leave out compute sets, for which the report has none."));
}

PvaMatchedTable *pva_program_tree(const PvaQuestion *question, GCancellable *cancellable, GError **error) {
  g_autoptr(Builder) builder = g_new0(Builder, 1);
  g_autoptr(GError) failure_a = NULL;
  g_autoptr(GError) failure_b = NULL;
  g_autofree char *note = NULL;
  Side *sides = builder->sides;
  gboolean has_a = open_side(&sides[0], question->reports[0], &question->queries[0], &failure_a);
  gboolean has_b =
      question->n_sides == 2 && open_side(&sides[1], question->reports[1], &question->queries[1], &failure_b);
  if (!pva_matched_table_check_failures(question->n_sides, (GError *[]){failure_a, failure_b}, &note, error))
    return NULL;
  g_autoptr(GArray) pairs = NULL;
  if (has_a && has_b &&
      !(pairs = pva_align_outlines(question->reports, (const PvaOutline *[]){sides[0].outline, sides[1].outline},
                                   &builder->moved, error)))
    return NULL;

  PvaMatchedTable *matched = builder->matched = pva_matched_table_new();
  builder->is_labelled = (question->queries[0].flags & PVA_TREE_LABELLED) != 0;
  builder->is_numbered = (question->queries[0].flags & PVA_TREE_NUMBERED) != 0;
  for (guint s = 0; s < 2; s++) {
    find_recorded_figures(builder, sides[s].tree_times);
    matched->ids[s] = sides[s].tree_times ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL;
    matched->steps[s] = sides[s].steps ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL;
  }
  PvaUnit time_unit = pva_report_target(question->reports[!has_a])->time_unit;
  gboolean is_split = pairs && question->queries[0].flags & PVA_TREE_SPLIT;
  add_layout(builder, pairs && !is_split ? PVA_SHOW_BOTH : has_a ? PVA_SHOW_A : PVA_SHOW_B, time_unit, is_split);
  if (is_split)
    add_layout(builder, PVA_SHOW_B_AND_CHANGE, time_unit, is_split);

  guint n_rows = pairs ? pairs->len : sides[!has_a].outline->nodes->len;
  for (guint row = 0; row < n_rows; row++) {
    if (row % 4096 == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    add_row(builder, pairs   ? g_array_index(pairs, PvaPair, row)
                     : has_a ? (PvaPair){row, PVA_NONE}
                             : (PvaPair){PVA_NONE, row});
  }
  for (guint i = 0; i < matched->n_tables; i++) {
    unfold_to_changes(matched->tables[i]);
    add_note(builder, i, note);
  }
  matched->changes = pairs ? find_changes(matched->tables[0]) : NULL;
  return pva_matched_table_ref(matched);
}

PvaTable *pva_ask_tree(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(question, cancellable, error);
  return tree ? pva_table_ref(tree->tables[MIN(question->queries[0].mode, tree->n_tables - 1)]) : NULL;
}
