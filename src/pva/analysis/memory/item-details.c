#include "pva/analysis/memory/item-details.h"

#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/model/debug/describe.h"
#include "pva/model/graph/serialized.h"
#include "pva/model/programs.h"

#define MAX_LISTED_VERTEX_TYPES 12

typedef struct {
  PvaReport *report;
  PvaLink link;
  const PvaIdSet *tiles;
  PvaFacts *facts;
} Subject;

char *pva_subject_name(PvaReport *report, PvaLink subject) {
  if (subject.kind == PVA_LINK_CATEGORY)
    return g_strdup(pva_categories_name(pva_report_categories(report, NULL), subject.id));
  if (subject.kind == PVA_LINK_TENSOR) {
    const PvaTensors *tensors = pva_report_tensors(report, NULL);
    return pva_tensors_get(tensors, subject.id) ? g_strdup(pva_tensors_title(tensors, subject.id)) : NULL;
  }
  if (subject.kind == PVA_LINK_VARIABLE) {
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, subject.tile, NULL);
    const PvaVariable *variable = variables ? pva_variables_find(variables, subject.id) : NULL;
    return variable ? g_strdup(pva_variable_title(variable)) : NULL;
  }
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  if (programs && subject.kind == PVA_LINK_COMPUTE_SET && subject.id < programs->n_compute_sets)
    return g_strdup(pva_strings_get(programs->strings, programs->compute_sets[subject.id].name));
  if (programs && subject.kind == PVA_LINK_VERTEX_TYPE && subject.id < programs->n_vertex_types)
    return g_strdup(programs->vertex_types[subject.id].name);
  return subject.kind == PVA_LINK_PROGRAM && pva_programs_get(programs, subject.id)
             ? g_strdup(pva_programs_title(programs, subject.id))
             : NULL;
}

static void add_figure(const Subject *subject, const char *label, PvaFigure figure, gint64 *bytes_by_tile) {
  g_auto(PvaPerTile) values = {0};
  if (!pva_report_read_figure(subject->report, figure, subject->link.id, &values, NULL))
    return;
  if (subject->facts)
    pva_facts_number(subject->facts, label, PVA_UNIT_BYTES, pva_per_tile_sum(&values, subject->tiles));
  if (bytes_by_tile)
    pva_per_tile_add_to(&values, 1, bytes_by_tile, pva_report_target(subject->report)->n_tiles);
}

/* Of a compute set or a vertex type. */
static void add_code_parts(const Subject *subject, gint64 *bytes_by_tile) {
  for (guint p = 0; p < PVA_N_CODE_PARTS; p++) {
    const PvaCodePart *part = &pva_code_parts[p];
    PvaFigure figure = subject->link.kind == PVA_LINK_COMPUTE_SET ? part->of_set : part->of_vertex;
    if (figure != PVA_N_FIGURES)
      add_figure(subject, _(part->title), figure, bytes_by_tile);
  }
}

static gboolean is_exchange(PvaReport *report, guint32 id) {
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), id);
  return program && pva_program_moves_data(program);
}

static gint64 *bytes_by_tile(PvaReport *report, PvaLink link) {
  const PvaTensors *tensors = link.kind == PVA_LINK_TENSOR ? pva_report_tensors(report, NULL) : NULL;
  if (tensors)
    return pva_tensors_spread(tensors, link.id);
  guint32 n_tiles = pva_report_target(report)->n_tiles;
  gint64 *bytes = g_new0(gint64, n_tiles + 1);
  const PvaCategories *categories = link.kind == PVA_LINK_CATEGORY ? pva_report_categories(report, NULL) : NULL;
  if (categories && link.id < categories->n_categories)
    pva_category_add_to(&categories->categories[link.id], bytes, n_tiles);
  else if (link.kind == PVA_LINK_COMPUTE_SET || link.kind == PVA_LINK_VERTEX_TYPE)
    add_code_parts(&(Subject){report, link}, bytes);
  else if (link.kind == PVA_LINK_PROGRAM)
    add_figure(&(Subject){report, link}, NULL,
               is_exchange(report, link.id) ? PVA_FIGURE_EXCHANGE_CODE_BYTES : PVA_FIGURE_CONTROL_CODE_BYTES, bytes);
  return bytes;
}

static void lower_program(PvaReport *report, PvaLink *link) {
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), link->id);
  if (!program || pva_program_moves_data(program))
    return;
  if (program->compute_set != PVA_NONE && pva_report_has(report, PVA_HAS_VERTICES)) {
    link->kind = PVA_LINK_COMPUTE_SET;
    link->id = program->compute_set;
    return;
  }
  const PvaTensors *tensors = program->context ? pva_report_tensors(report, NULL) : NULL;
  const PvaDebug *debug = tensors && pva_report_has(report, PVA_HAS_GRAPH) ? pva_report_debug(report, NULL) : NULL;
  gint64 largest = 0;
  for (guint32 id = 0; tensors && id < tensors->tensors->len; id++) {
    const PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, id);
    if (pva_debug_maker(debug, tensor->context) == program->context && tensor->bytes > largest) {
      largest = tensor->bytes;
      *link = (PvaLink){PVA_LINK_TENSOR, link->side, id, link->tile};
    }
  }
}

gint64 *pva_subject_spread(PvaReport *report, PvaLink subject, char **title, GError **error) {
  const PvaSerialized *graph = pva_report_has(report, PVA_HAS_LIVENESS) ? NULL : pva_report_serialized(report, NULL);
  if (graph && subject.kind == PVA_LINK_TENSOR && subject.id < graph->tensors->len) {
    *title =
        g_strdup_printf(_("Bytes of %s"), pva_serialized_title(graph, pva_serialized_tensor(graph, subject.id)->name));
    return pva_serialized_spread(graph, subject.id, pva_report_target(report)->n_tiles);
  }
  if (subject.kind == PVA_LINK_LIVENESS_STEP) {
    gint64 *bytes = pva_live_bytes_by_tile(report, subject.id, error);
    *title = bytes ? g_strdup_printf(_("Live at step %u"), subject.id) : NULL;
    return bytes;
  }
  if (subject.kind == PVA_LINK_PROGRAM)
    lower_program(report, &subject);
  g_autofree char *name = pva_subject_name(report, subject);
  *title = name ? g_strdup_printf(_("Bytes of %s"), *name ? name : _("(unnamed)")) : NULL;
  if (!name)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has nothing like it."));
  return name ? bytes_by_tile(report, subject) : NULL;
}

gboolean pva_subject_locate(PvaReport *report, PvaLink *link, GError **error) {
  guint32 n_tiles = pva_report_target(report)->n_tiles;
  if (link->kind == PVA_LINK_PROGRAM)
    lower_program(report, link);
  if (link->tile >= n_tiles) {
    g_autofree gint64 *bytes = bytes_by_tile(report, *link);
    link->tile = pva_peak_of(bytes, n_tiles);
    link->tile = bytes[link->tile] > 0 ? link->tile : pva_worst_tile_of(report, NULL, error);
  }
  g_autoptr(PvaVariables) variables =
      link->kind == PVA_LINK_TENSOR ? pva_report_read_variables(report, link->tile, NULL) : NULL;
  g_autofree guint8 *pieces = variables ? pva_find_pieces(report, variables, link->id) : NULL;
  gint64 largest = -1;
  for (guint i = 0; pieces && i < variables->variables->len; i++)
    if (pieces[i] && pva_variables_nth(variables, i)->bytes > largest) {
      largest = pva_variables_nth(variables, i)->bytes;
      link->kind = PVA_LINK_VARIABLE;
      link->id = pva_variables_nth(variables, i)->id;
    }
  return link->tile != PVA_NONE;
}

static void add_tile_link(const Subject *subject, const char *label, guint32 tile) {
  pva_facts_text(subject->facts, label, pva_tile_or_device_title(subject->report, FALSE, tile).text)->link =
      PVA_LINK(TILE, tile);
}

static void add_spread(const Subject *subject) {
  guint32 n_tiles = pva_report_target(subject->report)->n_tiles;
  g_autofree gint64 *bytes = bytes_by_tile(subject->report, subject->link);
  if (!pva_report_has(subject->report, PVA_HAS_TILES)) {
    pva_facts_number(subject->facts, _("Size"), PVA_UNIT_BYTES, n_tiles ? bytes[pva_peak_of(bytes, n_tiles)] : 0);
    return;
  }
  guint32 most = pva_peak_of(bytes, n_tiles);
  guint32 n_holding = 0;
  for (guint32 tile = 0; tile < n_tiles; tile++)
    n_holding += bytes[tile] > 0;
  if (subject->tiles)
    pva_facts_number(subject->facts, _("On the selection"), PVA_UNIT_BYTES,
                     pva_id_set_sum(subject->tiles, bytes, n_tiles));
  pva_facts_number(subject->facts, _("On all tiles"), PVA_UNIT_BYTES, pva_id_set_sum(NULL, bytes, n_tiles));
  pva_facts_number(subject->facts, _("Tiles that hold it"), PVA_UNIT_COUNT, n_holding);
  if (n_holding == 0)
    return;
  pva_facts_number(subject->facts, _("Most on one tile"), PVA_UNIT_BYTES, bytes[most]);
  add_tile_link(subject, _("Most is on"), most);
}

static void add_lifetime(const Subject *subject, const PvaLiveness *liveness, guint32 live_class) {
  PvaText buffer;
  const char *lifetime = pva_lifetime_text(liveness, live_class, &buffer);
  if (!lifetime)
    return;
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, live_class, &n_ranges);
  PvaFact *fact = pva_facts_text(subject->facts, _("Live at steps"), lifetime);
  if (ranges && !pva_liveness_is_always_live(liveness, live_class))
    fact->link = PVA_LINK_ON(LIVENESS_STEP, ranges[0].steps.first, subject->link.tile);
}

static void add_constraints(const Subject *subject, const PvaAddressSpace *space, const PvaVariable *variable) {
  static const struct {
    guint flag;
    const char *label;
    const char *text;
  } rules[] = {
      {PVA_VARIABLE_INTERLEAVED, N_("Region"), N_("Must be interleaved")},
      {PVA_VARIABLE_LOW_MEMORY, N_("Reach"), N_("Must lie in the first 256 KiB")},
      {PVA_VARIABLE_START_SECTION, N_("Section"), N_("Must lie in the start section")},
      {PVA_VARIABLE_EXECUTABLE, N_("Executable"), N_("Must lie in executable memory")},
      {PVA_VARIABLE_CONSTANT, N_("Constant"), N_("Never written")},
  };
  static const struct {
    PvaRelation relation;
    const char *label;
  } others[] = {
      {PVA_RELATION_INTERFERES, N_("Live at the same time as")},
      {PVA_RELATION_BANK, N_("Shares no bank with")},
      {PVA_RELATION_REGION, N_("Shares no region with")},
  };
  guint n_facts = subject->facts->facts->len;
  pva_facts_heading(subject->facts, "%s", _("Placement"));
  if (variable->alignment)
    pva_facts_number(subject->facts, _("Alignment"), PVA_UNIT_BYTES, variable->alignment);
  for (guint r = 0; r < G_N_ELEMENTS(rules); r++)
    if (variable->flags & rules[r].flag)
      pva_facts_text(subject->facts, _(rules[r].label), _(rules[r].text));
  for (guint r = 0; r < G_N_ELEMENTS(others); r++) {
    guint count = 0;
    for (guint i = 0; i < space->variables->variables->len; i++)
      count += (space->relations[i] & others[r].relation) != 0;
    if (count)
      pva_facts_printf(subject->facts, _(others[r].label), ngettext("%s other", "%s others", count),
                       pva_exact(PVA_UNIT_COUNT, count).text);
  }
  if (subject->facts->facts->len == n_facts + 1)
    g_array_set_size(subject->facts->facts, n_facts);
}

static gboolean describe_variable(const Subject *subject, GError **error) {
  PvaReport *report = subject->report;
  PvaFacts *facts = subject->facts;
  g_autoptr(PvaAddressSpace) space = pva_address_space_new(report, PVA_QUERY(.subject = subject->link), error);
  if (!space || space->subject == PVA_NONE)
    return FALSE;
  const PvaVariable *variable = pva_variables_nth(space->variables, space->subject);
  const char *category = pva_categories_name(space->categories, variable->category);
  guint32 bank = pva_bank_of(report, variable->offset);
  add_tile_link(subject, _("On"), subject->link.tile);
  pva_facts_number(facts, _("Size"), PVA_UNIT_BYTES, variable->bytes);
  pva_facts_number(facts, pva_word(report, PVA_WORD_ADDRESS), PVA_UNIT_ADDRESS,
                   pva_address_of(report, variable->offset));
  if (bank != PVA_NONE)
    pva_facts_number(facts, _("Bank"), PVA_UNIT_ID, bank);
  if (category)
    pva_facts_text(facts, _("Category"), category)->ink = pva_category_ink(report, variable->category);
  add_lifetime(subject, space->liveness, variable->live_class);
  if (pva_tensors_get(space->tensors, variable->tensor) && pva_report_has(report, PVA_HAS_TILES))
    pva_facts_text(facts, _("Comes from"), pva_tensors_title(space->tensors, variable->tensor))->link =
        PVA_LINK(TENSOR, variable->tensor);
  if (pva_variable_context(space->tensors, variable))
    pva_debug_describe(report, pva_variable_context(space->tensors, variable), facts);
  add_constraints(subject, space, variable);
  return TRUE;
}

static void describe_tensor(const Subject *subject) {
  const PvaTensors *tensors = pva_report_tensors(subject->report, NULL);
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(tensors, PVA_NONE, &n_holdings);
  const PvaHolding *largest = NULL;
  for (guint i = 0; i < n_holdings; i++)
    if (holdings[i].tensor == subject->link.id && (!largest || holdings[i].bytes > largest->bytes))
      largest = &holdings[i];
  add_spread(subject);
  if (largest)
    add_lifetime(subject, pva_report_liveness(subject->report, NULL), largest->live_class);
  if (subject->link.id == tensors->profiler_buffer)
    pva_facts_text(subject->facts, NULL, _("This is the profiler’s own buffer. It is not there without profiling."));
  else
    pva_debug_describe(subject->report, pva_tensors_get(tensors, subject->link.id)->context, subject->facts);
}

static void describe_compute_set(const Subject *subject, const PvaPrograms *programs) {
  const PvaComputeSet *set = &programs->compute_sets[subject->link.id];
  add_code_parts(subject, NULL);
  add_spread(subject);
  if (set->program != PVA_NONE)
    pva_facts_text(subject->facts, _("Run by"), pva_programs_title(programs, set->program))->link =
        PVA_LINK(PROGRAM, set->program);
  if (set->n_groups)
    pva_facts_heading(subject->facts, "%s", _("Vertices"));
  for (guint32 g = set->first_group; g < set->first_group + MIN(set->n_groups, MAX_LISTED_VERTEX_TYPES); g++) {
    guint32 type = g_array_index(programs->vertex_groups, PvaVertexGroup, g).vertex_type;
    gint64 count = pva_report_sum_figure(subject->report, PVA_FIGURE_VERTEX_INSTANCES, g, subject->tiles);
    if (type < programs->n_vertex_types && programs->vertex_types[type].name && count != 0)
      pva_facts_number(subject->facts, programs->vertex_types[type].name, PVA_UNIT_COUNT, count)->link =
          PVA_LINK(VERTEX_TYPE, type);
  }
  pva_debug_describe(subject->report, set->context, subject->facts);
}

static void describe_code(const Subject *subject) {
  const PvaPrograms *programs = pva_report_programs(subject->report, NULL);
  guint32 id = subject->link.id;
  if (subject->link.kind == PVA_LINK_COMPUTE_SET) {
    describe_compute_set(subject, programs);
  } else if (subject->link.kind == PVA_LINK_VERTEX_TYPE) {
    pva_facts_text(subject->facts, _("Written in"), programs->vertex_types[id].source);
    pva_facts_number(subject->facts, _("State of one vertex"), PVA_UNIT_BYTES, programs->vertex_types[id].state_bytes);
    add_code_parts(subject, NULL);
    add_spread(subject);
  } else {
    pva_facts_text(subject->facts, _("Kind"), pva_programs_type_name(programs, id))->link = PVA_LINK(PROGRAM, id);
    add_figure(subject, _("Sent"), PVA_FIGURE_BYTES_SENT, NULL);
    add_figure(subject, _("Received"), PVA_FIGURE_BYTES_RECEIVED, NULL);
    if (pva_report_has(subject->report, PVA_HAS_VERTICES)) {
      pva_facts_heading(subject->facts, "%s",
                        is_exchange(subject->report, id) ? _("Exchange code") : _("Control code"));
      add_spread(subject);
    }
    pva_debug_describe(subject->report, programs->programs[id].context, subject->facts);
  }
}

static const char *noun_of(PvaReport *report, PvaLinkKind kind) {
  switch (kind) {
  case PVA_LINK_CATEGORY:
    return _("Category");
  case PVA_LINK_COMPUTE_SET:
    return _("Compute set");
  case PVA_LINK_VERTEX_TYPE:
    return _("Vertex type");
  case PVA_LINK_PROGRAM:
    return _("Program");
  default:
    return pva_variable_noun(report);
  }
}

static gboolean describe(const Subject *subject, const PvaQuery *query, GError **error) {
  PvaLinkKind kind = subject->link.kind;
  if (kind == PVA_LINK_NONE)
    return pva_usage_describe(subject->report, query, subject->facts, error);
  if (kind == PVA_LINK_TILE || kind == PVA_LINK_DEVICE) {
    g_autoptr(PvaIdSet) one = pva_id_set_new_one(subject->link.id);
    return pva_usage_describe(subject->report,
                              kind == PVA_LINK_DEVICE ? PVA_QUERY(.devices = one) : PVA_QUERY(.tiles = one),
                              subject->facts, error);
  }
  g_autofree char *name = pva_subject_name(subject->report, subject->link);
  if (!name)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has nothing like it."));
  pva_facts_heading(subject->facts, "%s", noun_of(subject->report, kind));
  pva_facts_text(subject->facts, _("Name"), *name ? name : _("(unnamed)"));
  if (kind == PVA_LINK_VARIABLE)
    return describe_variable(subject, error);
  if (kind == PVA_LINK_TENSOR) {
    describe_tensor(subject);
  } else if (kind == PVA_LINK_CATEGORY) {
    const char *description = pva_report_categories(subject->report, NULL)->categories[subject->link.id].description;
    if (description)
      pva_facts_text(subject->facts, NULL, description);
    add_spread(subject);
  } else {
    describe_code(subject);
  }
  return TRUE;
}

PvaFacts *pva_subject_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(PvaSelectedTiles) selected = {0};
  if (!pva_selected_tiles_init(&selected, report, query, error))
    return NULL;
  g_autoptr(PvaFacts) facts = pva_facts_new();
  return describe(&(Subject){report, query->subject, selected.columns[0].tiles, facts}, query, error)
             ? g_steal_pointer(&facts)
             : NULL;
}
