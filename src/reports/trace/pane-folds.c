/* Keeps in the view state which tracks the user folded, and which lanes they collapsed or pinned. They go by name,
 * since a rerun can number them otherwise. */
#include "reports/trace/pane-private.h"

#define FOLDS_TYPE "a{sy}"

enum { FOLDED = 1, PINNED = 2 };

/* With the tracks above it. Frees `name`. */
static char *path_of(const PvaTrace *trace, guint32 parent, char *name) {
  g_autofree char *own = name;
  const PvaTrack *track = parent == PVA_NONE ? NULL : pva_trace_track(trace, parent);
  return track ? path_of(trace, track->parent, g_strjoin("\n", track->name, own, NULL)) : g_utf8_make_valid(own, -1);
}

static char *track_path(const PvaTrace *trace, guint32 track) {
  return path_of(trace, track, g_strdup(""));
}

static char *lane_path(const PvaTrace *trace, guint lane) {
  return path_of(trace, pva_trace_lane(trace, lane)->parent, g_strdup(pva_trace_lane(trace, lane)->name));
}

/* Frees `path`. */
static void add_flags(GVariantBuilder *builder, char *path, guint8 flags) {
  g_variant_builder_add(builder, "{@sy}", g_variant_new_take_string(path), flags);
}

void ts_trace_pane_save_folds(TsTracePane *self) {
  const TsTimeline *timeline = timeline_of(self);
  const PvaTrace *trace = timeline->layout->trace;
  if (ts_view_state_is_held(self->state, self->folds_key))
    return;
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(FOLDS_TYPE));
  for (guint32 track = 0; track < trace->tracks->len; track++)
    if (timeline->is_folded[track])
      add_flags(&builder, track_path(trace, track), FOLDED);
  for (guint lane = 0; lane < trace->lanes->len; lane++)
    add_flags(&builder, lane_path(trace, lane),
              timeline->is_collapsed[lane] * FOLDED | timeline->is_pinned[lane] * PINNED);
  ts_view_state_set(self->state, self->folds_key, g_variant_builder_end(&builder));
}

/* Frees `path`. */
static guint8 flags_of(GHashTable *kept, char *path, guint8 otherwise) {
  g_autofree char *key = path;
  gpointer flags;
  return g_hash_table_lookup_extended(kept, key, NULL, &flags) ? GPOINTER_TO_UINT(flags) : otherwise;
}

void ts_trace_pane_restore_folds(TsTracePane *self, TsTimeline *timeline) {
  const PvaTrace *trace = timeline->layout->trace;
  g_autoptr(GVariant) value = ts_view_state_get(self->state, self->folds_key, G_VARIANT_TYPE(FOLDS_TYPE));
  if (!value)
    return;
  g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GVariantIter iter;
  char *path;
  guint8 flags;
  g_variant_iter_init(&iter, value);
  while (g_variant_iter_next(&iter, "{sy}", &path, &flags))
    g_hash_table_insert(kept, path, GUINT_TO_POINTER(flags));
  for (guint32 track = 0; track < trace->tracks->len; track++)
    timeline->is_folded[track] = flags_of(kept, track_path(trace, track), 0) & FOLDED;
  for (guint lane = 0; lane < trace->lanes->len; lane++) {
    flags = flags_of(kept, lane_path(trace, lane), timeline->is_collapsed[lane] * FOLDED);
    timeline->is_collapsed[lane] = flags & FOLDED;
    timeline->is_pinned[lane] = (flags & PINNED) != 0;
  }
}

/* Restoring the selection has opened its lane. */
static void on_restore(TsTracePane *self, const char *page, gboolean *has_changed) {
  if (!self->scene || !ts_key_is_of_page(self->folds_key, page) || !ts_view_state_is_held(self->state, self->folds_key))
    return;
  double height = timeline_of(self)->base.extent.y1;
  ts_trace_pane_restore_folds(self, timeline_of(self));
  ts_trace_pane_rearrange(self);
  *has_changed |= timeline_of(self)->base.extent.y1 != height;
}

void ts_trace_pane_bind_folds(TsTracePane *self, TsViewState *state, guint number) {
  self->state = g_object_ref(state);
  self->folds_key = g_strdup_printf("trace.tracks-%u", number);
  g_signal_connect_object(state, "restore", G_CALLBACK(on_restore), self, G_CONNECT_SWAPPED);
}
