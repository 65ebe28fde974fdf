#include "reports/plan/parts.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define FLAGS "ts-flags"
#define LEAST_TITLE_CHARS 16

struct _TsChoiceList {
  GtkBox parent_instance;
  TsViewState *state;
  char *key;
  GPtrArray *ticked; /* flags */
  gboolean is_updating;
};

static void clear(TsChoiceList *self) {
  g_ptr_array_unref(self->ticked);
  g_object_unref(self->state);
  g_free(self->key);
}

TS_DEFINE_WIDGET(TsChoiceList, ts_choice_list, GTK_TYPE_BOX, clear, {"changed"})

static gboolean is_ticked(TsChoiceList *self, const char *flags) {
  return g_ptr_array_find_with_equal_func(self->ticked, flags, g_str_equal, NULL);
}

static GtkWidget *find_row(TsChoiceList *self, const char *flags) {
  GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self));
  while (row && !g_str_equal(g_object_get_data(G_OBJECT(row), FLAGS), flags))
    row = gtk_widget_get_next_sibling(row);
  return row;
}

static void on_toggled(GtkCheckButton *row, TsChoiceList *self);

/* Without `advice`, the row shows its flags until a plan describes it. */
static void describe_row(GtkWidget *row, const char *flags, const PvaAdvice *advice) {
  const char *title = advice ? advice->title : flags;
  g_autofree char *saving = advice && advice->saving > 0 ? g_strconcat("≈ ", PVA_SIZE(advice->saving), NULL) : NULL;
  GtkWidget *label = ts_paragraph_new(title, NULL, "hexpand", TRUE, "width-chars", LEAST_TITLE_CHARS, NULL);
  GtkWidget *figure = ts_label_new(saving ? saving : "", "numeric dim-label", NULL);
  gtk_check_button_set_child(GTK_CHECK_BUTTON(row), ts_box_new(GTK_ORIENTATION_HORIZONTAL, 8, label, figure, NULL));
  gtk_widget_set_tooltip_text(row, advice ? advice->reason : NULL);
  ts_widget_set_accessible_name(row, title);
}

static GtkWidget *make_row(TsChoiceList *self, const char *flags, const PvaAdvice *advice) {
  GtkWidget *row = gtk_check_button_new();
  g_object_set_data_full(G_OBJECT(row), FLAGS, g_strdup(flags), g_free);
  describe_row(row, flags, advice);
  g_signal_connect(row, "toggled", G_CALLBACK(on_toggled), self);
  return row;
}

/* Stores the ticks, and has the rows show them. */
static void update(TsChoiceList *self) {
  ts_view_state_set(self->state, self->key,
                    g_variant_new_strv((const char *const *)self->ticked->pdata, self->ticked->len));
  for (guint i = 0; i < self->ticked->len; i++)
    if (!find_row(self, self->ticked->pdata[i]))
      gtk_box_prepend(GTK_BOX(self), make_row(self, self->ticked->pdata[i], NULL));
  self->is_updating = TRUE;
  for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self)); row; row = gtk_widget_get_next_sibling(row))
    gtk_check_button_set_active(GTK_CHECK_BUTTON(row), is_ticked(self, g_object_get_data(G_OBJECT(row), FLAGS)));
  self->is_updating = FALSE;
}

/* A plan has one batch, one number of micro-batches and one of shards. */
static gboolean exclude_each_other(const char *a, const char *b) {
  static const char *const single[] = {"--batch ", "--micro-batches ", "--shard "};
  for (guint i = 0; i < G_N_ELEMENTS(single); i++)
    if (g_str_has_prefix(a, single[i]) && g_str_has_prefix(b, single[i]))
      return TRUE;
  return g_str_equal(a, b);
}

static void set_ticked(TsChoiceList *self, const char *flags, gboolean is_wanted) {
  for (guint i = self->ticked->len; i-- > 0;)
    if (exclude_each_other(self->ticked->pdata[i], flags))
      g_ptr_array_remove_index(self->ticked, i);
  if (is_wanted)
    g_ptr_array_add(self->ticked, g_strdup(flags));
  update(self);
  g_signal_emit_by_name(self, "changed");
}

static void on_toggled(GtkCheckButton *row, TsChoiceList *self) {
  if (!self->is_updating)
    set_ticked(self, g_object_get_data(G_OBJECT(row), FLAGS), gtk_check_button_get_active(row));
}

void ts_choice_list_tick(TsChoiceList *self, const char *flags) {
  set_ticked(self, flags, TRUE);
}

void ts_choice_list_untick_all(TsChoiceList *self) {
  g_ptr_array_set_size(self->ticked, 0);
  update(self);
  g_signal_emit_by_name(self, "changed");
}

void ts_choice_list_offer(TsChoiceList *self, const PvaAdviceList *choices) {
  g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < self->ticked->len; i++)
    g_ptr_array_add(kept, g_object_ref(find_row(self, self->ticked->pdata[i])));
  ts_box_empty(self);
  for (guint i = 0; i < choices->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(choices, i);
    gtk_box_append(GTK_BOX(self), make_row(self, advice->flags, advice));
  }
  for (guint i = 0; i < kept->len; i++)
    if (!find_row(self, self->ticked->pdata[i]))
      gtk_box_prepend(GTK_BOX(self), kept->pdata[i]);
  update(self);
}

void ts_choice_list_adopt(TsChoiceList *self, const PvaAdviceList *changes) {
  g_autoptr(GPtrArray) earlier = self->ticked;
  self->ticked = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < changes->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(changes, i);
    GtkWidget *row = find_row(self, advice->flags);
    g_ptr_array_add(self->ticked, g_strdup(advice->flags));
    if (!row)
      gtk_box_prepend(GTK_BOX(self), make_row(self, advice->flags, advice));
    else if (!gtk_widget_get_has_tooltip(row))
      describe_row(row, advice->flags, advice);
  }
  /* What was typed has been spelt anew. */
  for (guint i = 0; i < earlier->len; i++) {
    GtkWidget *row = find_row(self, earlier->pdata[i]);
    if (!gtk_widget_get_has_tooltip(row))
      gtk_box_remove(GTK_BOX(self), row);
  }
  update(self);
}

char *ts_choice_list_get_flags(TsChoiceList *self) {
  GString *flags = g_string_new(NULL);
  for (guint i = 0; i < self->ticked->len; i++)
    g_string_append(g_string_append(flags, i ? " " : ""), self->ticked->pdata[i]);
  return g_string_free(flags, FALSE);
}

TsChoiceList *ts_choice_list_new(TsViewState *state, const char *key) {
  TsChoiceList *self = g_object_new(TS_TYPE_CHOICE_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "plan-choices");
  self->state = g_object_ref(state);
  self->key = g_strdup(key);
  self->ticked = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GVariant) stored = ts_view_state_get(state, key, G_VARIANT_TYPE_STRING_ARRAY);
  g_autofree const char **flags = stored ? g_variant_get_strv(stored, NULL) : NULL;
  for (guint i = 0; flags && flags[i]; i++)
    g_ptr_array_add(self->ticked, g_strdup(flags[i]));
  update(self);
  return self;
}
