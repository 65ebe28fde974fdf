#include "reports/program/layer-choice.h"

#include "pva/analysis/operations/operations.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"

struct _TsLayerChoice {
  GtkBox parent_instance;
  GtkDropDown *choice;
  TsViewState *state;
  const char *key;
  GStrv layers; /* NULL while the drop-down is being filled */
  char *remembered;
};

const char *ts_layer_choice_get(TsLayerChoice *self) {
  guint selected = gtk_drop_down_get_selected(self->choice);
  return self->layers && selected < g_strv_length(self->layers) ? self->layers[selected] : self->remembered;
}

static void on_chosen(TsLayerChoice *self) {
  if (!self->layers || !ts_layer_choice_get(self))
    return;
  ts_view_state_save(self->state, self->key, g_variant_new_string(ts_layer_choice_get(self)));
  g_signal_emit_by_name(self, "changed");
}

void ts_layer_choice_offer(TsLayerChoice *self, const char *const *layers) {
  if (self->layers)
    return;
  GtkStringList *titles = GTK_STRING_LIST(gtk_drop_down_get_model(self->choice));
  for (guint i = 0; layers[i]; i++) {
    gtk_string_list_append(titles, *layers[i] ? pva_layer_title(layers[i]) : _("None"));
    if (g_strcmp0(layers[i], self->remembered) == 0)
      gtk_drop_down_set_selected(self->choice, i);
  }
  self->layers = g_strdupv((GStrv)layers);
  gtk_widget_set_visible(GTK_WIDGET(self), layers[0] && (*layers[0] || layers[1]));
}

static void clear(TsLayerChoice *self) {
  g_strfreev(self->layers);
  g_free(self->remembered);
}

TS_DEFINE_WIDGET(TsLayerChoice, ts_layer_choice, GTK_TYPE_BOX, clear, {"changed"})

TsLayerChoice *ts_layer_choice_new(TsViewState *state, const char *label, const char *description, const char *key) {
  TsLayerChoice *self = g_object_new(TS_TYPE_LAYER_CHOICE, "spacing", 6, "visible", FALSE, NULL);
  g_autoptr(GVariant) remembered = ts_view_state_get(state, key, G_VARIANT_TYPE_STRING);
  self->state = state;
  self->key = key;
  self->remembered = remembered ? g_variant_dup_string(remembered, NULL) : NULL;
  self->choice = ts_choice_new(description, (const char *[]){NULL}, G_CALLBACK(on_chosen), self);
  ts_box_append(self, gtk_label_new(label), self->choice, NULL);
  return self;
}
