#include "pva/analysis/trace/scene.h"

#include "pva/analysis/trace/blocks.h"

#define LAYOUT_FLAGS (PVA_TRACE_OF_COMPILER | PVA_TRACE_FLAT | PVA_TRACE_ONLY_MATCHES)

static gboolean is_searching(const PvaQuery *query) {
  return query->text && *query->text;
}

static guint layout_flags(const PvaQuery *query) {
  return query->flags & LAYOUT_FLAGS & ~(is_searching(query) ? 0 : PVA_TRACE_ONLY_MATCHES);
}

static gboolean same_layout(const PvaQuery *a, const PvaQuery *b) {
  return layout_flags(a) == layout_flags(b) && a->mode == b->mode &&
         (!(layout_flags(a) & PVA_TRACE_ONLY_MATCHES) || g_str_equal(a->text, b->text));
}

gboolean pva_same_lanes(const GArray *a, const GArray *b) {
  return a->len == b->len && (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(guint)) == 0);
}

static gboolean wants_folds(const PvaQuestion *question, guint flags) {
  if (flags & PVA_TRACE_OF_COMPILER)
    return FALSE;
  for (guint side = 0; flags & PVA_SCENE_FOLDED_IF_IDLE && side < question->n_sides; side++) {
    const PvaFolds *folds = pva_report_folds(question->reports[side], NULL);
    if (folds && folds->waiting > pva_report_trace(question->reports[side], NULL)->duration / 2)
      return TRUE;
  }
  return (flags & PVA_SCENE_FOLDED) != 0;
}

PvaScene *pva_scene_new(const PvaQuestion *question, guint side, const PvaScene *previous, GCancellable *cancellable,
                        GError **error) {
  PvaReport *report = question->reports[side];
  const PvaQuery *query = &question->queries[side];
  g_autoptr(PvaScene) scene = g_atomic_rc_box_new0(PvaScene);
  scene->side = side;
  scene->is_compared = question->n_sides > 1;
  pva_query_copy(&scene->query, query);
  previous = previous && same_layout(query, &previous->query) ? previous : NULL;
  scene->layout =
      previous ? pva_trace_layout_ref(previous->layout) : pva_trace_layout_new(report, query, cancellable, error);
  if (!scene->layout || (wants_folds(question, query->flags) && !(scene->folds = pva_report_folds(report, error))))
    return NULL;
  scene->lanes = pva_trace_order_lanes(report, scene->layout->trace, query);
  if (!is_searching(query))
    return g_steal_pointer(&scene);
  scene->matches =
      previous && g_strcmp0(previous->query.text, query->text) == 0 && pva_same_lanes(previous->lanes, scene->lanes)
          ? pva_matches_ref(previous->matches)
          : pva_matches_new(scene->layout, scene->lanes, query->text, cancellable, error);
  return scene->matches ? g_steal_pointer(&scene) : NULL;
}

PvaScene *pva_scene_ref(const PvaScene *scene) {
  return scene ? g_atomic_rc_box_acquire((gpointer)scene) : NULL;
}

static void clear_scene(gpointer data) {
  PvaScene *scene = data;
  pva_matches_unref(scene->matches);
  pva_trace_layout_unref(scene->layout);
  g_clear_pointer(&scene->lanes, g_array_unref);
  pva_query_clear(&scene->query);
}

void pva_scene_unref(PvaScene *scene) {
  if (scene)
    g_atomic_rc_box_release_full(scene, clear_scene);
}

gboolean pva_scene_has_bsp(const PvaScene *scene) {
  for (guint i = 0; scene->query.flags & PVA_SCENE_BSP && i < scene->lanes->len; i++)
    if (pva_trace_lane(scene->layout->trace, g_array_index(scene->lanes, guint, i))->has_tiles)
      return TRUE;
  return FALSE;
}
