#include "pva/analysis/plan/wording.h"

#include "pva/analysis/insights/peak.h"
#include "pva/model/debug/framework.h"

#define MAX_ARGUMENTS_NAMED 6

typedef struct {
  const PvaInventory *inventory;
  const PvaEffects *effects;
  guint32 largest;  /* of the items that it shrinks, at the peak; or PVA_NONE */
  gint64 at_peak;   /* of all those */
  GPtrArray *names; /* of the scopes, arguments or tensors that it is about */
} Subject;

static const char *take(PvaStrings *strings, char *text) {
  const char *kept = pva_strings_keep(strings, text);
  g_free(text);
  return kept;
}

static void measure_subject(Subject *subject, const gint64 *at_peak) {
  const PvaInventory *inventory = subject->inventory;
  g_autofree guint8 *is_counted = g_new0(guint8, inventory->n_items + 1);
  for (guint i = 0; i < subject->effects->effects->len; i++) {
    const PvaEffect *effect = &g_array_index(subject->effects->effects, PvaEffect, i);
    guint32 id = effect->is_donated ? inventory->items[effect->item].updates : effect->item;
    if (effect->added > 0 || effect->until || is_counted[id] || at_peak[id] <= 0)
      continue;
    is_counted[id] = TRUE;
    subject->at_peak = pva_add(subject->at_peak, at_peak[id]);
    subject->largest = subject->largest == PVA_NONE || at_peak[id] > at_peak[subject->largest] ? id : subject->largest;
  }
}

static int by_position(gconstpointer a, gconstpointer b, gpointer data) {
  const PvaInventory *inventory = data;
  guint32 positions[2];
  for (guint i = 0; i < 2; i++) {
    guint32 context = pva_tensor_context(inventory->tensors, *(const guint32 *)(i ? b : a));
    const PvaNode *node = pva_graph_find_context(inventory->graph, context);
    positions[i] = node ? node->parameter : PVA_NONE;
  }
  return PVA_COMPARE(positions[0], positions[1]);
}

/* "p['emb']" is part of the argument p. */
static void list_names(Subject *subject) {
  const PvaEffects *effects = subject->effects;
  for (guint i = 0; effects->scopes && i < effects->scopes->parts->len; i++)
    g_ptr_array_add(subject->names, g_strdup(effects->scopes->parts->pdata[i]));
  PvaAdviceKind kind = effects->change.kind;
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; (kind == PVA_ADVICE_DONATE || kind == PVA_ADVICE_PADDING) && i < effects->effects->len; i++) {
    const PvaItem *item = &subject->inventory->items[g_array_index(effects->effects, PvaEffect, i).item];
    g_array_append_vals(ids, kind == PVA_ADVICE_DONATE ? &item->updates : &item->leader, 1);
  }
  g_array_sort_with_data(ids, by_position, (gpointer)subject->inventory);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < ids->len; i++) {
    const char *name = pva_item_name(subject->inventory, g_array_index(ids, guint32, i));
    char *own = g_strndup(name, kind == PVA_ADVICE_DONATE ? strcspn(name, "[.") : strlen(name));
    if (g_hash_table_add(seen, own))
      g_ptr_array_add(subject->names, g_strdup(own));
  }
}

static char *name_scope(const char *path) {
  static const char loop[] = "while/body";
  g_autoptr(GString) text = g_string_new(path);
  gboolean is_body = g_str_has_suffix(path, loop);
  g_string_truncate(text, text->len - (is_body ? MIN(sizeof loop, text->len) : 0));
  g_string_replace(text, "while/body/", "", 0);
  if (!is_body)
    return g_strdup(text->len ? text->str : _("the model"));
  return text->len ? g_strdup_printf(_("the body of the loop in %s"), text->str) : g_strdup(_("the loop’s body"));
}

/* "layer_0 and 5 more" */
static char *name_subject(const Subject *subject) {
  const GPtrArray *names = subject->names;
  if (names->len == 0)
    return g_strdup("");
  if (subject->effects->scopes && g_str_equal(subject->effects->change.subject, "*"))
    return name_scope("");
  g_autofree char *first = subject->effects->scopes ? name_scope(names->pdata[0]) : g_strdup(names->pdata[0]);
  if (names->len == 1)
    return g_steal_pointer(&first);
  g_autofree char *second = subject->effects->scopes ? name_scope(names->pdata[1]) : g_strdup(names->pdata[1]);
  return names->len == 2
             ? g_strdup_printf(_("%s and %s"), first, second)
             : g_strdup_printf(ngettext("%s and %u more", "%s and %u more", names->len - 1), first, names->len - 1);
}

static char *join(const GPtrArray *names, const char *separator) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < names->len; i++)
    g_string_append_printf(text, "%s%s", i ? separator : "", (const char *)names->pdata[i]);
  return g_string_free(text, FALSE);
}

static char *write_title(const Subject *subject) {
  const PvaInventory *inventory = subject->inventory;
  const PvaPlanChange *change = &subject->effects->change;
  g_autofree char *name = change->kind == PVA_ADVICE_DONATE && subject->names->len <= MAX_ARGUMENTS_NAMED
                              ? join(subject->names, ", ")
                              : name_subject(subject);
  guint number = change->number;
  switch (change->kind) {
  case PVA_ADVICE_PROFILER:
    return g_strdup(_("Leave out the profiler’s instrumentation"));
  case PVA_ADVICE_DONATE:
    return *name ? g_strdup_printf(ngettext("Donate the argument %s", "Donate the arguments %s", subject->names->len),
                                   name)
                 : g_strdup(_("Donate arguments"));
  case PVA_ADVICE_PADDING:
    return g_strdup(_("Avoid the padding of layouts"));
  case PVA_ADVICE_SPREAD:
    return g_strdup_printf(_("Spread %s over more tiles"), change->subject);
  case PVA_ADVICE_BATCH:
    return g_strdup_printf(_("Use a batch of %u"), number);
  case PVA_ADVICE_MICRO_BATCH:
    if (!inventory->is_training)
      return g_strdup_printf(_("Compute the batch in %u pieces"), number);
    return g_strdup_printf(inventory->is_accumulating ? _("Divide each micro-batch into %u")
                                                      : _("Run the batch as %u micro-batches"),
                           number);
  case PVA_ADVICE_RECOMPUTE:
    return g_strdup_printf(_("Recompute %s"), name);
  case PVA_ADVICE_SPLIT:
    return g_strdup_printf(_("Compute %s in %u pieces"), name, number);
  case PVA_ADVICE_SHARD:
    return g_strdup_printf(_("Shard the optimiser’s state over %u replicas"), number);
  case PVA_ADVICE_OFFLOAD:
    return pva_change_is_of_optimiser(change) ? g_strdup(_("Keep the optimiser’s state on the host"))
                                              : g_strdup_printf(_("Keep the activations of %s on the host"), name);
  default:
    return g_strdup_printf(_("Compute %s in 16 bits"), name);
  }
}

static const char *explain(const Subject *subject) {
  const PvaInventory *inventory = subject->inventory;
  switch (subject->effects->change.kind) {
  case PVA_ADVICE_PROFILER:
    return _("The profiler’s counters and buffer hold %s at the peak. You still get a memory report without them.");
  case PVA_ADVICE_DONATE:
    return _("The step returns new values for %s of arguments, and holds the old beside the new. Donated, they share "
             "their memory, and the old values cannot be used afterwards.");
  case PVA_ADVICE_PADDING:
    return _("Padded tensors hold %s at the peak. Make the padded dimension a multiple of the tile, merge it with "
             "another, or move a longer one into its place.");
  case PVA_ADVICE_SPREAD:
    return _(
        "It lies on few tiles, with %s on the fullest. Mapped evenly, it takes the same on every tile of its IPU.");
  case PVA_ADVICE_BATCH:
    return _("%s of the peak grows with the batch.");
  case PVA_ADVICE_MICRO_BATCH:
    return inventory->is_training
               ? _("%s of the peak grows with the batch. Adding up the gradients gives the same update, unless a layer "
                   "takes statistics over the batch.")
               : _("%s of the peak grows with the batch. Its rows can be computed apart, unless they depend on each "
                   "other.");
  case PVA_ADVICE_RECOMPUTE:
    return _("Its activations hold %s at the peak. Keep only the input, and run the forward pass again when the "
             "backward pass needs the rest.");
  case PVA_ADVICE_SPLIT:
    return _("Its intermediate results hold %s at the peak. In pieces, only one piece of them is live at a time.");
  case PVA_ADVICE_SHARD:
    return _("Every replica holds the same state, %s at the peak, and needs to update only its own part.");
  case PVA_ADVICE_OFFLOAD:
    return _("That is %s at the peak, which is copied to the host and back in every step.");
  default:
    return _("Its float32 tensors hold %s at the peak. Use 16 bits where the model’s accuracy allows it.");
  }
}

static gboolean has_checkpoint(const Subject *subject) {
  const PvaInventory *inventory = subject->inventory;
  for (guint32 step = 0; inventory->graph && step < inventory->n_steps; step++) {
    const PvaNode *node = pva_graph_find_program(inventory->graph, inventory->liveness->steps[step].program);
    if (node && node->is_recomputed && subject->effects->scopes->part_of[inventory->steps[step].scope] != PVA_NONE)
      return TRUE;
  }
  return FALSE;
}

static char *write_reason(const Subject *subject) {
  const PvaInventory *inventory = subject->inventory;
  PvaAdviceKind kind = subject->effects->change.kind;
  if (pva_change_is_futile(inventory, kind))
    return g_strdup(kind == PVA_ADVICE_HALVE
                        ? _("This frees nothing on the CPU, where XLA converts 16 bits back and may need more.")
                        : _("This frees nothing on the CPU, whose memory is the host’s."));
  if (subject->effects->effects->len == 0)
    return g_strdup(_("Nothing in the report would change."));
  GString *reason = g_string_new(NULL);
  g_string_printf(reason, explain(subject), PVA_SIZE(subject->at_peak));
  if (kind == PVA_ADVICE_RECOMPUTE && has_checkpoint(subject))
    g_string_append(g_string_append_c(reason, ' '),
                    pva_report_target(inventory->report)->device.kind == PVA_DEVICE_CPU
                        ? _("It has a checkpoint already, which the CPU’s compiler undoes without this flag.")
                        : _("It has a checkpoint already, whose policy keeps these."));
  const PvaTensor *largest = pva_tensors_get(inventory->tensors, subject->largest);
  if (largest && kind == PVA_ADVICE_PADDING && largest->padding)
    g_string_append_printf(reason, " %s", largest->padding);
  else if (largest && kind != PVA_ADVICE_SPREAD && kind != PVA_ADVICE_PROFILER &&
           pva_report_has(inventory->report, PVA_HAS_USER_NAMES))
    g_string_append_printf(g_string_append_c(reason, ' '), _("The largest is %s."), largest->name);
  g_autofree char *batch = pva_describe_batch(inventory);
  if ((kind == PVA_ADVICE_MICRO_BATCH || kind == PVA_ADVICE_BATCH) && batch)
    g_string_append_printf(reason, " %s", batch);
  return g_string_free(reason, FALSE);
}

PvaAdvice pva_describe_change(const PvaInventory *inventory, const PvaEffects *effects, const gint64 *at_peak,
                              PvaStrings *strings) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  Subject subject = {inventory, effects, PVA_NONE, 0, names};
  measure_subject(&subject, at_peak);
  list_names(&subject);
  g_autoptr(GString) flags = g_string_new(NULL);
  pva_plan_change_append_flags(&effects->change, flags);
  g_autofree char *list = join(names, "\n");
  guint32 tile = inventory->memory->worst_tile;
  PvaAdvice advice = {
      .kind = effects->change.kind == PVA_ADVICE_MICRO_BATCH && !inventory->is_training ? PVA_ADVICE_SPLIT
                                                                                        : effects->change.kind,
      .title = take(strings, write_title(&subject)),
      .reason = take(strings, write_reason(&subject)),
      .saving = PVA_MISSING,
      .link = subject.largest == PVA_NONE ? PVA_LINK(TILE, tile) : PVA_LINK_ON(TENSOR, subject.largest, tile),
      .change = take(strings, pva_write_change(inventory, &effects->change, list)),
      .flags = pva_strings_keep(strings, flags->str),
      .members = names->len > 2 ? pva_strings_keep(strings, list) : NULL,
  };
  if (subject.largest != PVA_NONE) {
    advice.tensor = pva_item_name(inventory, subject.largest);
    advice.origin = pva_origin_of(inventory->debug, pva_tensor_context(inventory->tensors, subject.largest), strings);
  }
  return advice;
}

char *pva_describe_batch(const PvaInventory *inventory) {
  if (inventory->batch_input == PVA_NONE)
    return NULL;
  return g_strdup_printf(_("The batch is taken to be %s, the first dimension of %s."),
                         pva_exact(PVA_UNIT_COUNT, inventory->batch).text,
                         pva_item_name(inventory, inventory->batch_input));
}

char *pva_describe_largest_batch(const PvaInventory *inventory, gint64 batch) {
  gint64 last_digit = 1;
  while (batch / last_digit >= 1000)
    last_digit *= 10;
  batch -= batch % last_digit;
  gboolean is_limited = pva_report_target(inventory->report)->device.kind == PVA_DEVICE_GPU &&
                        pva_report_framework(inventory->report) == PVA_FRAMEWORK_JAX;
  return g_strdup_printf(is_limited ? _("The largest batch that fits is about %s, if XLA_PYTHON_CLIENT_MEM_FRACTION "
                                        "lets JAX use all of that memory.")
                                    : _("The largest batch that fits is about %s."),
                         pva_exact(PVA_UNIT_COUNT, batch).text);
}

char *pva_describe_outcome(const PvaInventory *inventory, PvaOutcome outcome) {
  gboolean has_tiles = pva_report_has(inventory->report, PVA_HAS_TILES);
  gint64 before = inventory->memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][inventory->memory->worst_tile];
  if (outcome.n_over > 0 && has_tiles)
    return g_strdup_printf(ngettext("Still %s tile over", "Still %s tiles over", outcome.n_over),
                           pva_exact(PVA_UNIT_COUNT, outcome.n_over).text);
  if (outcome.n_over > 0)
    return g_strdup_printf(_("Still %s over"), PVA_SIZE(outcome.bytes - inventory->capacity));
  if (inventory->capacity != PVA_MISSING && before > inventory->capacity)
    return g_strdup(outcome.bytes > pva_capacity_with_margin(inventory->capacity) ? _("It might just fit")
                                                                                  : _("It would fit"));
  return g_strdup_printf(has_tiles ? _("The fullest tile would need %s") : _("It would need %s"),
                         PVA_SIZE(outcome.bytes));
}
