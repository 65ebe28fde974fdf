#include "pva/analysis/pipeline/settings.h"
#include "pva/base/table-text.h"
#include "pva/model/memory.h"

static gint64 count_flops(const PvaSplit *split, PvaStageShape stage) {
  const PvaLayers *layers = split->layers;
  gint64 flops = 0;
  gint64 all = layers->rest_flops;
  for (guint32 g = 0; g < layers->groups->len; g++) {
    const PvaLayerGroup *group = pva_layers_group(layers, g);
    all = pva_add(all, group->flops);
    for (guint32 n = MAX(group->layers.first, stage.layers.first); n < MIN(group->layers.end, stage.layers.end); n++)
      flops = pva_add(flops, pva_layer_share(group, n, group->flops));
  }
  return all > 0 && !(stage.recomputes && stage.n_later > 0) ? flops : PVA_MISSING;
}

static void evaluate(PvaSplit *split) {
  const PvaStageCosts *costs = split->costs;
  const PvaLayers *layers = split->layers;
  const PvaLayerGroup evenly = {.layers = {0, split->boundaries.n_stages}};
  split->slowest = split->fullest = 0;
  for (guint32 n = 0; n < split->boundaries.n_stages; n++) {
    PvaStageShape shape = pva_boundaries_stage(&split->boundaries, n);
    PvaSplitStage *stage = &split->stages[n];
    *stage = (PvaSplitStage){shape.layers, PVA_MISSING, PVA_MISSING, PVA_MISSING};
    if (costs->own) {
      stage->bytes = pva_stage_bytes(costs, shape);
      stage->stash_bytes = pva_stage_stash_bytes(costs, shape);
    }
    if (layers->unit != PVA_UNIT_BYTES)
      stage->time = pva_add(pva_stage_time(costs, shape), pva_layer_share(&evenly, n, layers->rest_time));
    stage->flops = layers->unit == PVA_UNIT_FLOPS
                       ? stage->time
                       : pva_add_known(count_flops(split, shape), pva_layer_share(&evenly, n, layers->rest_flops));
    split->slowest = stage->time > split->stages[split->slowest].time ? n : split->slowest;
    split->fullest = stage->bytes > split->stages[split->fullest].bytes ? n : split->fullest;
  }
}

static guint32 count_present_stages(const PvaStageCosts *costs) {
  guint32 n_stages = 1;
  for (guint32 n = 1; costs->devices && n < costs->n_layers; n++)
    n_stages += costs->devices[n] != costs->devices[n - 1];
  return n_stages;
}

PvaSplit *pva_split_new(PvaReport *report, guint32 n_stages, gint64 capacity, GError **error) {
  const PvaStageCosts *costs = pva_report_stage_costs(report, error);
  const PvaLayers *layers = costs ? pva_report_layers(report, error) : NULL;
  if (!layers)
    return NULL;
  if (n_stages > costs->n_layers) {
    g_autofree char *names = pva_layers_describe(layers, (PvaRange){0, costs->n_layers});
    pva_fail(error, PVA_ERROR_USAGE, _("The model has only %u layers (%s), so it cannot have %u stages."),
             costs->n_layers, names, n_stages);
    return NULL;
  }
  PvaSplit *split = g_new(PvaSplit, 1);
  *split = (PvaSplit){pva_report_ref(report), layers, costs,
                      capacity ? capacity : pva_target_bytes_per_tile(pva_report_target(report))};
  const PvaMemory *memory = pva_report_memory(report, NULL);
  split->compiled_bytes = memory ? memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile] : PVA_MISSING;
  if (pva_split_knows_fit(split))
    split->least_stages = pva_find_least_stages(costs, split->capacity);
  if (n_stages == 0)
    n_stages = count_present_stages(costs) > 1 ? count_present_stages(costs) : MAX(split->least_stages, 2);
  split->boundaries = pva_find_best_split(costs, n_stages, split->capacity);
  split->stages = g_new0(PvaSplitStage, n_stages);
  evaluate(split);
  split->best_time = split->stages[split->slowest].time;
  return split;
}

void pva_split_free(PvaSplit *split) {
  pva_boundaries_clear(&split->boundaries);
  g_free(split->stages);
  pva_report_unref(split->report);
  g_free(split);
}

gboolean pva_split_move(PvaSplit *split, guint32 stage, gint64 layer) {
  guint32 *firsts = split->boundaries.firsts;
  g_return_val_if_fail(stage > 0 && stage < split->boundaries.n_stages, FALSE);
  layer = CLAMP(layer, firsts[stage - 1] + 1, firsts[stage + 1] - 1);
  if (layer == firsts[stage])
    return FALSE;
  firsts[stage] = layer;
  evaluate(split);
  return TRUE;
}

gboolean pva_split_move_all(PvaSplit *split, const PvaIdSet *firsts) {
  guint32 n_stages = split->boundaries.n_stages;
  if (!firsts || firsts->n_ids != n_stages + 1 || pva_id_set_nth(firsts, n_stages) != split->layers->n_layers)
    return FALSE;
  for (guint32 n = 1; n < n_stages; n++)
    split->boundaries.firsts[n] = pva_id_set_nth(firsts, n);
  evaluate(split);
  return TRUE;
}

char *pva_split_headline(const PvaSplit *split) {
  guint32 n = split->boundaries.n_stages;
  PvaText bytes = pva_short(PVA_UNIT_BYTES, split->stages[split->fullest].bytes);
  PvaText capacity = pva_short(PVA_UNIT_BYTES, split->capacity);
  if (pva_split_is_over(split, split->fullest))
    return g_strdup_printf(ngettext("In %u stage it would not fit: stage %u needs about %s of %s",
                                    "In %u stages it would not fit: stage %u needs about %s of %s", n),
                           n, split->fullest, bytes.text, capacity.text);
  if (pva_split_knows_fit(split))
    return g_strdup_printf(ngettext("In %u stage it would fit: stage %u needs the most, about %s of %s",
                                    "In %u stages it would fit: stage %u needs the most, about %s of %s", n),
                           n, split->fullest, bytes.text, capacity.text);
  if (split->costs->own)
    return g_strdup_printf(ngettext("In %u stage, stage %u needs the most memory: about %s",
                                    "In %u stages, stage %u needs the most memory: about %s", n),
                           n, split->fullest, bytes.text);
  return g_strdup_printf(ngettext("The model in %u stage", "The model in %u stages", n), n);
}

G_GNUC_PRINTF(2, 3) static void say(GStrvBuilder *findings, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_strv_builder_add(findings, text);
}

static PvaText with_noun(PvaUnit unit, gint64 time) {
  PvaText text = pva_amount(unit, time);
  if (unit == PVA_UNIT_FLOPS)
    g_snprintf(text.text, sizeof text.text, _("%s FLOPs"), pva_short(unit, time).text);
  return text;
}

static void say_time(GStrvBuilder *findings, const PvaSplit *split) {
  const PvaLayers *layers = split->layers;
  gint64 slowest = split->stages[split->slowest].time;
  gint64 all = 0;
  for (guint32 n = 0; n < split->boundaries.n_stages; n++)
    all = pva_add(all, split->stages[n].time);
  if (slowest == PVA_MISSING)
    say(findings, _("The report has neither times nor FLOPs, so the stages are balanced by memory."));
  else if (split->boundaries.n_stages > 1)
    say(findings, _("Stage %u is the slowest, with %s, or %s of the work of all stages."), split->slowest,
        with_noun(layers->unit, slowest).text, pva_short(PVA_UNIT_RATIO, pva_ratio(slowest, all)).text);
  if (slowest > split->best_time)
    say(findings, _("In the split that was found, the slowest has %s."),
        with_noun(layers->unit, split->best_time).text);
  if (layers->unit == PVA_UNIT_FLOPS && layers->lacks_flops)
    say(findings, _("The FLOPs of some operations are not known, and are left out."));
  if (layers->unit == PVA_UNIT_CYCLES && !layers->is_measured)
    say(findings, _("The cycles are the compiler’s estimates."));
}

static void say_memory(GStrvBuilder *findings, const PvaSplit *split) {
  const PvaTarget *target = pva_report_target(split->report);
  if (!split->costs->own) {
    say(findings, _("The stages’ memory is not known. %s"), split->costs->no_memory);
    return;
  }
  if (split->capacity == PVA_MISSING)
    say(findings, _("Whether that fits is not known, since the report states no capacity."));
  else if (split->least_stages == 1)
    say(findings, _("The model fits without being split."));
  else if (split->least_stages)
    say(findings, _("The least number of stages that fits is %u."), split->least_stages);
  else
    say(findings, _("No number of stages fits."));
  if (split->boundaries.n_stages == 1)
    return;
  if (split->boundaries.recomputes)
    say(findings, _("To save memory, each stage but the last stashes only its input and runs its forward pass again."));
  if (!split->layers->graph)
    say(findings, _("Memory is that of each IPU’s fullest tile, with the report’s batch as the micro-batch."));
  else if (split->layers->is_training && split->layers->micro_batches == 1)
    say(findings, _("Memory is for the whole batch on its way at once, and for adding up the gradients."));
  if (split->layers->graph && target->n_devices > 1)
    say(findings, _("Each stage takes %u devices, as the whole model does now."), target->n_devices);
}

/* For a report that is split already. */
static void say_present(GStrvBuilder *findings, const PvaSplit *split) {
  const PvaStageCosts *costs = split->costs;
  g_auto(PvaBoundaries) now = {count_present_stages(costs), g_new0(guint32, costs->n_layers + 1)};
  if (now.n_stages == 1 || split->layers->unit == PVA_UNIT_BYTES)
    return;
  for (guint32 n = 1, stage = 1; n <= costs->n_layers; n++)
    if (n == costs->n_layers || costs->devices[n] != costs->devices[n - 1])
      now.firsts[stage++] = n;

  gint64 slowest = pva_add(pva_boundaries_slowest(costs, &now), split->layers->rest_time / now.n_stages);

  say(findings, _("As compiled it has %u stages, of which the slowest has %s and the fullest needs %s."), now.n_stages,
      with_noun(split->layers->unit, slowest).text, pva_short(PVA_UNIT_BYTES, split->compiled_bytes).text);
}

GStrv pva_split_findings(const PvaSplit *split) {
  g_autoptr(GStrvBuilder) findings = g_strv_builder_new();
  say_time(findings, split);
  say_present(findings, split);
  say_memory(findings, split);
  return g_strv_builder_end(findings);
}

PvaTable *pva_split_to_table(const PvaSplit *split) {
  static const PvaColumn columns[] = {{"stage", N_("Pipeline stage"), PVA_UNIT_ID},
                                      {"layers", N_("Layers"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                      {"bytes", N_("Memory"), PVA_UNIT_BYTES},
                                      {"stash_bytes", N_("Stash and boundaries"), PVA_UNIT_BYTES}};
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  PvaUnit unit = split->layers->unit;
  if (unit == PVA_UNIT_FLOPS)
    pva_table_add_column(table, (PvaColumn){"flops", _("FLOPs"), unit});
  else if (unit != PVA_UNIT_BYTES)
    pva_table_add_column(table, (PvaColumn){pva_unit_key(unit), _(pva_unit_title(unit)), unit});
  for (guint32 n = 0; n < split->boundaries.n_stages; n++) {
    const PvaSplitStage *stage = &split->stages[n];
    g_autofree char *layers = pva_layers_describe(split->layers, stage->layers);
    const PvaCell cells[] = {PVA_NUMBER(n), PVA_TEXT(layers), PVA_NUMBER(stage->bytes), PVA_NUMBER(stage->stash_bytes),
                             PVA_NUMBER(stage->time)};
    pva_table_add_row(table, PVA_NO_LINK, 0, cells, table->n_columns);
  }
  return table;
}

static void append_line(GString *out, const char *indent, const char *text) {
  pva_append_printable(g_string_append(out, indent), text);
  g_string_append_c(out, '\n');
}

char *pva_split_to_text(const PvaSplit *split) {
  GString *out = g_string_new(NULL);
  g_autofree char *headline = pva_split_headline(split);
  g_auto(GStrv) findings = pva_split_findings(split);
  g_autoptr(PvaTable) table = pva_split_to_table(split);
  g_autofree char *settings = pva_split_settings(split);
  append_line(out, "", headline);
  for (GStrv finding = findings; *finding; finding++)
    append_line(out, "  ", *finding);
  pva_table_write_plain(table, 0, g_string_append_c(out, '\n'));
  if (settings) {
    g_auto(GStrv) lines = g_strsplit(settings, "\n", -1);
    g_string_append_printf(out, "\n%s\n", pva_split_framework(split));
    for (GStrv line = lines; *line; line++)
      append_line(out, "  ", *line);
  }
  return g_string_free(out, FALSE);
}
