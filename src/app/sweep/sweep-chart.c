#include "app/sweep/sweep-chart.h"

#include "widgets/controls.h"
#include "widgets/paint/sweep-painter.h"
#include "widgets/simple-widget.h"

struct _TsSweepChart {
  GtkBox parent_instance;
  TsChart *chart;
  GtkDropDown *choices[2];
  GtkLabel *note;
  PvaTable *table;
  GArray *offered; /* guint: the column of each choice; the last is PVA_NONE, for the order of the reports */
  char *chosen[2]; /* the key of the column that the user chose, "" for that order, or NULL */
  PvaLink selected;
  gboolean is_updating;
};

static void clear(TsSweepChart *self) {
  pva_table_unref(self->table);
  g_array_unref(self->offered);
  g_free(self->chosen[0]);
  g_free(self->chosen[1]);
}

TS_DEFINE_WIDGET(TsSweepChart, ts_sweep_chart, GTK_TYPE_BOX, clear, {"picked", {G_TYPE_UINT, G_TYPE_UINT}})

static guint count_figures(const PvaTable *table, const char *key) {
  guint column = pva_table_find_column(table, key);
  guint n = 0;
  for (guint row = 0; row < table->n_rows; row++)
    n += pva_table_number(table, row, column) != PVA_MISSING;
  return n;
}

/* Memory across and time up. Where the reports have only one of them, that goes up. */
static const char *default_key(const PvaTable *table, guint axis) {
  guint n_cycles = count_figures(table, "run_cycles");
  guint n_times = count_figures(table, "run_nanoseconds");
  if (n_cycles + n_times == 0)
    return axis ? "bytes_with_gaps" : "";
  if (axis)
    return n_cycles >= n_times ? "run_cycles" : "run_nanoseconds";
  return count_figures(table, "bytes_with_gaps") ? "bytes_with_gaps" : "";
}

static guint column_of(TsSweepChart *self, guint axis) {
  guint chosen = self->chosen[axis] ? pva_table_find_column(self->table, self->chosen[axis]) : PVA_NONE;
  if (ts_sweep_can_plot(self->table, chosen) || g_strcmp0(self->chosen[axis], "") == 0)
    return chosen;
  return pva_table_find_column(self->table, default_key(self->table, axis));
}

void ts_sweep_chart_select(TsSweepChart *self, guint row) {
  TsViewport *viewport = ts_chart_get_viewport(self->chart);
  self->selected = PVA_LINK(REPORT, row);
  if (!ts_viewport_get_painter(viewport))
    return;
  ts_scatter_select(ts_viewport_get_painter(viewport), self->selected);
  ts_viewport_redraw(viewport, FALSE);
}

static void repaint(TsSweepChart *self) {
  TsViewport *viewport = ts_chart_get_viewport(self->chart);
  TsPainter *painter = ts_sweep_painter_new(self->table, column_of(self, 0), column_of(self, 1));
  const TsPainter *old = ts_viewport_get_painter(viewport);
  gboolean is_alike = old && old->extent.x0 == painter->extent.x0 && old->extent.x1 == painter->extent.x1 &&
                      old->extent.y0 == painter->extent.y0 && old->extent.y1 == painter->extent.y1;
  guint n_absent = self->table->n_rows - ((TsScatter *)painter)->points->len;
  g_autofree char *note = g_strdup_printf(
      ngettext("%u report lacks one of these figures", "%u reports lack one of these figures", n_absent), n_absent);
  gtk_label_set_label(self->note, n_absent ? note : "");
  ts_scatter_select(painter, self->selected);
  ts_chart_set_painter(self->chart, painter);
  if (!is_alike)
    ts_viewport_reset(viewport);
}

/* A list that is the same is left alone, as it may be open. */
static void offer(GtkDropDown *choice, const char *const *titles) {
  GtkStringList *list = GTK_STRING_LIST(gtk_drop_down_get_model(choice));
  guint n_listed = g_list_model_get_n_items(G_LIST_MODEL(list));
  guint n_same = 0;
  while (titles[n_same] && g_strcmp0(titles[n_same], gtk_string_list_get_string(list, n_same)) == 0)
    n_same++;
  if (titles[n_same] || n_same < n_listed)
    gtk_string_list_splice(list, n_same, n_listed - n_same, titles + n_same);
}

void ts_sweep_chart_show(TsSweepChart *self, const PvaTable *table) {
  pva_table_unref(self->table);
  self->table = pva_table_ref(table);
  const guint columns[] = {column_of(self, 0), column_of(self, 1)};
  g_autoptr(GPtrArray) titles = g_ptr_array_new();
  g_array_set_size(self->offered, 0);
  for (guint c = 0; c < table->n_columns; c++) {
    if (!ts_sweep_can_plot(table, c) && c != columns[1])
      continue;
    g_array_append_val(self->offered, c);
    g_ptr_array_add(titles, (gpointer)table->columns[c].title);
  }
  g_array_append_vals(self->offered, &(guint){PVA_NONE}, 1);
  g_ptr_array_add(titles, _("Order of the reports"));
  g_ptr_array_add(titles, NULL);
  self->is_updating = TRUE;
  for (guint axis = 0; axis < 2; axis++) {
    offer(self->choices[axis], (const char *const *)titles->pdata);
    for (guint i = 0; i < self->offered->len; i++)
      if (g_array_index(self->offered, guint, i) == columns[axis])
        gtk_drop_down_set_selected(self->choices[axis], i);
  }
  self->is_updating = FALSE;
  repaint(self);
}

static void on_axis_chosen(TsSweepChart *self, GParamSpec *unused, GtkDropDown *choice) {
  guint position = gtk_drop_down_get_selected(choice);
  if (self->is_updating || position >= self->offered->len)
    return;
  guint axis = choice == self->choices[1];
  guint column = g_array_index(self->offered, guint, position);
  g_free(self->chosen[axis]);
  self->chosen[axis] = g_strdup(column == PVA_NONE ? "" : self->table->columns[column].key);
  repaint(self);
}

static void on_picked(TsSweepChart *self, const TsHit *hit, guint flags) {
  if (hit)
    g_signal_emit_by_name(self, "picked", hit->link.id, flags);
}

TsSweepChart *ts_sweep_chart_new(void) {
  TsSweepChart *self = g_object_new(TS_TYPE_SWEEP_CHART, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  const char *const none[] = {NULL};
  self->offered = g_array_new(FALSE, FALSE, sizeof(guint));
  self->selected = PVA_NO_LINK;
  self->chart = ts_chart_new();
  self->choices[0] = ts_choice_new(_("Horizontal axis"), none, G_CALLBACK(on_axis_chosen), self);
  self->choices[1] = ts_choice_new(_("Vertical axis"), none, G_CALLBACK(on_axis_chosen), self);
  self->note =
      ts_label_new(NULL, "dim-label caption", "hexpand", TRUE, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  ts_box_append(tools, self->choices[1], ts_label_new(C_("one axis against another", "against"), NULL, NULL),
                self->choices[0], self->note, NULL);
  gtk_widget_set_vexpand(GTK_WIDGET(self->chart), TRUE);
  ts_box_append(self, toolbar, self->chart, NULL);
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "picked", G_CALLBACK(on_picked), self);
  return self;
}
