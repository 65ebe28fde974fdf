#include "widgets/table/table-row.h"

#include "widgets/paint/printable.h"
#include "widgets/paint/table/row.h"
#include "widgets/style.h"
#include "widgets/term-tooltips.h"

struct _TsTableRow {
  GtkWidget parent_instance;
  const TsTableSource *source;
  guint position;
  gboolean is_selected;
};

G_DEFINE_FINAL_TYPE(TsTableRow, ts_table_row, GTK_TYPE_WIDGET)

static gboolean is_listed(TsTableRow *self) {
  return self->source->order && self->position < self->source->order->n_rows;
}

char *ts_table_row_describe(const TsTableSource *source, guint position) {
  const PvaTable *table = source->order->table;
  guint row = source->order->rows[position];
  GString *words = g_string_new("");
  for (guint c = 0; c < table->n_columns; c++) {
    PvaText buffer;
    if (!ts_column_geometry(source->geometries, c)->is_shown || pva_table_number(table, row, c) == PVA_MISSING)
      continue;
    g_autofree char *text = ts_printable(pva_table_format(table, row, c, &buffer), TS_MAX_CELL_BYTES);
    if (c > 0)
      g_string_append_printf(words, "%s%s: ", words->len ? "; " : "", table->columns[c].title);
    g_string_append(words, text);
  }
  if (pva_table_has_children(table, row))
    g_string_append_printf(words, "; %s", ts_row_is_open(source->order, position) ? _("unfolded") : _("folded"));
  return g_string_free(words, FALSE);
}

void ts_table_row_set_position(TsTableRow *self, guint position) {
  gboolean is_selected = position == self->source->selected;
  if (position == self->position && is_selected == self->is_selected)
    return;
  self->position = position;
  self->is_selected = is_selected;
  g_autofree char *words = is_listed(self) ? ts_table_row_describe(self->source, position) : NULL;
  ts_widget_set_accessible_name(GTK_WIDGET(self), words);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_SELECTED, is_selected, -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ts_table_row_refresh(TsTableRow *self) {
  self->position = PVA_NONE;
}

static void fill(gpointer snapshot, TsRect rect, TsColor color) {
  GdkRGBA rgba = ts_rgba(color);
  graphene_rect_t bounds = ts_graphene_rect(rect);
  gtk_snapshot_append_color(snapshot, &rgba, &bounds);
}

static void write_layout(gpointer snapshot, PangoLayout *layout, double x, double y, TsColor color) {
  GdkRGBA rgba = ts_rgba(color);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(snapshot, layout, &rgba);
  gtk_snapshot_restore(snapshot);
}

static cairo_t *open_context(gpointer snapshot, TsRect rect) {
  graphene_rect_t bounds = ts_graphene_rect(rect);
  return gtk_snapshot_append_cairo(snapshot, &bounds);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TsTableRow *self = TS_TABLE_ROW(widget);
  const TsTableSource *source = self->source;
  if (!is_listed(self))
    return;
  GtkWidget *list = gtk_widget_get_parent(widget);
  TsTheme theme = ts_widget_theme(list);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(list, NULL);
  gsize n_highlights = 0;
  const guint8 *highlights = source->highlights ? g_bytes_get_data(source->highlights, &n_highlights) : NULL;
  guint row = source->order->rows[self->position];
  ts_row_draw(&(TsRowCanvas){&theme, layout, snapshot, fill, write_layout, open_context},
              &(TsRowState){source->order, source->geometries, self->position,
                            row < n_highlights ? highlights[row] : TS_HIGHLIGHT_NONE, self->is_selected,
                            source->scroll},
              (TsRect){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)});
}

/* A text that is cut short in full; else what the term means, or a size in its other form. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip) {
  TsTableRow *self = TS_TABLE_ROW(widget);
  guint column = ts_column_geometries_find(self->source->geometries, x + self->source->scroll);
  if (!is_listed(self) || column == PVA_NONE)
    return FALSE;
  const PvaTable *table = self->source->order->table;
  const TsColumnGeometry *geometry = ts_column_geometry(self->source->geometries, column);
  guint row = self->source->order->rows[self->position];
  PvaUnit unit = table->columns[column].unit;
  gint64 value = pva_table_number(table, row, column);
  PvaText buffer;
  g_autofree char *text = ts_printable(pva_table_format(table, row, column, &buffer), TS_MAX_CELL_BYTES);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(gtk_widget_get_parent(widget), NULL);
  int room = geometry->width - TS_CELL_PADDING - (column ? TS_CELL_PADDING : ts_row_text_start(table, row));
  gboolean is_cut = ts_text_width(layout, text, ts_cell_is_bold(table, row, column)) > room;
  PvaText exact = pva_column_exact(&table->columns[column], value);
  gboolean is_rounded = unit != PVA_UNIT_TEXT && !g_str_equal(exact.text, text);
  gtk_tooltip_set_tip_area(
      tooltip, &(GdkRectangle){geometry->x - self->source->scroll, 0, geometry->width, gtk_widget_get_height(widget)});
  if (unit == PVA_UNIT_TEXT && !is_cut)
    return ts_explain_in(tooltip, widget, text);
  gtk_tooltip_set_text(tooltip, is_rounded ? exact.text : text);
  return is_cut || is_rounded;
}

static void ts_table_row_class_init(TsTableRowClass *klass) {
  GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
  GTK_WIDGET_CLASS(klass)->query_tooltip = query_tooltip;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "tablerow");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_ROW);
}

static void ts_table_row_init(TsTableRow *self) {
  self->position = PVA_NONE;
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

GtkWidget *ts_table_row_new(const TsTableSource *source) {
  TsTableRow *self = g_object_new(TS_TYPE_TABLE_ROW, NULL);
  self->source = source;
  return GTK_WIDGET(self);
}
