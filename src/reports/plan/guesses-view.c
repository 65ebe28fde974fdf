#include "pva/analysis/plan/roles.h"
#include "reports/plan/parts.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

#define MAX_BATCH (1 << 24)

struct _TsGuessesView {
  GtkBox parent_instance;
  TsViewState *state;
  char *key;
  TsTableView *table;
  GtkWidget *batch_entry, *undo;
  GtkDropDown *role;
  int batch;        /* 0 unless it is corrected */
  GPtrArray *roles; /* "NAME=ROLE" */
  gboolean is_updating;
};

static void clear(TsGuessesView *self) {
  g_ptr_array_unref(self->roles);
  g_object_unref(self->state);
  g_free(self->key);
}

TS_DEFINE_WIDGET(TsGuessesView, ts_guesses_view, GTK_TYPE_BOX, clear, {"changed"})

static void show_corrections(TsGuessesView *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->batch_entry), self->batch ? pva_exact(PVA_UNIT_ID, self->batch).text : "");
  gtk_widget_set_sensitive(self->undo, self->batch || self->roles->len);
}

static void commit(TsGuessesView *self) {
  GVariant *roles = g_variant_new_strv((const char *const *)self->roles->pdata, self->roles->len);
  ts_view_state_set(self->state, self->key, g_variant_new("(i@as)", self->batch, roles));
  show_corrections(self);
  g_signal_emit_by_name(self, "changed");
}

static void on_batch(TsGuessesView *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->batch_entry))));
  guint64 batch = 0;
  if (*text && !g_ascii_string_to_unsigned(text, 10, 1, MAX_BATCH, &batch, NULL)) {
    ts_entry_set_problem(self->batch_entry, _("Type a whole number, such as 32."));
    return;
  }
  self->batch = (int)batch;
  commit(self);
}

/* NULL when no row is selected. */
static const char *selected_cell(TsGuessesView *self, const char *key) {
  const PvaTable *table = ts_table_view_get_table(self->table);
  guint row = ts_table_view_get_selected_row(self->table);
  return table && row != PVA_NONE ? pva_table_text(table, row, pva_table_find_column(table, key)) : NULL;
}

static void show_role(TsGuessesView *self) {
  const char *key = selected_cell(self, "role");
  gtk_widget_set_sensitive(GTK_WIDGET(self->role), key != NULL);
  self->is_updating = TRUE;
  for (PvaRole role = 0; role < PVA_N_ROLES; role++)
    if (g_strcmp0(key, pva_role_key(role)) == 0)
      gtk_drop_down_set_selected(self->role, role);
  self->is_updating = FALSE;
}

static void on_loaded(TsGuessesView *self) {
  if (ts_table_view_get_selected_row(self->table) == PVA_NONE)
    ts_table_view_move_to(self->table, 0);
  show_role(self);
}

static void on_role(TsGuessesView *self) {
  const char *name = self->is_updating ? NULL : selected_cell(self, "name");
  if (!name)
    return;
  g_autofree char *start = g_strconcat(name, "=", NULL);
  for (guint i = self->roles->len; i-- > 0;)
    if (g_str_has_prefix(self->roles->pdata[i], start))
      g_ptr_array_remove_index(self->roles, i);
  g_ptr_array_add(self->roles, g_strconcat(start, pva_role_key(gtk_drop_down_get_selected(self->role)), NULL));
  commit(self);
}

static void undo(TsGuessesView *self) {
  self->batch = 0;
  g_ptr_array_set_size(self->roles, 0);
  commit(self);
}

void ts_guesses_view_show(TsGuessesView *self, const PvaPlan *plan) {
  gtk_entry_set_placeholder_text(GTK_ENTRY(self->batch_entry),
                                 plan->batch == PVA_MISSING ? _("unknown") : pva_exact(PVA_UNIT_ID, plan->batch).text);
  ts_table_view_show(self->table, plan->guesses);
}

void ts_guesses_view_correct(TsGuessesView *self, PvaPlanRequest *request) {
  request->assumed_batch = self->batch;
  request->roles = self->roles->len ? g_new0(char *, self->roles->len + 1) : NULL;
  for (guint i = 0; i < self->roles->len; i++)
    request->roles[i] = g_strdup(self->roles->pdata[i]);
}

static GtkWidget *make_tools(TsGuessesView *self) {
  const char *titles[PVA_N_ROLES + 1] = {NULL};
  for (PvaRole role = 0; role < PVA_N_ROLES; role++)
    titles[role] = pva_role_title(role);
  self->role = ts_choice_new(_("Role of the selected row"), titles, G_CALLBACK(on_role), self);
  self->batch_entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 8, "max-width-chars", 8, "tooltip-text",
                                   _("The batch that the report was compiled for, on one device"), NULL);
  ts_widget_set_accessible_name(self->batch_entry, _("Batch"));
  g_signal_connect_swapped(self->batch_entry, "activate", G_CALLBACK(on_batch), self);
  self->undo = ts_button_new(_("Reset"), _("Go back to the guesses"), G_CALLBACK(undo), self);
  GtkBox *box;
  GtkWidget *tools = ts_toolbar_new(&box);
  ts_box_append(box, ts_label_new(_("Batch"), NULL, NULL), self->batch_entry, ts_label_new(_("Role"), NULL, NULL),
                self->role, self->undo, NULL);
  ts_table_view_move_toolbar(self->table, box);
  return tools;
}

TsGuessesView *ts_guesses_view_new(TsViewState *state, const char *key) {
  TsGuessesView *self = g_object_new(TS_TYPE_GUESSES_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->state = g_object_ref(state);
  self->key = g_strdup(key);
  self->roles = g_ptr_array_new_with_free_func(g_free);
  self->table = ts_table_view_new();
  g_autoptr(GVariant) stored = ts_view_state_get(state, key, G_VARIANT_TYPE("(ias)"));
  g_autofree const char **roles = NULL;
  if (stored)
    g_variant_get(stored, "(i^a&s)", &self->batch, &roles);
  for (guint i = 0; roles && roles[i]; i++)
    g_ptr_array_add(self->roles, g_strdup(roles[i]));
  ts_box_append(self, make_tools(self), self->table, NULL);
  show_corrections(self);
  g_object_connect(self->table, "swapped-signal::row-selected", show_role, self, "swapped-signal::loaded", on_loaded,
                   self, NULL);
  return self;
}
