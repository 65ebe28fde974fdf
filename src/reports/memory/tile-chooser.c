#include "reports/memory/tile-chooser.h"

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/base/loader.h"
#include "reports/memory/id-entry.h"
#include "widgets/style.h"

struct _TsTileChooser {
  GtkBox parent_instance;
  TsSession *session;
  TsIdEntry *entry;
  gboolean by_device;
  PvaSlot search;
};

G_DEFINE_FINAL_TYPE(TsTileChooser, ts_tile_chooser, GTK_TYPE_BOX)

const PvaTarget *ts_session_wider_target(TsSession *session) {
  const PvaTarget *a = pva_report_target(ts_session_get_report(session, 0));
  PvaReport *b = ts_session_get_report(session, 1);
  return b && pva_report_target(b)->n_tiles > a->n_tiles ? pva_report_target(b) : a;
}

PvaIdSet *ts_session_list_devices(TsSession *session) {
  return pva_devices_holding(ts_session_wider_target(session), ts_session_get_tiles(session));
}

void ts_session_select_devices(TsSession *session, const PvaIdSet *devices) {
  g_autoptr(PvaIdSet) tiles = devices ? pva_target_tiles_of(ts_session_wider_target(session), devices) : NULL;
  ts_session_set_tiles(session, tiles);
}

gboolean ts_session_select_tiles_of(TsSession *session, PvaLink link) {
  guint32 id = link.kind == PVA_LINK_TILE || link.kind == PVA_LINK_DEVICE ? link.id : link.tile;
  g_autoptr(PvaIdSet) one = id == PVA_NONE ? NULL : pva_id_set_new_one(id);
  if (one && link.kind == PVA_LINK_DEVICE)
    ts_session_select_devices(session, one);
  else if (one)
    ts_session_set_tiles(session, one);
  return one != NULL;
}

static gpointer find_fullest(gpointer question, GCancellable *cancellable, GError **error) {
  guint32 tile = pva_worst_tile_of_either(question, error);
  return tile == PVA_NONE ? NULL : pva_id_set_new_one(tile);
}

/* A failure is the chart's to explain. */
static void select_found(gpointer self, gpointer question, gpointer answer, const GError *error) {
  g_autoptr(PvaIdSet) tiles = answer;
  if (tiles)
    ts_session_set_tiles(TS_TILE_CHOOSER(self)->session, tiles);
}

static void select_fullest(TsTileChooser *self) {
  static const PvaJob job = {find_fullest, select_found, (GDestroyNotify)pva_question_free,
                             (GDestroyNotify)pva_id_set_unref};
  pva_ask(&self->search, &job, ts_session_ask(self->session, NULL), self);
}

static void update(TsTileChooser *self) {
  PvaIdSet *tiles = ts_session_get_tiles(self->session);
  g_autoptr(PvaIdSet) shown = self->by_device ? ts_session_list_devices(self->session) : pva_id_set_ref(tiles);
  pva_slot_drop(&self->search);
  ts_id_entry_show(self->entry, shown);
  if (pva_id_set_count(tiles) == 0)
    select_fullest(self);
}

static void on_chosen(TsTileChooser *self, const PvaIdSet *ids) {
  (self->by_device ? ts_session_select_devices : ts_session_set_tiles)(self->session, ids);
}

void ts_tile_chooser_set_by_device(TsTileChooser *self, gboolean by_device) {
  const PvaTarget *target = ts_session_wider_target(self->session);
  self->by_device = by_device;
  if (!ts_session_concerns(self->session, PVA_HAS_TILES))
    ts_id_entry_configure(self->entry, _("Devices"), _("device"), target->n_tiles);
  else if (by_device)
    ts_id_entry_configure(self->entry, _("IPUs"), _("IPU"), target->n_devices);
  else
    ts_id_entry_configure(self->entry, _("Tiles"), _("tile"), target->n_tiles);
  update(self);
}

static void dispose(GObject *object) {
  pva_slot_drop(&TS_TILE_CHOOSER(object)->search);
  G_OBJECT_CLASS(ts_tile_chooser_parent_class)->dispose(object);
}

static void ts_tile_chooser_class_init(TsTileChooserClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
}

static void ts_tile_chooser_init(TsTileChooser *self) {
  self->entry = ts_id_entry_new();
  g_signal_connect_swapped(self->entry, "chosen", G_CALLBACK(on_chosen), self);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->entry));
}

TsTileChooser *ts_tile_chooser_new(TsSession *session) {
  TsTileChooser *self =
      g_object_new(TS_TYPE_TILE_CHOOSER, "spacing", 6, "visible", ts_session_wider_target(session)->n_tiles > 1, NULL);
  GtkWidget *fullest = ts_with_tooltip(g_object_new(GTK_TYPE_BUTTON, "label", _("Fullest"), "visible",
                                                    ts_session_concerns(session, PVA_HAS_TILES), NULL),
                                       _("Select the tile that holds most"));
  self->session = session;
  g_signal_connect_swapped(fullest, "clicked", G_CALLBACK(select_fullest), self);
  gtk_box_append(GTK_BOX(self), fullest);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  ts_tile_chooser_set_by_device(self, FALSE);
  return self;
}
