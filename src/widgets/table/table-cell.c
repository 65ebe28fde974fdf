#include "widgets/table/table-cell.h"

#include "widgets/style.h"

#define INDENT 16
#define PADDING 6
#define SWATCH 10
#define MAX_TEXT_BYTES 600

struct _TsTableCell {
  GtkWidget parent_instance;
  const TsTableSource *source;
  guint column;
  GtkListItem *item; /* owns the cell */
  gboolean is_cut;
  gboolean is_named; /* to screen readers */
};

G_DEFINE_FINAL_TYPE(TsTableCell, ts_table_cell, GTK_TYPE_WIDGET)

guint ts_table_cell_get_position(TsTableCell *self) {
  return gtk_list_item_get_position(self->item);
}

static const PvaTable *locate(TsTableCell *self, guint *row) {
  const PvaTableOrder *order = self->source->order;
  guint position = ts_table_cell_get_position(self);
  if (!order || position >= order->n_rows || self->column >= order->table->n_columns)
    return NULL;
  *row = order->rows[position];
  return order->table;
}

/* Deep trees indent less and less, so that names stay in view. */
static int indent_of(const PvaRow *row) {
  return PADDING + MIN(row->depth, 16) * INDENT + CLAMP(row->depth - 16, 0, 40) * 3;
}

static void fill(GtkSnapshot *snapshot, TsColor color, double x, double y, double width, double height) {
  GdkRGBA rgba = ts_rgba(color);
  gtk_snapshot_append_color(snapshot, &rgba, &GRAPHENE_RECT_INIT(x, y, width, height));
}

static void draw_expander(GtkSnapshot *snapshot, TsColor color, double x, double middle, gboolean is_folded) {
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(x, middle - 8, INDENT, 16));
  cairo_translate(cr, x + 6, middle);
  cairo_rotate(cr, is_folded ? 0 : G_PI_2);
  cairo_move_to(cr, -2, -4);
  cairo_line_to(cr, 2, 0);
  cairo_line_to(cr, -2, 4);
  cairo_set_line_width(cr, 1.6);
  cairo_set_source_rgb(cr, color.red, color.green, color.blue);
  cairo_stroke(cr);
  cairo_destroy(cr);
}

/* Returns where the text starts. */
static int draw_lead(TsTableCell *self, GtkSnapshot *snapshot, const TsTheme *theme, const PvaTable *table, guint row) {
  int middle = gtk_widget_get_height(GTK_WIDGET(self)) / 2;
  int x = indent_of(&table->rows[row]);
  if (pva_table_has_children(table, row)) {
    const PvaTableOrder *order = self->source->order;
    guint next = ts_table_cell_get_position(self) + 1;
    gboolean is_open = next < order->n_rows && table->rows[order->rows[next]].depth > table->rows[row].depth;
    draw_expander(snapshot, theme->dim_text, x, middle, !is_open);
  }
  x += table->is_tree ? INDENT : 0;
  if (table->rows[row].ink == PVA_INK_NONE)
    return x;
  fill(snapshot, ts_theme_ink(theme, table->rows[row].ink), x, middle - SWATCH / 2.0, SWATCH, SWATCH);
  return x + SWATCH + PADDING;
}

static TsColor text_color(const TsTheme *theme, const PvaColumn *column, gint64 value) {
  if (column->unit == PVA_UNIT_TEXT)
    return theme->text;
  if (value == PVA_MISSING || (value == 0 && pva_unit_is_quantity(column->unit)))
    return theme->dim_text;
  return column->flags & PVA_COLUMN_DELTA ? ts_theme_ink(theme, value < 0 ? PVA_INK_BETTER : PVA_INK_WORSE)
                                          : theme->text;
}

static char *shortened(const char *text) {
  gsize length = strnlen(text, MAX_TEXT_BYTES);
  while ((text[length] & 0xc0) == 0x80)
    length--;
  return g_strdup_printf("%.*s%s", (int)length, text, text[length] ? "…" : "");
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TsTableCell *self = TS_TABLE_CELL(widget);
  guint row;
  const PvaTable *table = locate(self, &row);
  if (!table)
    return;
  TsTheme theme = ts_widget_theme(widget);
  const PvaColumn *column = &table->columns[self->column];
  gint64 value = pva_table_number(table, row, self->column);
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);
  gsize n_highlights = 0;
  const guint8 *highlights =
      self->source->highlights ? g_bytes_get_data(self->source->highlights, &n_highlights) : NULL;
  static const PvaInk tints[] = {PVA_INK_NONE, PVA_INK_WORSE, PVA_INK_BETTER, PVA_INK_SERIES};
  if (table->rows[row].change)
    fill(snapshot, ts_color_fade(ts_theme_ink(&theme, tints[table->rows[row].change]), 0.16), 0, 0, width, height);
  if (row < n_highlights && highlights[row])
    fill(snapshot, ts_color_fade(ts_theme_ink(&theme, PVA_INK_SYNC), 0.35), 0, 0, width, height);
  if (column->flags & PVA_COLUMN_BAR && value > 0)
    fill(snapshot, ts_color_fade(theme.accent, 0.25), 2, 3, MAX((width - 4) * MIN((double)value / PVA_RATIO_ONE, 1), 1),
         height - 6);
  int x = self->column == 0 ? draw_lead(self, snapshot, &theme, table, row) : PADDING;

  PvaText buffer;
  g_autofree char *text = shortened(pva_table_format(table, row, self->column, &buffer));
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_width(layout, MAX(width - x - PADDING, 1) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, column->unit == PVA_UNIT_TEXT ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment(layout,
                             column->unit == PVA_UNIT_TEXT || self->column == 0 ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  if (table->rows[row].marked && (self->column == 0 || (column->unit == PVA_UNIT_TEXT && strstr(text, " → "))))
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
  int text_height;
  pango_layout_get_pixel_size(layout, NULL, &text_height);
  GdkRGBA color = ts_rgba(text_color(&theme, column, value));
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, (height - text_height) >> 1));
  gtk_snapshot_append_layout(snapshot, layout, &color);
  self->is_cut = pango_layout_is_ellipsized(layout);
  if (!self->is_named)
    ts_widget_set_accessible_name(widget, text);
  self->is_named = TRUE;
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip) {
  TsTableCell *self = TS_TABLE_CELL(widget);
  guint row;
  const PvaTable *table = locate(self, &row);
  if (!table)
    return FALSE;
  PvaText buffer;
  gint64 value = pva_table_number(table, row, self->column);
  gboolean is_large = table->columns[self->column].unit == PVA_UNIT_BYTES && value >= 10240;
  g_autofree char *text =
      shortened(is_large ? pva_full(PVA_UNIT_BYTES, value).text : pva_table_format(table, row, self->column, &buffer));
  gtk_tooltip_set_text(tooltip, text);
  return self->is_cut || is_large;
}

gboolean ts_table_cell_click(TsTableCell *self, double x) {
  guint row;
  const PvaTable *table = locate(self, &row);
  if (!table || self->column != 0 || !pva_table_has_children(table, row) || x > indent_of(&table->rows[row]) + INDENT)
    return FALSE;
  self->source->toggle_fold(self->source->view, row);
  return TRUE;
}

void ts_table_cell_refresh(TsTableCell *self) {
  self->is_named = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void ts_table_cell_class_init(TsTableCellClass *klass) {
  GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
  GTK_WIDGET_CLASS(klass)->query_tooltip = query_tooltip;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "tablecell");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_LABEL);
}

static void ts_table_cell_init(TsTableCell *self) {
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

GtkWidget *ts_table_cell_new(const TsTableSource *source, guint column, GtkListItem *item) {
  TsTableCell *self = g_object_new(TS_TYPE_TABLE_CELL, NULL);
  self->source = source;
  self->column = column;
  self->item = item;
  return GTK_WIDGET(self);
}
