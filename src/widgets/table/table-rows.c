#include "widgets/table/table-rows.h"

struct _TsTableRows {
  GObject parent_instance;
  guint length;
};

static GType get_item_type(GListModel *model) {
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model) {
  return ((TsTableRows *)model)->length;
}

static gpointer get_item(GListModel *model, guint position) {
  return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *iface) {
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TsTableRows, ts_table_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void ts_table_rows_class_init(TsTableRowsClass *klass) {
}

static void ts_table_rows_init(TsTableRows *self) {
}

void ts_table_rows_set_length(TsTableRows *self, guint length) {
  guint kept = MIN(self->length, length);
  guint removed = self->length - kept;
  self->length = length;
  if (removed || length > kept)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, removed, length - kept);
}
