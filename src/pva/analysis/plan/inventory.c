#include "pva/analysis/plan/inventory.h"

#include "pva/analysis/insights/peak.h"
#include "pva/base/names.h"
#include "pva/model/debug/describe.h"

GArray *pva_item_sizes(const PvaInventory *inventory, guint32 id) {
  const char *shape = pva_debug_shape(inventory->debug, pva_tensor_context(inventory->tensors, id));
  if (!shape || *shape != '[')
    return NULL;
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (char *at = (char *)shape; *(at += strcspn(at, G_CSET_DIGITS));)
    g_array_append_vals(sizes, &(gint64){g_ascii_strtoll(at, &at, 10)}, 1);
  return sizes;
}

guint64 pva_size_key(gint64 size) {
  return size == 1 ? 0 : pva_key_mix(1, size);
}

static void read_shape(const PvaInventory *inventory, guint32 id) {
  PvaItem *item = &inventory->items[id];
  g_autoptr(GArray) sizes = pva_item_sizes(inventory, id);
  item->leading = sizes && sizes->len ? g_array_index(sizes, gint64, 0) : PVA_MISSING;
  item->elements = sizes ? 1 : PVA_MISSING;
  item->shape_key = sizes != NULL;
  for (guint i = 0; sizes && i < sizes->len; i++) {
    item->shape_key += pva_size_key(g_array_index(sizes, gint64, i));
    item->elements = pva_multiply(item->elements, g_array_index(sizes, gint64, i));
  }
}

static void describe_item(PvaInventory *inventory, guint32 id) {
  const PvaTensor *tensor = pva_tensors_get(inventory->tensors, id);
  PvaItem *item = &inventory->items[id];
  *item = (PvaItem){id, .life = {PVA_NONE, 0}, .loop = PVA_NONE, .updates = PVA_NONE};
  read_shape(inventory, id);
  if (!tensor)
    return;
  const char *type = pva_debug_type(inventory->debug, tensor->context);
  const char *scope = pva_debug_scope(inventory->debug, tensor->context);
  item->kind = tensor->kind;
  item->is_stack = tensor->is_stack;
  item->is_users = pva_tensor_is_users(inventory->report, inventory->tensors, id);
  item->is_float32 = pva_type_is_float32(type);
  item->is_integer = type && (pva_text_matches(type, "int") || (strchr("su", *type) && g_ascii_isdigit(type[1])));
  if (inventory->graph) {
    item->scope = pva_strings_add(inventory->scopes, scope);
    return;
  }
  gboolean is_backward = FALSE;
  if (item->is_users)
    item->scope = pva_scope_of_path(inventory, scope && strchr(scope, '/') ? scope : tensor->name, &is_backward);
  item->is_backward = is_backward || pva_text_matches(tensor->name, "grad");
}

static void read_lives(PvaInventory *inventory) {
  const PvaLiveness *liveness = inventory->liveness;
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(inventory->tensors, inventory->graph ? 0 : PVA_NONE, &n_holdings);
  for (guint i = 0; i < n_holdings; i++) {
    PvaItem *item = &inventory->items[holdings[i].tensor];
    guint n_ranges = 0;
    const PvaLiveRange *ranges = pva_liveness_ranges(liveness, holdings[i].live_class, &n_ranges);
    item->bytes = pva_add(item->bytes, holdings[i].bytes);
    if (pva_liveness_is_always_live(liveness, holdings[i].live_class)) {
      item->is_always_live = TRUE;
      item->life = (PvaRange){0, inventory->n_steps};
    } else if (n_ranges > 0) {
      item->life.first = MIN(item->life.first, ranges[0].steps.first);
      item->life.end = MAX(item->life.end, ranges[n_ranges - 1].steps.end);
    }
  }
  for (guint32 id = 0; id < inventory->n_items; id++)
    inventory->items[id].life.first = MIN(inventory->items[id].life.first, inventory->items[id].life.end);
}

static guint32 find_loop(const PvaInventory *inventory, guint32 step) {
  guint32 low = 0;
  for (guint32 high = inventory->loops->len; low < high;) {
    guint32 middle = low + (high - low) / 2;
    if (pva_inventory_loop(inventory, middle).end <= step)
      low = middle + 1;
    else
      high = middle;
  }
  return low < inventory->loops->len && pva_inventory_loop(inventory, low).first <= step ? low : PVA_NONE;
}

/* The member that has a context of its own has the scope of what the loop stores, so it stands for the rest. */
static void join_chains(PvaInventory *inventory) {
  g_autoptr(GHashTable) leaders = g_hash_table_new(NULL, NULL);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaTensor *tensor = pva_tensors_get(inventory->tensors, id);
    gpointer chain = GUINT_TO_POINTER(tensor ? tensor->chain : 0);
    if (!chain || inventory->items[id].kind == PVA_TENSOR_ARGUMENT)
      continue;
    if (!g_hash_table_contains(leaders, chain) || pva_debug_maker(inventory->debug, tensor->context) != tensor->context)
      g_hash_table_insert(leaders, chain, GUINT_TO_POINTER(id));
  }
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaTensor *tensor = pva_tensors_get(inventory->tensors, id);
    PvaItem *item = &inventory->items[id];
    if (!tensor || !tensor->chain || item->kind == PVA_TENSOR_ARGUMENT)
      continue;
    item->leader = GPOINTER_TO_UINT(g_hash_table_lookup(leaders, GUINT_TO_POINTER(tensor->chain)));
    PvaItem *leader = &inventory->items[item->leader];
    leader->loop = MIN(leader->loop, find_loop(inventory, item->life.first));
    leader->life = (PvaRange){MIN(leader->life.first, item->life.first), MAX(leader->life.end, item->life.end)};
    leader->kind = item->kind == PVA_TENSOR_RESULT ? item->kind : leader->kind;
    leader->is_stack |= item->is_stack;
    item->bytes = item == leader ? item->bytes : 0;
  }
}

/* A result that overwrites its operand is listed beside it for a step, but takes no more memory. */
static void end_overwritten(PvaInventory *inventory) {
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaTensor *tensor = pva_tensors_get(inventory->tensors, id);
    if (!tensor || !tensor->overwrites || tensor->overwritten >= inventory->n_items)
      continue;
    PvaItem *later = &inventory->items[inventory->items[id].leader];
    PvaItem *earlier = &inventory->items[inventory->items[tensor->overwritten].leader];
    if (earlier->kind == PVA_TENSOR_ARGUMENT && later->kind == PVA_TENSOR_RESULT) {
      earlier->is_updated = earlier->is_donated = later->is_donated = TRUE;
      later->updates = earlier->leader;
    } else if (earlier != later && !earlier->is_always_live && later->life.end >= earlier->life.end) {
      earlier->life.end = CLAMP(later->life.first, earlier->life.first, earlier->life.end);
    }
  }
}

gboolean pva_item_is_stacked(const PvaInventory *inventory, const PvaItem *item) {
  return inventory->loops->len > 0 && !item->is_backward && item->is_stack && item->leading > 1 &&
         pva_item_is_temporary(item) && inventory->steps[item->life.end - 1].is_backward;
}

PvaInventory *pva_inventory_new(PvaReport *report, const PvaPlanRequest *request, GError **error) {
  g_autoptr(PvaInventory) inventory = g_new0(PvaInventory, 1);
  inventory->report = report;
  inventory->reads = g_array_new(FALSE, FALSE, sizeof(guint32));
  inventory->loops = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  inventory->scopes = pva_strings_new();
  if (!(inventory->memory = pva_report_memory(report, error)) ||
      !(inventory->liveness = pva_report_liveness(report, error)) ||
      !(inventory->tensors = pva_report_tensors(report, error)))
    return NULL;
  if (inventory->liveness->n_steps == 0 || inventory->memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS] == PVA_MISSING) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say what is live there."));
    return NULL;
  }
  inventory->programs = pva_report_programs(report, NULL);
  inventory->debug = pva_report_debug(report, NULL);
  inventory->graph = pva_report_has(report, PVA_HAS_VERTICES) ? NULL : pva_report_graph(report, NULL);
  inventory->capacity = request->capacity ? request->capacity : pva_target_bytes_per_tile(pva_report_target(report));
  inventory->n_steps = inventory->liveness->n_steps;
  inventory->steps = g_new0(PvaPlanStep, inventory->n_steps);
  inventory->n_items = inventory->tensors->tensors->len;
  inventory->items = g_new(PvaItem, inventory->n_items + 1);
  pva_read_passes(inventory);
  for (guint32 id = 0; id < inventory->n_items; id++)
    describe_item(inventory, id);
  read_lives(inventory);
  if (inventory->graph) {
    join_chains(inventory);
    end_overwritten(inventory);
    pva_read_data_flow(inventory);
  }
  return pva_guess_roles(inventory, request->assumed_batch, request->roles, error) ? g_steal_pointer(&inventory) : NULL;
}

void pva_inventory_free(PvaInventory *inventory) {
  g_free(inventory->items);
  g_free(inventory->steps);
  g_array_unref(inventory->reads);
  g_array_unref(inventory->loops);
  pva_strings_free(inventory->scopes);
  g_free(inventory);
}
