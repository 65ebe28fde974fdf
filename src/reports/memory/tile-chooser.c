#include "reports/memory/tile-chooser.h"

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/base/loader.h"
#include "reports/memory/id-entry.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"

struct _TsTileChooser {
  GtkBox parent_instance;
  TsSession *session;
  TsIdEntry *entry;
  gboolean by_device;
  PvaSlot search;
};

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

/* On failure, the chart shows the reason. */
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
  ts_id_entry_configure(
      self->entry, ts_session_word(self->session, by_device ? PVA_WORD_DEVICES : PVA_WORD_TILES),
      ts_session_word(self->session, by_device ? PVA_WORD_DEVICE_IN_SENTENCE : PVA_WORD_TILE_IN_SENTENCE),
      by_device ? target->n_devices : target->n_tiles);
  update(self);
}

static void clear(TsTileChooser *self) {
  pva_slot_drop(&self->search);
}

TS_DEFINE_WIDGET(TsTileChooser, ts_tile_chooser, GTK_TYPE_BOX, clear)

TsTileChooser *ts_tile_chooser_new(TsSession *session) {
  TsTileChooser *self =
      g_object_new(TS_TYPE_TILE_CHOOSER, "spacing", 6, "visible", ts_session_wider_target(session)->n_tiles > 1, NULL);
  self->entry = ts_id_entry_new();
  g_signal_connect_swapped(self->entry, "chosen", G_CALLBACK(on_chosen), self);
  GtkWidget *fullest =
      ts_button_new(_("Fullest"), _("Select the tile that holds most"), G_CALLBACK(select_fullest), self);
  gtk_widget_set_visible(fullest, ts_session_concerns(session, PVA_HAS_TILES));
  self->session = session;
  ts_box_append(self, self->entry, fullest, NULL);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  ts_tile_chooser_set_by_device(self, FALSE);
  return self;
}
