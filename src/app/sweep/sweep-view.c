#include "app/sweep/sweep-view.h"

#include "app/sweep/sweep-chart.h"
#include "pva/analysis/sweep/table.h"
#include "pva/base/loader.h"
#include "pva/open/sweep.h"
#include "reports/page-focus.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

/* Quick reports are shown several at a time. */
#define BATCH_MICROSECONDS (G_USEC_PER_SEC / 5)

struct _TsSweepView {
  GtkBox parent_instance;
  char *location;
  PvaSweep *sweep;       /* NULL until the folder has been searched */
  guint n_shown;         /* of the reports that have been read; PVA_NONE before the first table */
  guint selected;        /* this and the next are rows, or PVA_NONE */
  guint marked;          /* as report A */
  gboolean awaits_focus; /* until there is a table to take it */
  PvaSlot reading;
  TsSweepChart *chart;
  TsTableView *list;
  GtkLabel *summary, *details, *marked_name;
  GtkWidget *spinner, *retry, *open, *mark, *pair, *compare;
};

static void clear(TsSweepView *self) {
  g_free(self->location);
  pva_sweep_unref(self->sweep);
}

TS_DEFINE_WIDGET(TsSweepView, ts_sweep_view, GTK_TYPE_BOX, clear, {"chosen", {G_TYPE_STRING, G_TYPE_STRING}})

const char *ts_sweep_view_get_location(TsSweepView *self) {
  return self->location;
}

/* The selected report's error and warnings, which a cell would cut short. */
static void show_details(TsSweepView *self) {
  const PvaSweepRow *row = self->selected == PVA_NONE ? NULL : pva_sweep_row(self->sweep, self->selected);
  g_autoptr(GString) text = g_string_new(row ? row->error : NULL);
  for (guint i = 0; row && i < row->warnings->len; i++)
    g_string_append_printf(text, text->len ? " %s" : "%s", (char *)row->warnings->pdata[i]);
  if (!g_str_equal(text->str, gtk_label_get_label(self->details)))
    g_object_set(self->details, "label", text->str, "tooltip-text", text->len ? text->str : NULL, NULL);
}

static void show_selection(TsSweepView *self) {
  const PvaTable *table = ts_table_view_get_table(self->list);
  gboolean has_selection = self->selected != PVA_NONE;
  gboolean has_mark = self->marked != PVA_NONE;
  gtk_widget_set_sensitive(self->open, has_selection);
  gtk_widget_set_sensitive(self->mark, has_selection);
  gtk_widget_set_sensitive(self->compare, has_mark && has_selection && self->selected != self->marked);
  gtk_widget_set_visible(self->pair, has_mark);
  gtk_label_set_label(self->marked_name, has_mark ? pva_sweep_found(self->sweep, self->marked)->name : "");
  ts_sweep_chart_select(self->chart, self->selected);
  show_details(self);
  if (!table)
    return;
  guint8 *marks = g_new0(guint8, table->n_rows);
  if (self->marked < table->n_rows)
    marks[self->marked] = TS_HIGHLIGHT_MATCH;
  g_autoptr(GBytes) highlights = g_bytes_new_take(marks, table->n_rows);
  ts_table_view_set_highlights(self->list, highlights);
}

typedef struct {
  char *location;
  PvaSweep *sweep;
  gboolean reads; /* or only tabulates what has been read */
  guint n_read;
  char *summary;
} Request;

static void free_request(gpointer data) {
  Request *request = data;
  g_free(request->location);
  pva_sweep_unref(request->sweep);
  g_free(request->summary);
  g_free(request);
}

static gpointer read_some(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  g_autoptr(GPtrArray) found = request->sweep ? NULL : pva_sweep_find(request->location, error);
  if (!request->sweep && !found)
    return NULL;
  PvaSweep *sweep = request->sweep = found ? pva_sweep_new(found, PVA_SWEEP_DEFAULTS) : request->sweep;
  gint64 end = g_get_monotonic_time() + BATCH_MICROSECONDS;
  for (gboolean goes_on = request->reads; goes_on && pva_sweep_count_read(sweep) < pva_sweep_count(sweep);
       goes_on = g_get_monotonic_time() < end)
    if (!pva_sweep_read_next(sweep, error))
      return NULL;
  request->n_read = pva_sweep_count_read(sweep);
  request->summary = pva_sweep_describe(sweep);
  return pva_sweep_table(sweep, FALSE);
}

static void read_on(TsSweepView *self);

static void deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsSweepView *self = receiver;
  const Request *request = question;
  g_autoptr(PvaTable) table = answer;
  g_autofree char *summary = g_utf8_make_valid(error ? error->message : request->summary, -1);
  g_object_set(self->summary, "label", summary, "tooltip-text", summary, NULL);
  gtk_widget_set_visible(self->retry, error != NULL);
  gtk_widget_set_visible(self->spinner, FALSE);
  if (error && self->n_shown == PVA_NONE)
    ts_table_view_say(self->list, summary);
  if (error)
    return;
  if (!self->sweep)
    self->sweep = pva_sweep_ref(request->sweep);
  ts_table_view_show(self->list, table);
  ts_sweep_chart_show(self->chart, table);
  /* A table without a selection would scroll to its top whenever it is replaced. */
  if (self->n_shown == PVA_NONE) {
    self->selected = 0;
    ts_table_view_select_link(self->list, PVA_LINK(REPORT, 0));
  }
  self->n_shown = request->n_read;
  read_on(self);
}

static void read_on(TsSweepView *self) {
  static const PvaJob job = {read_some, deliver, free_request, (GDestroyNotify)pva_table_unref};
  if (self->sweep && self->n_shown == pva_sweep_count(self->sweep))
    return;
  Request request = {g_strdup(self->location), self->sweep ? pva_sweep_ref(self->sweep) : NULL,
                     self->sweep && self->n_shown == pva_sweep_count_read(self->sweep)};
  gtk_widget_set_visible(self->retry, FALSE);
  gtk_widget_set_visible(self->spinner, TRUE);
  pva_ask(&self->reading, &job, g_memdup2(&request, sizeof request), self);
}

void ts_sweep_view_reload(TsSweepView *self) {
  g_clear_pointer(&self->sweep, pva_sweep_unref);
  self->n_shown = self->selected = self->marked = PVA_NONE;
  ts_table_view_say(self->list, _("Searching for reports…"));
  show_selection(self);
  read_on(self);
}

/* It opens the module that does not fit, if that is not the main one. */
static void open_selected(TsSweepView *self) {
  if (self->selected == PVA_NONE)
    return;
  const PvaSweepRow *row = pva_sweep_row(self->sweep, self->selected);
  gboolean is_elsewhere = row && row->fit == PVA_FIT_NO && row->fullest_path;
  g_signal_emit_by_name(self, "chosen",
                        is_elsewhere ? row->fullest_path : pva_sweep_found(self->sweep, self->selected)->path, NULL);
}

static void compare_pair(TsSweepView *self) {
  g_signal_emit_by_name(self, "chosen", pva_sweep_found(self->sweep, self->marked)->path,
                        pva_sweep_found(self->sweep, self->selected)->path);
}

static void mark_selected(TsSweepView *self) {
  self->marked = self->selected;
  show_selection(self);
}

static void unmark(TsSweepView *self) {
  self->marked = PVA_NONE;
  show_selection(self);
}

static void on_row_selected(TsSweepView *self, guint row) {
  self->selected = self->sweep && row < pva_sweep_count(self->sweep) ? row : PVA_NONE;
  show_selection(self);
}

static void on_point_picked(TsSweepView *self, guint row, guint flags) {
  if (flags & TS_PICK_EXTEND && row != self->selected)
    self->marked = self->selected;
  on_row_selected(self, row);
  if (self->selected != PVA_NONE)
    ts_table_view_select_link(self->list, PVA_LINK(REPORT, row));
  if (flags & TS_PICK_DOUBLE)
    open_selected(self);
}

/* Before the table moves its selection. */
static void on_list_pressed(TsSweepView *self, int n_presses, double x, double y, GtkEventController *click) {
  if (n_presses == 1 && gtk_event_controller_get_current_event_state(click) & GDK_CONTROL_MASK)
    mark_selected(self);
}

/* A table follows a row's link through this action. */
static void accept_links(TsSweepView *self) {
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_autoptr(GSimpleAction) go = g_simple_action_new("go", G_VARIANT_TYPE("(syyuu)"));
  g_signal_connect_object(go, "activate", G_CALLBACK(open_selected), self, G_CONNECT_SWAPPED);
  g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(go));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "report", G_ACTION_GROUP(group));
}

static void on_loaded(TsSweepView *self) {
  show_selection(self);
  if (self->awaits_focus)
    ts_page_focus_main_view(GTK_WIDGET(self->list));
  self->awaits_focus = FALSE;
}

static void on_map(TsSweepView *self) {
  self->awaits_focus = !ts_table_view_get_table(self->list);
  if (!self->awaits_focus)
    ts_page_focus_main_view(GTK_WIDGET(self->list));
  read_on(self);
}

static GtkWidget *make_button(TsSweepView *self, const char *label, const char *tooltip, void (*act)(TsSweepView *)) {
  GtkWidget *button = ts_button_new(label, tooltip, G_CALLBACK(act), self);
  g_object_set(button, "use-underline", TRUE, "focus-on-click", FALSE, NULL);
  return button;
}

static GtkWidget *make_toolbar(TsSweepView *self) {
  self->summary =
      ts_label_new(_("Searching for reports…"), "heading", "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, NULL);
  self->retry = make_button(self, _("Retry"), NULL, read_on);
  self->marked_name = ts_label_new(NULL, NULL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 28, NULL);
  self->pair =
      ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, ts_side_badge_new(0), self->marked_name,
                 ts_icon_button_new("window-close-symbolic", _("Remove the Mark"), G_CALLBACK(unmark), self), NULL);
  self->mark = make_button(self, _("_Mark as A"),
                           _("Mark this report, then select another to compare with it. Ctrl and a click does both"),
                           mark_selected);
  self->compare =
      make_button(self, _("_Compare with A"), _("Compare the marked report with the selected one"), compare_pair);
  self->open = make_button(self, _("Open _Report"), NULL, open_selected);
  GtkWidget *bar = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 0, self->summary, self->spinner, self->retry,
                              g_object_new(GTK_TYPE_BOX, "hexpand", TRUE, NULL), self->pair, self->mark, self->compare,
                              self->open, NULL);
  gtk_widget_add_css_class(bar, "tools");
  gtk_widget_add_css_class(bar, "page-tools");
  return bar;
}

TsSweepView *ts_sweep_view_new(const char *location, GPtrArray *found) {
  TsSweepView *self = g_object_new(TS_TYPE_SWEEP_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->location = g_strdup(location);
  self->sweep = found ? pva_sweep_new(found, PVA_SWEEP_DEFAULTS) : NULL;
  self->n_shown = self->selected = self->marked = PVA_NONE;
  self->chart = ts_sweep_chart_new();
  self->list = ts_table_view_new();
  self->details = ts_paragraph_new(NULL, "caption", "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, "selectable", TRUE,
                                   "margin-start", 10, "margin-end", 10, "margin-top", 4, "margin-bottom", 4, NULL);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->chart), GTK_WIDGET(self->list), 0.48);
  gtk_widget_set_vexpand(split, TRUE);
  gtk_widget_add_css_class(GTK_WIDGET(self), "view");
  ts_box_append(self, make_toolbar(self), split, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), self->details, NULL);
  accept_links(self);
  show_selection(self);
  GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self->list), click);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_list_pressed), self);
  g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(on_row_selected), self);
  g_signal_connect_swapped(self->list, "loaded", G_CALLBACK(on_loaded), self);
  g_signal_connect_swapped(self->chart, "picked", G_CALLBACK(on_point_picked), self);
  g_signal_connect(self, "map", G_CALLBACK(on_map), NULL);
  g_signal_connect_swapped(self, "unmap", G_CALLBACK(pva_slot_drop), &self->reading);
  return self;
}
