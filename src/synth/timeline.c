#include "synth/timeline.h"

#include "synth/blob.h"

/* A counter that overflows adds 2^32 cycles, which would take 16,384 markers at the usual distance. */
enum { MARKER_CYCLES = 1 << 18, OVERFLOW_MARKER_CYCLES = 1 << 26 };

typedef struct {
  guint64 min, max, sum;
} Spread;

#define EMPTY_SPREAD ((Spread){G_MAXUINT64, 0, 0})

/* A checkpoint that not every tile has reached yet. */
typedef struct {
  guint tiles_past;
  guint64 *step_by_tile;
  guint64 *cycles_by_tile;
} Marker;

/* What one step did on one IPU, in absolute cycles. */
typedef struct {
  guint64 base_cycle;
  Spread active_from, active_to, all_to, cycles;
  guint active_tiles;
  guint cycles_id;
} Activity;

struct SynthTimeline {
  const SynthModel *model;
  SynthDatabase *database;
  guint tiles; /* of the replica */
  guint64 *clocks;
  Spread *clocks_by_ipu;
  guint idle_cycles_id;

  guint64 marker_cycles;
  guint64 *next_marker_cycle_by_tile;
  guint64 first_pending_marker;
  GPtrArray *pending_markers;
};

static void spread_add(Spread *spread, guint64 value) {
  spread->min = MIN(spread->min, value);
  spread->max = MAX(spread->max, value);
  spread->sum += value;
}

static void marker_free(gpointer data) {
  Marker *marker = data;
  g_free(marker->step_by_tile);
  g_free(marker->cycles_by_tile);
  g_free(marker);
}

SynthTimeline *synth_timeline_new(const SynthModel *model, SynthDatabase *database) {
  SynthTimeline *timeline = g_new0(SynthTimeline, 1);
  timeline->model = model;
  timeline->database = database;
  timeline->tiles = model->ipus * model->tiles;
  timeline->clocks = g_new0(guint64, timeline->tiles);
  timeline->clocks_by_ipu = g_new0(Spread, model->ipus);
  timeline->marker_cycles = model->settings.counter_overflow ? OVERFLOW_MARKER_CYCLES : MARKER_CYCLES;
  timeline->next_marker_cycle_by_tile = g_new(guint64, timeline->tiles);
  for (guint tile = 0; tile < timeline->tiles; tile++)
    timeline->next_marker_cycle_by_tile[tile] =
        model->settings.markers && !model->settings.lightweight ? 0 : G_MAXUINT64;
  timeline->pending_markers = g_ptr_array_new_with_free_func(marker_free);
  if (!model->settings.lightweight)
    timeline->idle_cycles_id = synth_database_intern_cycles(database, "cycles_by_tile", timeline->clocks, model->tiles);
  return timeline;
}

void synth_timeline_free(SynthTimeline *timeline) {
  g_ptr_array_unref(timeline->pending_markers);
  g_free(timeline->next_marker_cycle_by_tile);
  g_free(timeline->clocks_by_ipu);
  g_free(timeline->clocks);
  g_free(timeline);
}

const guint64 *synth_timeline_clocks(const SynthTimeline *timeline) {
  return timeline->clocks;
}

/* A marker holds, for each tile, the first step that ends at or after it. */
static void pass_markers(SynthTimeline *timeline, guint step, guint tile) {
  guint64 *next_cycle = &timeline->next_marker_cycle_by_tile[tile];
  for (; *next_cycle <= timeline->clocks[tile]; *next_cycle += timeline->marker_cycles) {
    guint64 index = *next_cycle / timeline->marker_cycles - timeline->first_pending_marker;
    if (index == timeline->pending_markers->len) {
      Marker fresh = {0, g_new(guint64, timeline->tiles), g_new(guint64, timeline->tiles)};
      g_ptr_array_add(timeline->pending_markers, g_memdup2(&fresh, sizeof fresh));
    }
    Marker *marker = timeline->pending_markers->pdata[index];
    marker->step_by_tile[tile] = step;
    marker->cycles_by_tile[tile] = timeline->clocks[tile] - *next_cycle;
    marker->tiles_past++;
  }
}

static GByteArray *encode_marker_column(const SynthTimeline *timeline, const guint64 *values) {
  const SynthSettings *settings = &timeline->model->settings;
  g_autoptr(GByteArray) one_replica = synth_blob_plain(values, timeline->tiles);
  GByteArray *blob = g_byte_array_new();
  for (guint replica = 0; replica < settings->profiled_replicas; replica++)
    g_byte_array_append(blob, one_replica->data, one_replica->len);
  for (guint i = 0; i < (settings->replicas - settings->profiled_replicas) * timeline->tiles; i++)
    synth_blob_append(blob, 0);
  return blob;
}

static void write_complete_markers(SynthTimeline *timeline) {
  while (timeline->pending_markers->len > 0) {
    const Marker *marker = timeline->pending_markers->pdata[0];
    if (marker->tiles_past < timeline->tiles)
      return;
    guint64 id = timeline->first_pending_marker++;
    SYNTH_INSERT(timeline->database, "absolute_markers", V_INT(id), V_INT(id * timeline->marker_cycles),
                 V_INT(timeline->marker_cycles), V_BLOB(encode_marker_column(timeline, marker->step_by_tile)),
                 V_BLOB(encode_marker_column(timeline, marker->cycles_by_tile)));
    g_ptr_array_remove_index(timeline->pending_markers, 0);
  }
}

static Activity advance(SynthTimeline *timeline, guint step, guint ipu, const guint64 *cycles_by_tile) {
  const SynthModel *model = timeline->model;
  Activity activity = {timeline->clocks_by_ipu[ipu].min, EMPTY_SPREAD, EMPTY_SPREAD, EMPTY_SPREAD, EMPTY_SPREAD};
  guint first_tile = ipu * model->tiles;
  for (guint tile = first_tile; tile < first_tile + model->tiles; tile++) {
    guint64 cycles = cycles_by_tile[tile];
    guint64 end_cycle = timeline->clocks[tile] += cycles;
    spread_add(&activity.all_to, end_cycle);
    if (cycles > 0) {
      spread_add(&activity.active_from, end_cycle - cycles);
      spread_add(&activity.active_to, end_cycle);
      spread_add(&activity.cycles, cycles);
      activity.active_tiles++;
    }
    if (end_cycle >= timeline->next_marker_cycle_by_tile[tile])
      pass_markers(timeline, step, tile);
  }
  timeline->clocks_by_ipu[ipu] = activity.all_to;
  if (!model->settings.lightweight)
    activity.cycles_id =
        synth_database_intern_cycles(timeline->database, "cycles_by_tile", cycles_by_tile + first_tile, model->tiles);
  return activity;
}

/* Fills three columns: maximum, mean and minimum. */
static void put_spread(SynthValue *columns, const Spread *spread, guint tiles, guint64 base_cycle) {
  columns[0] = V_INT(tiles > 0 ? spread->max - base_cycle : 0);
  columns[1] = V_INT(tiles > 0 ? spread->sum / tiles - base_cycle : 0);
  columns[2] = V_INT(tiles > 0 ? spread->min - base_cycle : 0);
}

static void write_activity(const SynthTimeline *timeline, guint step, guint ipu, const Activity *activity) {
  guint tiles = timeline->model->tiles;
  guint active_tiles = activity->active_tiles;
  double busy_tiles = active_tiles > 0 ? (double)activity->cycles.sum / activity->cycles.max : 0;
  SynthValue row[] = {
      V_INT(step),
      V_INT(ipu),
      V_INT(activity->base_cycle),
      [12] = V_INT(activity->cycles.max),
      V_INT(active_tiles),
      V_REAL(active_tiles > 0 ? busy_tiles / active_tiles : 0),
      V_NULL,
      V_REAL(busy_tiles / tiles),
      V_INT(activity->cycles_id),
  };
  put_spread(&row[3], &activity->active_from, active_tiles, activity->base_cycle);
  put_spread(&row[6], &activity->active_to, active_tiles, activity->base_cycle);
  put_spread(&row[9], &activity->all_to, tiles, activity->base_cycle);
  synth_database_insert(timeline->database, "steps_by_ipu", row, G_N_ELEMENTS(row));
}

guint64 synth_timeline_add_step(SynthTimeline *timeline, guint step, guint ipu, const guint64 *cycles_by_tile) {
  const SynthModel *model = timeline->model;
  g_autofree Activity *activities = g_new(Activity, model->ipus);
  guint64 tile_cycles = 0;
  for (guint i = 0; i < model->ipus; i++) {
    const Spread *clocks = &timeline->clocks_by_ipu[i];
    if (ipu == SYNTH_ALL_IPUS || ipu == i)
      activities[i] = advance(timeline, step, i, cycles_by_tile);
    else
      activities[i] = (Activity){clocks->min, .all_to = *clocks, .cycles_id = timeline->idle_cycles_id};
    tile_cycles += activities[i].cycles.sum;
  }
  if (model->settings.lightweight)
    return tile_cycles;

  for (guint replica = 0; replica < model->settings.profiled_replicas; replica++) {
    for (guint i = 0; i < model->ipus; i++)
      write_activity(timeline, step, replica * model->ipus + i, &activities[i]);
  }
  write_complete_markers(timeline);
  return tile_cycles;
}
