#include "widgets/source/code-view.h"

#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/source/margin.h"
#include "widgets/style.h"

#define LANGUAGES "resource:///org/tilescope/Tilescope/languages/"
#define SCROLLING_FRAMES 4
#define MARGIN_POSITION (GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 100)

struct _TsCodeView {
  GtkBox parent_instance;
  GtkWidget *titles;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *selection;
  GPtrArray *margins;
  guint line;
  gboolean is_updating;
  guint tick, n_scrolling_frames;
};

static GtkSourceLanguageManager *get_languages(void) {
  static GtkSourceLanguageManager *languages;
  if (!languages) {
    gtk_source_init();
    languages = gtk_source_language_manager_new();
    /* Ours builds on the library's own definitions, and so is left out where they are not installed. */
    if (gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), "def"))
      gtk_source_language_manager_append_search_path(languages, LANGUAGES);
  }
  return languages;
}

static void follow_theme(TsCodeView *self) {
  TsTheme theme = ts_widget_theme(GTK_WIDGET(self));
  GdkRGBA tint = ts_rgba(ts_color_fade(theme.accent, 0.22));
  g_object_set(self->selection, "paragraph-background-rgba", &tint, NULL);
  gtk_source_buffer_set_style_scheme(GTK_SOURCE_BUFFER(self->buffer), gtk_source_style_scheme_manager_get_scheme(
                                                                          gtk_source_style_scheme_manager_get_default(),
                                                                          theme.is_dark ? "Adwaita-dark" : "Adwaita"));
}

static void mark_line(TsCodeView *self, guint line) {
  GtkTextIter start;
  GtkTextIter end;
  self->line = line;
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  gtk_text_buffer_remove_tag(self->buffer, self->selection, &start, &end);
  if (line == 0 || line > (guint)gtk_text_buffer_get_line_count(self->buffer))
    return;
  gtk_text_buffer_get_iter_at_line(self->buffer, &start, (int)line - 1);
  gtk_text_buffer_get_iter_at_line(self->buffer, &end, (int)line);
  gtk_text_buffer_apply_tag(self->buffer, self->selection, &start, &end);
}

static void on_cursor_moved(TsCodeView *self) {
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(self->buffer, &cursor, gtk_text_buffer_get_insert(self->buffer));
  guint line = gtk_text_iter_get_line(&cursor) + 1;
  if (self->is_updating || line == self->line)
    return;
  mark_line(self, line);
  g_signal_emit_by_name(self, "line-selected", line);
}

static void on_margin_clicked(TsCodeView *self, const GtkTextIter *line) {
  gtk_text_buffer_place_cursor(self->buffer, line);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static gboolean can_click(void) {
  return TRUE;
}

void ts_code_view_set_text(TsCodeView *self, const char *text, const char *file_name) {
  g_autofree char *name = g_filename_display_basename(file_name);
  GtkTextIter start;
  self->is_updating = TRUE;
  self->line = 0;
  gtk_text_buffer_set_text(self->buffer, text, -1);
  gtk_text_buffer_get_start_iter(self->buffer, &start);
  gtk_text_buffer_place_cursor(self->buffer, &start);
  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer),
                                 gtk_source_language_manager_guess_language(get_languages(), name, NULL));
  self->is_updating = FALSE;
}

void ts_code_view_set_margin(TsCodeView *self, const PvaTable *figures) {
  GtkSourceGutter *gutter = gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self->view), GTK_TEXT_WINDOW_LEFT);
  while (self->margins->len)
    gtk_source_gutter_remove(gutter, g_ptr_array_steal_index(self->margins, 0));
  ts_widget_unparent_children(self->titles);
  for (guint column = 1; figures->n_rows > 0 && column < figures->n_columns; column++) {
    GtkWidget *margin = GTK_WIDGET(ts_margin_new(figures, column));
    GtkWidget *title = ts_label_new(figures->columns[column].title, NULL, "xalign", 1.0, NULL);
    g_autoptr(GtkSizeGroup) widths = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    gtk_size_group_add_widget(widths, margin);
    gtk_size_group_add_widget(widths, title);
    gtk_box_append(GTK_BOX(self->titles), title);
    g_signal_connect(margin, "query-activatable", G_CALLBACK(can_click), NULL);
    g_signal_connect_swapped(margin, "activate", G_CALLBACK(on_margin_clicked), self);
    gtk_source_gutter_insert(gutter, GTK_SOURCE_GUTTER_RENDERER(margin), MARGIN_POSITION + (int)column);
    g_ptr_array_add(self->margins, margin);
  }
  gtk_widget_set_visible(self->titles, self->margins->len > 0);
}

/* The view measures its lines and gets its size over its first frames, so one scroll would fall short. */
static gboolean scroll_to_cursor(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TsCodeView *self = TS_CODE_VIEW(widget);
  GtkAdjustment *down = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
  GtkTextIter cursor;
  int y;
  gtk_text_buffer_get_iter_at_mark(self->buffer, &cursor, gtk_text_buffer_get_insert(self->buffer));
  gtk_text_view_get_line_yrange(self->view, &cursor, &y, NULL);
  gtk_adjustment_set_value(down, y - gtk_adjustment_get_page_size(down) * 0.4);
  if (--self->n_scrolling_frames > 0)
    return G_SOURCE_CONTINUE;
  gtk_text_view_scroll_mark_onscreen(self->view, gtk_text_buffer_get_insert(self->buffer));
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

void ts_code_view_select(TsCodeView *self, guint line) {
  GtkTextIter start;
  if (line == self->line)
    return;
  mark_line(self, line);
  self->is_updating = TRUE;
  gtk_text_buffer_get_iter_at_line(self->buffer, &start, (int)MIN(MAX(line, 1) - 1, G_MAXINT));
  gtk_text_buffer_place_cursor(self->buffer, &start);
  self->is_updating = FALSE;
  self->n_scrolling_frames = SCROLLING_FRAMES;
  if (!self->tick)
    self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_cursor, NULL, NULL);
}

static void clear(TsCodeView *self) {
  g_ptr_array_unref(self->margins);
  g_object_unref(self->buffer);
}

TS_DEFINE_WIDGET(TsCodeView, ts_code_view, GTK_TYPE_BOX, clear, {"line-selected", {G_TYPE_UINT}})

TsCodeView *ts_code_view_new(const char *name, gboolean wraps) {
  get_languages();
  TsCodeView *self = g_object_new(TS_TYPE_CODE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->margins = g_ptr_array_new();
  self->buffer = g_object_new(GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  self->selection = gtk_text_buffer_create_tag(self->buffer, NULL, NULL);
  self->view = g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", self->buffer, "editable", FALSE, "monospace", TRUE,
                            "show-line-numbers", TRUE, "tab-width", 4, "left-margin", 6, "accepts-tab", FALSE,
                            "wrap-mode", wraps ? GTK_WRAP_WORD_CHAR : GTK_WRAP_NONE, NULL);
  self->titles =
      g_object_new(GTK_TYPE_BOX, "visible", FALSE, "css-classes", (const char *[]){"source-titles", NULL}, NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(self->view), name);
  ts_box_append(self, self->titles, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "vexpand", TRUE, NULL),
                NULL);
  g_signal_connect_object(self->buffer, "cursor-moved", G_CALLBACK(on_cursor_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme), self,
                          G_CONNECT_SWAPPED);
  follow_theme(self);
  return self;
}
