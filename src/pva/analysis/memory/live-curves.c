#include "pva/analysis/memory/live-curves.h"

#include "pva/analysis/memory/usage.h"
#include "pva/model/memory.h"
#include "pva/model/tensors.h"

gboolean pva_live_selection_init(PvaSelectedTiles *selected, PvaReport *report, const PvaQuery *query, GError **error) {
  if (!(query->flags & PVA_LIVE_WORST_TILES))
    return pva_selected_tiles_init(selected, report, query, error);
  const PvaMemory *memory = pva_report_memory(report, error);
  if (!memory)
    return FALSE;
  guint32 worst[PVA_N_WORST_TILES];
  PvaRange ranges[PVA_N_WORST_TILES];
  guint n_worst = pva_memory_worst_tiles(memory, worst, PVA_N_WORST_TILES);
  for (guint i = 0; i < n_worst; i++)
    ranges[i] = (PvaRange){worst[i], worst[i] + 1};
  g_autoptr(PvaIdSet) tiles = pva_id_set_new(ranges, n_worst);
  return pva_selected_tiles_init(selected, report, PVA_QUERY(.tiles = tiles), error);
}

/* The device that consists of exactly these tiles, if the report stores its curve; else PVA_NONE. */
static guint32 stated_device(PvaReport *report, const PvaLiveness *liveness, const PvaIdSet *tiles) {
  guint32 size = pva_report_target(report)->tiles_per_device;
  return liveness->device_deltas->len && tiles->n_ranges == 1 && tiles->n_ids == size &&
                 tiles->ranges[0].first % size == 0
             ? tiles->ranges[0].first / size
             : PVA_NONE;
}

gint64 *pva_live_curve(PvaReport *report, const PvaIdSet *tiles, guint32 tensor, gint64 *always_live, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  if (!liveness)
    return NULL;
  /* Using the curves that the report stores avoids reading every variable. */
  const PvaMemory *memory = tensor == PVA_NONE ? pva_report_memory(report, NULL) : NULL;
  guint32 device = tiles ? stated_device(report, liveness, tiles) : PVA_NONE;
  *always_live = memory ? pva_memory_sum(memory, PVA_MEMORY_ALWAYS_LIVE, tiles) : PVA_MISSING;
  if (*always_live != PVA_MISSING && !tiles)
    return g_memdup2(liveness->not_always_live, (liveness->n_steps + 1) * sizeof(gint64));
  if (*always_live != PVA_MISSING && device != PVA_NONE)
    return pva_liveness_device_curve(liveness, device);
  const PvaTensors *tensors = pva_report_tensors(report, error);
  return tensors ? pva_tensors_curve(tensors, liveness, tiles, tensor, always_live) : NULL;
}

gint64 *pva_live_bytes_by_tile(PvaReport *report, guint32 step, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  if (!tensors)
    return NULL;
  if (step >= liveness->n_steps) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has nothing like it."));
    return NULL;
  }
  g_autofree guint8 *is_live = g_new(guint8, liveness->n_classes + 1);
  for (guint32 c = 0; c < liveness->n_classes; c++)
    is_live[c] = pva_liveness_is_live(liveness, c, step);
  gint64 *bytes = g_new0(gint64, tensors->n_tiles + 1);
  for (guint32 tile = 0; tile < tensors->n_tiles; tile++) {
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
    bytes[tile] = tensors->shared_bytes ? -tensors->shared_bytes[step] : 0;
    for (guint i = 0; i < n_holdings; i++)
      if (holdings[i].live_class < liveness->n_classes && is_live[holdings[i].live_class])
        bytes[tile] = pva_add(bytes[tile], holdings[i].bytes);
  }
  return bytes;
}

static const char *step_title(const PvaPrograms *programs, const PvaLiveness *liveness, guint32 step) {
  guint32 program = liveness->steps[step].program;
  return pva_programs_get(programs, program) ? pva_programs_title(programs, program) : "";
}

static guint32 tensor_of(const PvaQuery *query) {
  return query->subject.kind == PVA_LINK_TENSOR && !(query->flags & PVA_LIVE_MARK_SUBJECT) ? query->subject.id
                                                                                           : PVA_NONE;
}

static void add_curve(PvaPlot *plot, PvaSeries like, const gint64 *curve, gint64 constant) {
  gint64 *values = pva_plot_add(plot, like.name, like.ink, like.style, like.stack)->values;
  for (guint32 step = 0; step < plot->n_points; step++)
    values[step] = pva_add(curve ? curve[step] : 0, constant);
}

static gboolean add_whole(PvaPlot *plot, PvaReport *report, const PvaQuery *query, const PvaIdSet *tiles,
                          GError **error) {
  gint64 always_live;
  g_autofree gint64 *curve = pva_live_curve(report, tiles, tensor_of(query), &always_live, error);
  if (!curve)
    return FALSE;
  gboolean with_always = !(query->flags & PVA_LIVE_WITHOUT_ALWAYS);
  if (query->flags & PVA_LIVE_ONE_SERIES) {
    add_curve(plot, (PvaSeries){with_always ? _("Live") : _("Not always live"), PVA_INK_NTH(0)}, curve,
              with_always ? always_live : 0);
    return TRUE;
  }
  if (with_always)
    add_curve(plot, (PvaSeries){_("Always live"), PVA_INK_NTH(0), PVA_SERIES_AREA, 1}, NULL, always_live);
  add_curve(plot, (PvaSeries){_("Not always live"), PVA_INK_NTH(1), PVA_SERIES_AREA, 1}, curve, 0);
  return TRUE;
}

static gboolean add_each(PvaPlot *plot, PvaReport *report, const PvaQuery *query, const PvaSelectedTiles *selected,
                         GCancellable *cancellable, GError **error) {
  gboolean is_stacked = (query->flags & PVA_LIVE_STACKED) != 0;
  g_autofree guint32 *devices = selected->are_devices ? pva_query_ipu_order(report, query) : NULL;
  for (guint32 i = 0; i < (devices ? pva_report_target(report)->n_devices : selected->n_selected); i++) {
    guint32 id = devices ? devices[i] : pva_id_set_nth(selected->ids, i);
    if (!pva_id_set_contains(selected->ids, id))
      continue;
    g_autoptr(PvaIdSet) tiles = pva_selected_tiles_of(selected, report, id);
    gint64 always_live;
    g_autofree gint64 *curve = pva_live_curve(report, tiles, tensor_of(query), &always_live, error);
    if (!curve || g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    PvaText name = pva_tile_or_device_title(report, selected->are_devices, id);
    PvaSeries like = {name.text, PVA_INK_NTH(plot->series->len), is_stacked ? PVA_SERIES_AREA : PVA_SERIES_LINE,
                      is_stacked};
    add_curve(plot, like, curve, query->flags & PVA_LIVE_WITHOUT_ALWAYS ? 0 : always_live);
  }
  return TRUE;
}

static gboolean add_selection_curves(PvaPlot *plot, PvaReport *report, const PvaQuery *query,
                                     const PvaSelectedTiles *selected, GCancellable *cancellable, GError **error) {
  const PvaTarget *target = pva_report_target(report);
  const PvaIdSet *tiles = selected->columns[0].tiles;
  gboolean wants_each = selected->n_selected > 1 && !(query->flags & PVA_LIVE_ONE_SERIES);
  gboolean is_split = wants_each && selected->n_selected <= PVA_MAX_LIVE_CURVES;
  if (!(is_split ? add_each(plot, report, query, selected, cancellable, error)
                 : add_whole(plot, report, query, tiles, error)))
    return FALSE;
  if (wants_each && !is_split)
    plot->note = _("Too many for a curve each: this is their sum");
  guint32 n_tiles = tiles ? tiles->n_ids : target->n_tiles;
  if (is_split && !(query->flags & PVA_LIVE_STACKED))
    n_tiles /= selected->n_selected;
  if (tensor_of(query) == PVA_NONE && !(query->flags & PVA_LIVE_WITHOUT_ALWAYS))
    pva_plot_add_limit(plot, _("Capacity"), pva_multiply(pva_target_bytes_per_tile(target), n_tiles));
  return TRUE;
}

static void mark_lifetime(PvaPlot *plot, PvaReport *report, const PvaIdSet *tiles, guint32 tensor) {
  gint64 always_live;
  g_autofree gint64 *curve = pva_live_curve(report, tiles, tensor, &always_live, NULL);
  if (!curve)
    return;
  g_autofree char *name =
      g_strdup_printf(_("Lifetime of %s"), pva_tensors_title(pva_report_tensors(report, NULL), tensor));
  gint64 *values = pva_plot_add(plot, name, PVA_INK_RUN, PVA_SERIES_MARKS, 0)->values;
  for (guint32 step = 0; step < plot->n_points; step++)
    values[step] = curve[step] > 0 || always_live > 0 ? 0 : PVA_MISSING;
}

static gboolean step_matches(const PvaPrograms *programs, const PvaLiveness *liveness, guint32 step, const char *text) {
  const char *type = programs ? pva_programs_type_name(programs, liveness->steps[step].program) : NULL;
  return pva_text_matches(step_title(programs, liveness, step), text) || (type && pva_text_matches(type, text));
}

static void label_steps(PvaPlot *plot, const PvaPrograms *programs, const PvaLiveness *liveness, const char *filter) {
  guint32 n_matches = 0;
  plot->labels = g_new0(guint32, plot->n_points + 1);
  for (guint32 step = 0; step < plot->n_points; step++) {
    gboolean matches = step_matches(programs, liveness, step, filter);
    n_matches += matches;
    plot->labels[step] = pva_strings_add(plot->strings, step_title(programs, liveness, step));
    for (guint s = 0; !matches && s < plot->series->len; s++)
      pva_plot_series(plot, s)->values[step] = PVA_MISSING;
  }
  if (!filter || !*filter)
    return;
  g_autofree char *note = g_strdup_printf(
      ngettext("%s of %s steps matches “%s”", "%s of %s steps match “%s”", n_matches),
      pva_exact(PVA_UNIT_COUNT, n_matches).text, pva_exact(PVA_UNIT_COUNT, plot->n_points).text, filter);
  plot->note = pva_strings_keep(plot->strings, note);
}

PvaPlot *pva_live_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  g_auto(PvaSelectedTiles) selected = {0};
  if (!liveness || !pva_live_selection_init(&selected, report, query, error))
    return NULL;
  guint32 tensor = tensor_of(query);
  gboolean marks = query->flags & PVA_LIVE_MARK_SUBJECT;
  if (query->subject.kind == PVA_LINK_TENSOR && tensor == PVA_NONE && !marks) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has nothing like it."));
    return NULL;
  }
  g_autofree char *title =
      tensor == PVA_NONE
          ? g_strdup(_("Live memory"))
          : g_strdup_printf(_("Live memory of %s"), pva_tensors_title(pva_report_tensors(report, NULL), tensor));
  g_autoptr(PvaPlot) plot = pva_plot_new(title, _("Step"), PVA_UNIT_BYTES, liveness->n_steps);
  plot->point_kind = PVA_LINK_LIVENESS_STEP;
  plot->x_title = _("Program step");
  if (!add_selection_curves(plot, report, query, &selected, cancellable, error))
    return NULL;
  if (marks && query->subject.kind == PVA_LINK_TENSOR && query->subject.id != PVA_NONE)
    mark_lifetime(plot, report, selected.columns[0].tiles, query->subject.id);
  label_steps(plot, pva_report_programs(report, NULL), liveness, query->text);
  return g_steal_pointer(&plot);
}

PvaTable *pva_live_steps_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"step", N_("Step"), PVA_UNIT_ID},
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"live_bytes", N_("Live"), PVA_UNIT_BYTES},
      {"not_always_live", N_("Not always live"), PVA_UNIT_BYTES},
      {"change", N_("Change"), PVA_UNIT_BYTES, PVA_COLUMN_DELTA},
  };
  g_auto(PvaSelectedTiles) selected = {0};
  gint64 always_live;
  g_autofree gint64 *curve =
      pva_live_selection_init(&selected, report, query, error)
          ? pva_live_curve(report, selected.columns[0].tiles, tensor_of(query), &always_live, error)
          : NULL;
  if (!curve)
    return NULL;
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  guint32 tile = pva_selected_tiles_only_tile(&selected, report);
  guint32 peak = pva_liveness_model_peak(liveness, curve);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 step = 0; step < liveness->n_steps; step++) {
    if (!step_matches(programs, liveness, step, query->text))
      continue;
    const PvaProgram *program = pva_programs_get(programs, liveness->steps[step].program);
    PvaRow *row =
        PVA_TABLE_ADD(table, PVA_LINK_ON(LIVENESS_STEP, step, tile), 0, PVA_NUMBER(step),
                      PVA_TEXT(step_title(programs, liveness, step)),
                      PVA_TEXT(program ? pva_programs_type_name(programs, liveness->steps[step].program) : NULL),
                      PVA_NUMBER(pva_add(curve[step], always_live)), PVA_NUMBER(curve[step]),
                      PVA_NUMBER(pva_subtract(curve[step], step ? curve[step - 1] : 0)));
    row->ink = program ? pva_program_ink(program) : PVA_INK_NONE;
    row->marked = step == peak;
  }
  if (table->n_rows == 0 && query->text && *query->text)
    pva_table_set_note(table, _("No step matches “%s”."), query->text);
  return table;
}
