#include "reports/memory/id-entry.h"

#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

struct _TsIdEntry {
  GtkBox parent_instance;
  GtkWidget *label;
  GtkWidget *entry;
  const char *noun;
  guint32 count;
};

void ts_id_entry_configure(TsIdEntry *self, const char *label, const char *noun, guint32 count) {
  g_autofree char *hint =
      g_strdup_printf(_("%s: from 0 to %u. Type a list such as 0-3,17 and press Enter."), label, MAX(count, 1) - 1);
  self->noun = noun;
  self->count = count;
  gtk_label_set_label(GTK_LABEL(self->label), label);
  ts_with_tooltip(self->entry, hint);
  ts_widget_set_accessible_name(self->entry, label);
}

void ts_id_entry_show(TsIdEntry *self, const PvaIdSet *ids) {
  g_autofree char *text = pva_id_set_to_string(ids);
  gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
}

static void on_activated(TsIdEntry *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaIdSet) ids = *text ? pva_id_set_parse(text, self->count, self->noun, &error) : NULL;
  ts_entry_set_problem(self->entry, error ? error->message : NULL);
  if (!error)
    g_signal_emit_by_name(self, "chosen", ids);
}

TS_DEFINE_WIDGET(TsIdEntry, ts_id_entry, GTK_TYPE_BOX, NULL, {"chosen", {G_TYPE_POINTER}})

TsIdEntry *ts_id_entry_new(void) {
  TsIdEntry *self = g_object_new(TS_TYPE_ID_ENTRY, "spacing", 6, NULL);
  self->label = gtk_label_new(NULL);
  self->entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 6, "max-width-chars", 9, NULL);
  g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_activated), self);
  ts_box_append(self, self->label, self->entry, NULL);
  return self;
}
