#include "pva/analysis/trace/layout.h"

#include "pva/analysis/trace/row-assignment.h"

typedef struct PvaArrangement {
  gsize n_left_out;
  guint n_lanes;
  PvaLaneLayout lanes[];
} Arrangement;

static void clear_row(gpointer data) {
  PvaBlockRow *row = data;
  g_array_unref(row->blocks);
  g_array_unref(row->summary);
}

static Arrangement *new_arrangement(const PvaTrace *trace) {
  Arrangement *arrangement = g_malloc0(sizeof(Arrangement) + trace->lanes->len * sizeof(PvaLaneLayout));
  arrangement->n_lanes = trace->lanes->len;
  for (guint i = 0; i < trace->lanes->len; i++) {
    arrangement->lanes[i] =
        (PvaLaneLayout){trace, pva_trace_lane(trace, i), .rows = g_array_new(FALSE, FALSE, sizeof(PvaBlockRow))};
    g_array_set_clear_func(arrangement->lanes[i].rows, clear_row);
  }
  return arrangement;
}

static void free_arrangement(gpointer data) {
  Arrangement *arrangement = data;
  for (guint i = 0; i < arrangement->n_lanes; i++) {
    g_clear_pointer(&arrangement->lanes[i].groups, g_array_unref);
    g_array_unref(arrangement->lanes[i].rows);
    g_free(arrangement->lanes[i].parents);
  }
  g_free(arrangement);
}

static Arrangement *arrange(const PvaTrace *trace, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  Arrangement *arrangement = new_arrangement(trace);
  g_autofree guint8 *tiers = pva_assign_tiers(trace, query);
  for (guint i = 0; i < arrangement->n_lanes; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error)) {
      free_arrangement(arrangement);
      return NULL;
    }
    arrangement->n_left_out +=
        pva_lane_assign_rows(&arrangement->lanes[i], tiers, (query->flags & PVA_TRACE_FLAT) != 0);
  }
  return arrangement;
}

static gpointer build_plain(PvaReport *report, GError **error) {
  return arrange(pva_report_peek(report, &pva_trace_part), &(PvaQuery){0}, pva_report_cancellable(report), error);
}

static void serialize_lane(PvaIndex *index, PvaLaneLayout *lane) {
  guint n_rows = lane->rows->len;
  PVA_INDEX_VALUE(index, n_rows);
  for (guint row = 0; row < n_rows; row++) {
    pva_index_array(index, pva_lane_make_row(lane, row)->blocks);
    pva_index_array(index, pva_lane_make_row(lane, row)->summary);
  }
  if (lane->lane->is_nested)
    return;
  if (!lane->groups)
    lane->groups = g_array_new(FALSE, FALSE, sizeof(PvaGroup));
  pva_index_array(index, lane->groups);
  PVA_INDEX_COLUMN(index, lane->parents, lane->lane->events->len);
}

static gpointer serialize_plain(PvaIndex *index, PvaReport *report, gpointer part) {
  Arrangement *arrangement = part ? part : new_arrangement(pva_report_peek(report, &pva_trace_part));
  PVA_INDEX_VALUE(index, arrangement->n_left_out);
  for (guint i = 0; i < arrangement->n_lanes; i++)
    serialize_lane(index, &arrangement->lanes[i]);
  return arrangement;
}

static gpointer load_plain(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"layout", build_plain, serialize_plain, free_arrangement};
  const PvaTrace *trace = pva_report_trace(report, error);
  return trace ? pva_report_load_variant(report, &part, pva_trace_variant(trace).text, error) : NULL;
}

const PvaPart pva_plain_layout_part = {N_("Reading the execution trace"), load_plain, free_arrangement,
                                       .is_same_for_all_runs = TRUE};

static gboolean is_plain(const PvaQuery *query) {
  return !query->mode && !(query->flags & (PVA_TRACE_OF_COMPILER | PVA_TRACE_FLAT)) &&
         !(query->flags & PVA_TRACE_ONLY_MATCHES && query->text && *query->text);
}

PvaTraceLayout *pva_trace_layout_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                     GError **error) {
  const PvaTrace *trace = pva_report_choose_trace(report, query->flags, error);
  if (!trace)
    return NULL;
  Arrangement *own = is_plain(query) ? NULL : arrange(trace, query, cancellable, error);
  const Arrangement *arrangement = is_plain(query) ? pva_report_get(report, &pva_plain_layout_part, error) : own;
  if (!arrangement)
    return NULL;
  PvaTraceLayout *layout = g_atomic_rc_box_new(PvaTraceLayout);
  *layout = (PvaTraceLayout){pva_report_ref(report), trace, query->flags, 0, arrangement->n_left_out,
                             arrangement->lanes,     own};
  for (guint32 i = 0; i < trace->actions->len; i++)
    if (trace->kinds & 1U << pva_trace_action(trace, i)->kind)
      layout->inks |= 1U << pva_action_ink(pva_trace_action(trace, i));
  return layout;
}

PvaTraceLayout *pva_trace_layout_ref(const PvaTraceLayout *layout) {
  return g_atomic_rc_box_acquire((gpointer)layout);
}

static void clear_layout(gpointer data) {
  PvaTraceLayout *layout = data;
  g_clear_pointer(&layout->own, free_arrangement);
  pva_report_unref(layout->report);
}

void pva_trace_layout_unref(PvaTraceLayout *layout) {
  if (layout)
    g_atomic_rc_box_release_full(layout, clear_layout);
}
