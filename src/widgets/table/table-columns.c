#include "widgets/table/table-columns.h"

#include "widgets/style.h"

#define INDEX "ts-index"
#define KEY "ts-key"
#define FITTED_WIDTH "ts-fitted-width"
#define SAMPLED_ROWS 200

static guint index_of(gpointer object) {
  return GPOINTER_TO_UINT(g_object_get_data(object, INDEX));
}

static void setup_cell(GObject *factory, GtkListItem *item, const TsTableSource *source) {
  gtk_list_item_set_child(item, ts_table_cell_new(source, index_of(factory), item));
}

static void bind_cell(GObject *factory, GtkListItem *item) {
  ts_table_cell_refresh(TS_TABLE_CELL(gtk_list_item_get_child(item)));
}

/* Rows are sorted on the loader thread. GTK's sorter is asked once, about a probe, which learns who was asked. */
static int report_column(gconstpointer probe, gconstpointer other, gpointer index) {
  g_object_set_data((GObject *)probe, INDEX, index);
  return -1;
}

void ts_table_columns_read_sort(GtkColumnView *view, PvaTableView *sort) {
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);
  g_autoptr(GObject) other = g_object_new(G_TYPE_OBJECT, NULL);
  GtkOrdering ordering = gtk_sorter_compare(gtk_column_view_get_sorter(view), probe, other);
  sort->sorted = ordering != GTK_ORDERING_EQUAL;
  sort->descending = ordering == GTK_ORDERING_LARGER;
  sort->sort_column = index_of(probe);
}

static void append_column(GtkColumnView *view, const TsTableSource *source, const PvaColumn *spec, guint index) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data(G_OBJECT(factory), INDEX, GUINT_TO_POINTER(index));
  g_signal_connect(factory, "setup", G_CALLBACK(setup_cell), (gpointer)source);
  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(spec->title, factory);
  g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(report_column, GUINT_TO_POINTER(index), NULL));
  g_object_set(column, "sorter", sorter, "resizable", TRUE, "expand", (spec->flags & PVA_COLUMN_WIDE) != 0, "visible",
               !(spec->flags & PVA_COLUMN_OPTIONAL), NULL);
  g_object_set_data_full(G_OBJECT(column), KEY, g_strdup(spec->key), g_free);
  gtk_column_view_append_column(view, column);
}

static int text_width(PangoLayout *layout, const char *text) {
  int width;
  pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

/* By the longest of some rows from all over the table; measuring them all would stall on a large one. */
static int fit_width(GtkWidget *view, const PvaTableOrder *order, guint index, const char *title) {
  const PvaTable *table = order->table;
  const PvaColumn *spec = &table->columns[index];
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(view, NULL);
  g_autoptr(GString) longest = g_string_new("");
  guint deepest = 0;
  for (guint i = 0; i < order->n_rows; i += i < SAMPLED_ROWS ? 1 : order->n_rows / SAMPLED_ROWS) {
    PvaText buffer;
    const char *text = pva_table_format(table, order->rows[i], index, &buffer);
    deepest = MAX(deepest, table->rows[order->rows[i]].depth);
    if (strnlen(text, 200) > longest->len) {
      g_autofree char *start = g_utf8_make_valid(text, strnlen(text, 200));
      g_string_assign(longest, start);
    }
  }
  int digit = text_width(layout, "0");
  int lead = index == 0 ? 16 + (table->is_tree ? 16 * (MIN(deepest, 4) + 1) : 0) : 0;
  int content = text_width(layout, longest->str) + lead + 14 + digit;
  if (spec->unit == PVA_UNIT_TEXT)
    content = MIN(content, digit * (spec->flags & PVA_COLUMN_WIDE ? 34 : 26));
  return MAX(MAX(content, spec->flags & PVA_COLUMN_BAR ? digit * 10 : 0), text_width(layout, title) + 26);
}

static char *title_of(const PvaTableOrder *order, guint index) {
  const PvaColumn *spec = &order->table->columns[index];
  gboolean has_totals = FALSE;
  for (guint c = 0; c < order->table->n_columns; c++)
    has_totals |= (order->table->columns[c].flags & PVA_COLUMN_SUM) != 0;
  if (!has_totals)
    return g_strdup(spec->title);
  if (index == 0 && !(spec->flags & PVA_COLUMN_SUM))
    return g_strdup_printf(ngettext("%s\nTotal of %s row", "%s\nTotal of %s rows", order->n_counted), spec->title,
                           pva_exact(PVA_UNIT_COUNT, order->n_counted).text);
  return g_strdup_printf("%s\n%s", spec->title,
                         spec->flags & PVA_COLUMN_SUM ? pva_column_format(spec, order->totals[index]).text : "");
}

/* GTK offers no way to align a title, so this reaches for the label in the column's header. */
static void align_titles(GtkColumnView *view, const PvaTable *table) {
  GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
  GtkWidget *title = header ? gtk_widget_get_first_child(header) : NULL;
  for (guint c = 0; title && c < table->n_columns; c++, title = gtk_widget_get_next_sibling(title)) {
    GtkWidget *box = gtk_widget_get_first_child(title);
    GtkWidget *label = box ? gtk_widget_get_first_child(box) : NULL;
    if (c == 0 || table->columns[c].unit == PVA_UNIT_TEXT || !GTK_IS_BOX(box) || !GTK_IS_LABEL(label))
      continue;
    gtk_widget_set_direction(box, GTK_TEXT_DIR_RTL);
    gtk_label_set_justify(GTK_LABEL(label), GTK_JUSTIFY_RIGHT);
  }
}

gboolean ts_table_columns_update(GtkColumnView *view, const TsTableSource *source, const PvaTableOrder *order) {
  const PvaTable *table = order->table;
  GListModel *columns = gtk_column_view_get_columns(view);
  guint n_old = g_list_model_get_n_items(columns);
  guint n_kept = 0;
  for (; n_kept < MIN(n_old, table->n_columns); n_kept++) {
    g_autoptr(GObject) column = g_list_model_get_item(columns, n_kept);
    if (!g_str_equal(g_object_get_data(column, KEY), table->columns[n_kept].key))
      break;
  }
  for (guint c = n_old; c-- > n_kept;) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, c);
    gtk_column_view_remove_column(view, column);
  }
  for (guint c = 0; c < table->n_columns; c++) {
    if (c >= n_kept)
      append_column(view, source, &table->columns[c], c);
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, c);
    g_autofree char *title = title_of(order, c);
    int fitted = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(column), FITTED_WIDTH));
    gtk_column_view_column_set_title(column, title);
    if (fitted && fitted != gtk_column_view_column_get_fixed_width(column))
      continue; /* the user's own width */
    fitted = MAX(fitted, fit_width(GTK_WIDGET(view), order, c, title));
    g_object_set_data(G_OBJECT(column), FITTED_WIDTH, GINT_TO_POINTER(fitted));
    gtk_column_view_column_set_fixed_width(column, fitted);
  }
  align_titles(view, table);
  return n_kept != n_old || n_kept != table->n_columns;
}

GMenuModel *ts_table_columns_make_chooser(GtkColumnView *view, const PvaTable *table, GtkWidget *owner) {
  GMenu *menu = g_menu_new();
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  for (guint c = 1; c < table->n_columns; c++) {
    g_autoptr(GObject) column = g_list_model_get_item(gtk_column_view_get_columns(view), c);
    g_autofree char *name = g_strdup_printf("columns.show-%u", c);
    g_autoptr(GPropertyAction) action = g_property_action_new(strchr(name, '.') + 1, column, "visible");
    g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(action));
    g_menu_append(menu, table->columns[c].title, name);
  }
  gtk_widget_insert_action_group(owner, "columns", G_ACTION_GROUP(actions));
  return G_MENU_MODEL(menu);
}

void ts_table_columns_refresh(GtkWidget *view) {
  if (TS_IS_TABLE_CELL(view))
    ts_table_cell_refresh(TS_TABLE_CELL(view));
  for (GtkWidget *child = gtk_widget_get_first_child(view); child; child = gtk_widget_get_next_sibling(child))
    ts_table_columns_refresh(child);
}
