#include "app/help/topic-view.h"

#include "widgets/controls.h"

#define LIST_INDENT 18
#define SHORT_CELL_CHARS 22

typedef struct {
  GtkBox *column;
  GtkGrid *table;
  int n_rows;
  GCallback on_link;
  gpointer data;
} Builder;

static GtkWidget *make_label(Builder *builder, const TsSpan *span, const char *css_class) {
  GtkWidget *label = ts_paragraph_new(NULL, css_class, "yalign", 0.0, "selectable", TRUE, NULL);
  g_autofree char *markup = g_strdup_printf("<span insert_hyphens=\"false\">%s</span>", span->markup->str);
  gtk_label_set_markup(GTK_LABEL(label), markup);
  gtk_widget_set_focusable(label, strstr(markup, "<a ") != NULL);
  g_signal_connect_swapped(label, "activate-link", builder->on_link, builder->data);
  return label;
}

static GtkWidget *add_row(Builder *builder, const TsBlock *block) {
  GtkWidget *first = NULL;
  if (block->kind == TS_BLOCK_HEADER_ROW) {
    builder->table = g_object_new(GTK_TYPE_GRID, "css-classes", (const char *[]){"help-table", NULL}, NULL);
    builder->n_rows = 0;
    gtk_box_append(builder->column, GTK_WIDGET(builder->table));
  }
  for (guint i = 0; i < block->cells->len; i++) {
    const TsSpan *span = ts_block_cell(block, i);
    GtkWidget *label = make_label(builder, span, block->kind == TS_BLOCK_HEADER_ROW ? "heading" : NULL);
    gboolean is_last = i + 1 == block->cells->len;
    int short_chars = MAX(SHORT_CELL_CHARS * 2 / (int)block->cells->len, 8);
    g_object_set(label, "width-chars", (int)MIN(g_utf8_strlen(span->plain->str, -1), short_chars), "max-width-chars",
                 is_last ? 60 : 40, "hexpand", is_last, NULL);
    gtk_grid_attach(builder->table, label, i, builder->n_rows, 1, 1);
    first = first ? first : label;
  }
  builder->n_rows++;
  return first;
}

static GtkWidget *add_block(Builder *builder, const TsBlock *block) {
  if (block->kind == TS_BLOCK_HEADER_ROW || block->kind == TS_BLOCK_ROW)
    return add_row(builder, block);
  const char *heading_class = block->level == 1 ? "title-1" : block->level == 2 ? "title-3" : "title-4";
  GtkWidget *label = make_label(builder, ts_block_cell(block, 0),
                                block->kind == TS_BLOCK_HEADING ? heading_class
                                : block->kind == TS_BLOCK_CODE  ? "help-code"
                                                                : NULL);
  if (block->kind == TS_BLOCK_HEADING || block->level == 0) {
    gtk_box_append(builder->column, label);
    return label;
  }
  GtkBox *item = g_object_new(GTK_TYPE_BOX, "margin-start", LIST_INDENT * (block->level - 1), NULL);
  ts_box_append(item, ts_label_new(block->marker, NULL, "width-chars", 3, "yalign", 0.0, NULL), label, NULL);
  gtk_box_append(builder->column, GTK_WIDGET(item));
  return label;
}

GtkWidget *ts_topic_view_new(TsHelpTarget target, GCallback on_link, gpointer data, GtkWidget **mark) {
  Builder builder = {g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 10, "css-classes",
                                  (const char *[]){"help-topic", NULL}, NULL),
                     .on_link = on_link, .data = data};
  for (TsHelpTarget at = {target.topic, 0}; at.block < at.topic->blocks->len; at.block++) {
    GtkWidget *widget = add_block(&builder, ts_help_target_block(at));
    if (at.block == target.block)
      *mark = widget;
  }
  return GTK_WIDGET(builder.column);
}
