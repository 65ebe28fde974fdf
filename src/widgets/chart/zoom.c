#include "widgets/chart/zoom.h"

struct _TsZoom {
  GObject parent_instance;
  double from;
  double to; /* equal to `from` while everything is in view */
  GSList *painters;
};

G_DEFINE_FINAL_TYPE(TsZoom, ts_zoom, G_TYPE_OBJECT)

static guint changed_signal;

static void ts_zoom_class_init(TsZoomClass *klass) {
  changed_signal = g_signal_new("changed", TS_TYPE_ZOOM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_zoom_init(TsZoom *self) {
}

TsZoom *ts_zoom_new(void) {
  return g_object_new(TS_TYPE_ZOOM, NULL);
}

gboolean ts_zoom_get(TsZoom *self, double *from, double *to) {
  if (self->to <= self->from)
    return FALSE;
  *from = self->from;
  *to = self->to;
  return TRUE;
}

void ts_zoom_set(TsZoom *self, double from, double to) {
  if (self->from == from && self->to == to)
    return;
  self->from = from;
  self->to = to;
  g_signal_emit(self, changed_signal, 0);
}

void ts_zoom_attach(TsZoom *self, const TsPainter *painter) {
  self->painters = g_slist_prepend(self->painters, (gpointer)painter);
  if (self->painters->next)
    g_signal_emit(self, changed_signal, 0);
}

void ts_zoom_detach(TsZoom *self, const TsPainter *painter) {
  self->painters = g_slist_remove(self->painters, painter);
}

void ts_zoom_widen(TsZoom *self, TsView *extent) {
  for (GSList *item = self->painters; item; item = item->next) {
    const TsPainter *painter = item->data;
    extent->x0 = MIN(extent->x0, painter->extent.x0);
    extent->x1 = MAX(extent->x1, painter->extent.x1);
  }
}
