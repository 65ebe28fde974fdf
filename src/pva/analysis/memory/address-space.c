#include "pva/analysis/memory/address-space.h"

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/model/figures.h"

#define MAX_LISTED_RANGES 3

static void find_gaps(PvaAddressSpace *space) {
  for (guint i = 0; i < space->variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(space->variables, i);
    if (variable->offset > space->end)
      g_array_append_vals(space->gaps, &(PvaGap){space->end, variable->offset}, 1);
    space->end = MAX(space->end, variable->offset + variable->bytes);
  }
}

static void mark_constraints(PvaAddressSpace *space, PvaIdList list, PvaRelation relation) {
  guint32 subject = pva_variables_nth(space->variables, space->subject)->id;
  g_autoptr(GArray) ids = pva_report_read_ids(space->report, list, subject, NULL);
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  for (guint i = 0; ids && i < ids->len; i++)
    g_hash_table_add(listed, GUINT_TO_POINTER(g_array_index(ids, guint32, i)));
  for (guint i = 0; i < space->variables->variables->len; i++)
    if (g_hash_table_contains(listed, GUINT_TO_POINTER(pva_variables_nth(space->variables, i)->id)))
      space->relations[i] |= relation;
}

static void relate(PvaAddressSpace *space, const PvaVariable *subject) {
  space->subject = subject - pva_variables_nth(space->variables, 0);
  for (guint i = 0; space->liveness && i < space->variables->variables->len; i++)
    if (pva_liveness_interferes(space->liveness, subject->live_class,
                                pva_variables_nth(space->variables, i)->live_class))
      space->relations[i] = PVA_RELATION_INTERFERES;
  mark_constraints(space, PVA_IDS_ELEMENT_CONSTRAINTS, PVA_RELATION_BANK);
  mark_constraints(space, PVA_IDS_REGION_CONSTRAINTS, PVA_RELATION_REGION);
  space->relations[space->subject] = PVA_RELATION_SELF;
}

PvaAddressSpace *pva_address_space_new(PvaReport *report, const PvaQuery *query, GError **error) {
  gboolean has_subject = query->subject.kind == PVA_LINK_VARIABLE;
  g_auto(PvaSelectedTiles) selected = {0};
  if (!has_subject && !pva_selected_tiles_init(&selected, report, query, error))
    return NULL;
  guint32 tile = has_subject ? query->subject.tile : pva_worst_tile_of(report, selected.columns[0].tiles, error);
  PvaVariables *variables = has_subject || tile != PVA_NONE ? pva_report_read_variables(report, tile, error) : NULL;
  if (!variables)
    return NULL;
  PvaAddressSpace *space = g_new(PvaAddressSpace, 1);
  *space = (PvaAddressSpace){
      .report = pva_report_ref(report),
      .variables = variables,
      .liveness = pva_report_liveness(report, NULL),
      .categories = pva_report_categories(report, NULL),
      .tensors = pva_report_tensors(report, NULL),
      .gaps = g_array_new(FALSE, FALSE, sizeof(PvaGap)),
      .subject = PVA_NONE,
      .relations = g_new0(guint8, variables->variables->len + 1),
  };
  find_gaps(space);
  const PvaVariable *subject = has_subject ? pva_variables_find(variables, query->subject.id) : NULL;
  if (subject)
    relate(space, subject);
  return space;
}

void pva_address_space_free(PvaAddressSpace *space) {
  if (!space)
    return;
  pva_variables_unref(space->variables);
  g_array_unref(space->gaps);
  g_free(space->relations);
  pva_report_unref(space->report);
  g_free(space);
}

const char *pva_lifetime_text(const PvaLiveness *liveness, guint32 live_class, PvaText *buffer) {
  if (!liveness || live_class >= liveness->n_classes)
    return NULL;
  if (pva_liveness_is_always_live(liveness, live_class))
    return _("Always");
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(liveness, live_class, &n_ranges);
  g_autoptr(GString) text = g_string_new(n_ranges ? "" : _("Never"));
  for (guint i = 0; i < MIN(n_ranges, MAX_LISTED_RANGES); i++) {
    g_string_append_printf(text, "%s%u", i ? ", " : "", ranges[i].steps.first);
    if (ranges[i].steps.end - ranges[i].steps.first > 1)
      g_string_append_printf(text, "–%u", ranges[i].steps.end - 1);
  }
  g_snprintf(buffer->text, sizeof buffer->text, "%s%s", text->str, n_ranges > MAX_LISTED_RANGES ? ", …" : "");
  return buffer->text;
}

gint64 pva_address_of(PvaReport *report, gint64 offset) {
  return pva_add(pva_report_target(report)->base_address, offset);
}

guint32 pva_bank_of(PvaReport *report, gint64 offset) {
  const PvaTarget *target = pva_report_target(report);
  if (!target->bank_offsets ||
      (pva_target_bytes_per_tile(target) != PVA_MISSING && offset >= pva_target_bytes_per_tile(target)))
    return PVA_NONE;
  guint32 n_below = 0;
  while (n_below < target->bank_offsets->len && g_array_index(target->bank_offsets, gint64, n_below) <= offset)
    n_below++;
  return n_below ? n_below - 1 : PVA_NONE;
}

guint32 pva_variable_context(const PvaTensors *tensors, const PvaVariable *variable) {
  const PvaTensor *tensor = pva_tensors_get(tensors, variable->tensor);
  return tensor ? tensor->context : 0;
}

/* The report does not say which variables a holding is made of. They are those of its live class that name the tensor,
 * or are of the category that it stands for; failing that, the one with the holding's very size. */
static void find_holding(PvaReport *report, const PvaVariables *variables, const PvaHolding *holding, const char *name,
                         guint8 *pieces) {
  guint32 category = pva_categories_find(pva_report_categories(report, NULL), name);
  guint32 same_size = PVA_NONE;
  gboolean is_found = FALSE;
  for (guint i = 0; i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    if (variable->live_class != holding->live_class || variable->bytes > holding->bytes)
      continue;
    gboolean is_named = g_str_has_prefix(variable->name, name) && strchr("#", variable->name[strlen(name)]);
    if (variable->tensor == holding->tensor || (category != PVA_NONE && variable->category == category) ||
        (is_named && variable->tensor == PVA_NONE))
      pieces[i] = is_found = TRUE;
    else if (variable->bytes == holding->bytes && same_size == PVA_NONE)
      same_size = i;
  }
  if (!is_found && same_size != PVA_NONE)
    pieces[same_size] = TRUE;
}

guint8 *pva_find_pieces(PvaReport *report, const PvaVariables *variables, guint32 tensor) {
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  guint8 *pieces = g_new0(guint8, variables->variables->len + 1);
  guint n_holdings = 0;
  const PvaHolding *holdings = tensors ? pva_tensors_holdings(tensors, variables->tile, &n_holdings) : NULL;
  for (guint i = 0; i < n_holdings; i++)
    if (holdings[i].tensor == tensor)
      find_holding(report, variables, &holdings[i], pva_tensors_title(tensors, tensor), pieces);
  return pieces;
}

guint32 pva_tensor_holding(PvaReport *report, PvaLink link) {
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  g_autoptr(PvaVariables) variables = tensors ? pva_report_read_variables(report, link.tile, NULL) : NULL;
  const PvaVariable *variable = variables ? pva_variables_find(variables, link.id) : NULL;
  if (!variable)
    return PVA_NONE;
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(tensors, link.tile, &n_holdings);
  g_autofree guint8 *pieces = g_new0(guint8, variables->variables->len);
  for (guint i = 0; i < n_holdings; i++)
    if (holdings[i].live_class == variable->live_class && holdings[i].tensor == variable->tensor)
      return variable->tensor;
  for (guint i = 0; i < n_holdings; i++) {
    if (holdings[i].live_class != variable->live_class)
      continue;
    find_holding(report, variables, &holdings[i], pva_tensors_title(tensors, holdings[i].tensor), pieces);
    if (pieces[variable - pva_variables_nth(variables, 0)])
      return holdings[i].tensor;
  }
  return PVA_NONE;
}
