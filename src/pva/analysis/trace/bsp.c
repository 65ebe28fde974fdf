/* A step wider than a column is drawn where each tile really runs it. A narrower one needs no positions: it only adds
 * to its column the cycles of each row's slowest tile, which are the same every time that it recurs. */
#include "pva/analysis/trace/bsp.h"

#include <math.h>

#include "pva/analysis/trace/bsp-index.h"
#include "pva/model/trace/walker.h"

#define NARROW_COLUMNS 1.5
/* Tiles that start a step, or end it, closer together than this are drawn as doing so at once. */
#define UNSEEN_COLUMNS 0.4
#define LABELLED_COLUMNS 40
#define PEAK_CACHE_BYTES (8 << 20)
/* So that a tile at work shows before one that waits for the host. */
#define WORK_PRIORITY 4

typedef struct {
  guint32 cycles;
  guint32 tile;
} Peak;

typedef struct {
  float busy;  /* the share of the pixel that steps other than syncs take */
  float front; /* the weight of the heaviest of them */
  float back;
} Weights;

/* In columns: where any tile of a row runs a step, and where the slowest does. Outside that it is drawn paler. */
typedef struct {
  float from;
  float to;
  float slowest_from;
  float slowest_to;
  float density;
} Envelope;

typedef struct {
  const PvaTrace *trace;
  PvaCyclesStore *store;
  const PvaBsp *bsp;
  double columns_per_x;
  /* Of the band being drawn: */
  const PvaLane *lane;
  PvaBspBand *band;
  Weights *weights;
  Envelope *envelopes; /* per row */
  gint64 *starts;      /* per tile */
  guint n_slots;
  guint32 *slot_ids; /* one more than the id of the cycles whose peaks each slot holds */
  Peak *peaks;       /* per slot, per row */
} Drawing;

static double column_of(const Drawing *drawing, gint64 time) {
  const PvaBspView *view = &drawing->bsp->view;
  return ((view->folds ? pva_folds_to_x(view->folds, time) : time) - view->from) * drawing->columns_per_x;
}

static PvaRange tiles_of_row(const Drawing *drawing, guint row) {
  guint32 first = drawing->band->tiles.first + row * drawing->bsp->tiles_per_row;
  return (PvaRange){first, MIN(first + drawing->bsp->tiles_per_row, drawing->band->tiles.end)};
}

static const Peak *find_peaks(Drawing *drawing, guint32 id, GError **error) {
  guint slot = id % drawing->n_slots;
  Peak *peaks = &drawing->peaks[(gsize)slot * drawing->band->n_rows];
  if (drawing->slot_ids[slot] == id + 1)
    return peaks;
  g_autoptr(PvaTileCycles) step = pva_cycles_store_read(drawing->store, id, error);
  if (!step)
    return NULL;
  for (guint row = 0; row < drawing->band->n_rows; row++) {
    PvaRange tiles = tiles_of_row(drawing, row);
    guint32 slowest = tiles.first;
    gint64 most = 0;
    for (guint32 tile = tiles.first; tile < tiles.end; tile++) {
      if (step->cycles[tile] > most) {
        most = step->cycles[tile];
        slowest = tile;
      }
    }
    peaks[row] = (Peak){MIN(most, G_MAXUINT32), slowest};
  }
  drawing->slot_ids[slot] = id + 1;
  return peaks;
}

typedef struct {
  guint32 event;
  guint8 ink;
  float priority; /* 0 for a sync */
  const Peak *peaks;
} Stroke;

static inline void deposit(const Drawing *drawing, const Stroke *stroke, guint column, guint row, float share) {
  PvaBspPixel *pixel = pva_bsp_pixel(drawing->band, column, row);
  Weights *weights = &drawing->weights[pixel - drawing->band->pixels];
  if (stroke->priority > 0) {
    weights->busy += share;
    if (share * stroke->priority <= weights->front)
      return;
    weights->front = share * stroke->priority;
    pixel->front = stroke->ink;
  } else {
    if (share <= weights->back)
      return;
    weights->back = share;
    pixel->back = stroke->ink;
    if (pixel->front != PVA_INK_NONE)
      return;
  }
  pixel->event = stroke->event;
  pixel->cycles = stroke->peaks[row].cycles;
  pixel->tile = stroke->peaks[row].tile;
}

/* A step that straddles two columns is shared between them. */
static void draw_narrow(const Drawing *drawing, const Stroke *stroke, double from, double to, gint64 length) {
  guint end = CLAMP(ceil(to), 0, drawing->bsp->view.n_columns);
  for (guint column = MAX(from, 0); column < end; column++) {
    float scale = (MIN(to, column + 1) - MAX(from, column)) / MAX(length, 1);
    for (guint row = 0; row < drawing->band->n_rows; row++)
      deposit(drawing, stroke, column, row, stroke->peaks[row].cycles * scale);
  }
}

static float column_in_view(const Drawing *drawing, gint64 time) {
  double column = column_of(drawing, time);
  return CLAMP(column, 0, drawing->bsp->view.n_columns);
}

static Envelope find_envelope(const Drawing *drawing, guint row, const gint64 *starts, const gint64 *cycles,
                              Peak peak) {
  if (peak.cycles == 0)
    return (Envelope){0};
  PvaRange tiles = tiles_of_row(drawing, row);
  gint64 from = G_MAXINT64;
  gint64 to = 0;
  for (guint32 tile = tiles.first; tile < tiles.end; tile++) {
    from = cycles[tile] ? MIN(from, starts[tile]) : from;
    to = cycles[tile] ? MAX(to, starts[tile] + cycles[tile]) : to;
  }
  return (Envelope){
      column_in_view(drawing, from), column_in_view(drawing, to), column_in_view(drawing, starts[peak.tile]),
      column_in_view(drawing, starts[peak.tile] + cycles[peak.tile]), (double)cycles[peak.tile] / (to - from)};
}

/* Walking there takes all the steps in between, so it is avoided where the difference could not be seen. */
static const gint64 *find_starts(const Drawing *drawing, guint32 index, const gint64 *cycles, PvaWalker *walker,
                                 GError **error) {
  const PvaEvent *event = pva_lane_event(drawing->lane, index);
  const PvaExtent *extent = &g_array_index(drawing->trace->extents, PvaExtent, event->tile_cycles);
  guint32 spread = MIN(extent->start_spread, extent->end_spread);
  if (spread == G_MAXUINT32 || spread * drawing->columns_per_x > UNSEEN_COLUMNS)
    return pva_walker_seek(walker, index, error);
  for (guint32 tile = drawing->band->tiles.first; tile < drawing->band->tiles.end; tile++)
    drawing->starts[tile] = spread == extent->start_spread ? event->from : event->to - cycles[tile];
  return drawing->starts;
}

static gboolean draw_wide(const Drawing *drawing, const Stroke *stroke, PvaWalker *walker, GError **error) {
  g_autoptr(PvaTileCycles) step =
      pva_cycles_store_read(drawing->store, pva_lane_event(drawing->lane, stroke->event)->tile_cycles, error);
  const gint64 *starts = step ? find_starts(drawing, stroke->event, step->cycles, walker, error) : NULL;
  if (!starts)
    return FALSE;
  Envelope *envelopes = drawing->envelopes;
  PvaBspStep all = {stroke->event, {drawing->band->n_rows, 0}, drawing->bsp->view.n_columns, 0};
  for (guint row = 0; row < drawing->band->n_rows; row++) {
    Envelope envelope = envelopes[row] = find_envelope(drawing, row, starts, step->cycles, stroke->peaks[row]);
    if (envelope.to > envelope.from)
      all = (PvaBspStep){
          all.event, {MIN(all.rows.first, row), row + 1}, MIN(all.from, envelope.from), MAX(all.to, envelope.to)};
  }
  for (guint column = all.from; column < all.to; column++) {
    float left = column;
    for (guint row = all.rows.first; row < all.rows.end; row++) {
      float share = MIN(envelopes[row].to, left + 1) - MAX(envelopes[row].from, left);
      if (share <= 0)
        continue;
      float slowest = MIN(envelopes[row].slowest_to, left + 1) - MAX(envelopes[row].slowest_from, left);
      deposit(drawing, stroke, column, row, MAX(slowest, share * envelopes[row].density));
    }
  }
  const Envelope *middle = &envelopes[MIN((all.rows.first + all.rows.end) / 2, drawing->band->n_rows - 1)];
  if (middle->to - middle->from >= LABELLED_COLUMNS)
    g_array_append_vals(drawing->band->steps, &(PvaBspStep){all.event, all.rows, middle->from, middle->to}, 1);
  return TRUE;
}

static gboolean draw_events(Drawing *drawing, PvaWalker *walker, GCancellable *cancellable, GError **error) {
  const PvaBspView *view = &drawing->bsp->view;
  gint64 first = floor(pva_folds_to_time(view->folds, view->from));
  gint64 last = ceil(pva_folds_to_time(view->folds, view->to));
  /* Per column. Of the narrow syncs only the longest can show. */
  g_autofree gint64 *longest_syncs = g_new0(gint64, view->n_columns);
  guint n_drawn = 0;
  for (guint32 i = 0; (i = pva_lane_next_between(drawing->lane, i, first, last)) != PVA_NONE; i++) {
    const PvaEvent *event = pva_lane_event(drawing->lane, i);
    const PvaAction *action = pva_event_action(drawing->trace, event);
    Stroke stroke = {i, pva_action_ink(action),
                     pva_step_is_work(action->kind) ? WORK_PRIORITY : !pva_step_is_sync(action->kind)};
    double from = column_of(drawing, event->from);
    double to = column_of(drawing, event->to);
    gboolean is_narrow = to - from < NARROW_COLUMNS;
    if (view->hidden_inks & 1U << stroke.ink)
      continue;
    if (stroke.priority == 0 && from >= 0 && from < view->n_columns && to <= floor(from) + 1) {
      if (event->to - event->from <= longest_syncs[(guint)from])
        continue;
      longest_syncs[(guint)from] = event->to - event->from;
    }
    if (n_drawn++ % 256 == 0 && g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    stroke.peaks = find_peaks(drawing, event->tile_cycles, error);
    if (!stroke.peaks || (!is_narrow && !draw_wide(drawing, &stroke, walker, error)))
      return FALSE;
    if (is_narrow)
      draw_narrow(drawing, &stroke, from, to, event->to - event->from);
  }
  return TRUE;
}

static gboolean draw_band(Drawing *drawing, PvaReport *report, GCancellable *cancellable, GError **error) {
  PvaBspBand *band = drawing->band;
  gsize n_pixels = (gsize)band->n_rows * drawing->bsp->view.n_columns;
  g_free(band->pixels); /* a damaged index may have left some */
  band->pixels = g_new0(PvaBspPixel, n_pixels);
  g_array_set_size(band->steps, 0);
  drawing->lane = pva_trace_lane(drawing->trace, band->lane);
  drawing->n_slots = CLAMP(PEAK_CACHE_BYTES / sizeof(Peak) / band->n_rows, 1, drawing->trace->extents->len);
  g_autofree Weights *weights = drawing->weights = g_new0(Weights, n_pixels);
  g_autofree Envelope *envelopes = drawing->envelopes = g_new0(Envelope, band->n_rows);
  g_autofree gint64 *starts = drawing->starts = g_new0(gint64, band->tiles.end);
  g_autofree guint32 *slot_ids = drawing->slot_ids = g_new0(guint32, drawing->n_slots);
  g_autofree Peak *peaks = drawing->peaks = g_new(Peak, (gsize)drawing->n_slots * band->n_rows);
  g_autoptr(PvaWalker) walker = pva_walker_new(report, band->lane, cancellable, error);
  if (!walker || !draw_events(drawing, walker, cancellable, error))
    return FALSE;
  for (gsize i = 0; i < n_pixels; i++)
    band->pixels[i].share = MIN(weights[i].busy, 1) * 255 + 0.5F;
  return TRUE;
}

static void clear_band(gpointer data) {
  PvaBspBand *band = data;
  g_free(band->pixels);
  g_array_unref(band->steps);
}

PvaBsp *pva_bsp_new(PvaReport *report, const GArray *lanes, const PvaBspView *view, GCancellable *cancellable,
                    GError **error) {
  PvaCyclesStore *store = pva_report_cycles_store(report, error);
  if (!store)
    return NULL;
  gint64 n_tiles = pva_report_target(report)->tiles_per_device;
  g_autoptr(PvaBsp) bsp = g_new(PvaBsp, 1);
  *bsp = (PvaBsp){*view, MAX(ceil((double)(view->positions.end - view->positions.first) / MAX(view->max_rows, 1)), 1),
                  g_array_new(FALSE, FALSE, sizeof(PvaBspBand))};
  g_array_set_clear_func(bsp->bands, clear_band);
  Drawing drawing = {pva_report_peek(report, &pva_trace_part), store, bsp, view->n_columns / (view->to - view->from)};
  for (guint i = 0; i < lanes->len; i++) {
    gint64 first = MAX(view->positions.first, i * n_tiles);
    gint64 end = MIN(view->positions.end, (i + 1) * n_tiles);
    if (first >= end)
      continue;
    PvaBspBand band = {g_array_index(lanes, guint, i),
                       first,
                       {first - i * n_tiles, end - i * n_tiles},
                       (end - first + bsp->tiles_per_row - 1) / bsp->tiles_per_row,
                       .steps = g_array_new(FALSE, FALSE, sizeof(PvaBspStep))};
    g_array_append_val(bsp->bands, band);
  }
  gboolean is_whole = view->from == 0 && view->to >= pva_folds_to_x(view->folds, drawing.trace->duration) &&
                      view->positions.first == 0 && view->positions.end >= lanes->len * n_tiles;
  if (is_whole && pva_bsp_recall(report, bsp))
    return g_steal_pointer(&bsp);
  for (guint n = 0; n < bsp->bands->len; n++) {
    drawing.band = &g_array_index(bsp->bands, PvaBspBand, n);
    if (!draw_band(&drawing, report, cancellable, error))
      return NULL;
  }
  if (is_whole)
    pva_bsp_keep(report, bsp);
  return g_steal_pointer(&bsp);
}

void pva_bsp_free(PvaBsp *bsp) {
  if (!bsp)
    return;
  g_array_unref(bsp->bands);
  g_free(bsp);
}
