/* Source: a file with the cost of each line above; below, all lines, what the selected one made, and the call stack. */
#include "pva/analysis/source/line-tables.h"
#include "reports/source/file-pane.h"
#include "reports/source/options.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

#define FOLDER_KEY "source.folder"

typedef enum { TAB_LINES, TAB_VARIABLES, TAB_OPERATIONS, N_TABS } Tab;

/* What a new place is to do, beyond being shown. */
typedef enum {
  READS_FILE = 1 << 0,
  MAKES_LISTING = 1 << 1,
  KEEPS_SIDE = 1 << 2,
  OPENS_TAB = 1 << 3,
} Effects;

#define TS_TYPE_SOURCE_VIEW (ts_source_view_get_type())
G_DECLARE_FINAL_TYPE(TsSourceView, ts_source_view, TS, SOURCE_VIEW, GtkBox)

struct _TsSourceView {
  GtkBox parent_instance;
  TsSession *session;
  TsPending *pending;
  TsFilePane *pane;
  GtkDropDown *side, *peak;
  GtkNotebook *tabs;
  TsTableView *tables[N_TABS];
  TsTableView *stack;
  PvaPlace *place; /* NULL until the first has come */
  Effects effects; /* of the place that is on its way */
  gboolean is_updating;
};

/* The page keeps the place, so the request gives it up. */
static gpointer compute(gpointer request, GCancellable *cancellable, GError **error) {
  return pva_place_find(*(PvaPlace **)request, error) ? g_steal_pointer((PvaPlace **)request) : NULL;
}

static void free_request(gpointer request) {
  g_clear_pointer((PvaPlace **)request, pva_place_free);
  g_free(request);
}

static void ask_made(TsSourceView *self) {
  static const PvaTableFunc funcs[N_TABS] = {NULL, pva_line_variables, pva_line_operations};
  const PvaPlace *place = self->place;
  for (Tab tab = TAB_VARIABLES; tab < N_TABS; tab++) {
    PvaQuestion *question = pva_question_copy(place->question);
    for (guint side = 0; place->row != PVA_NONE && side < 2; side++) {
      guint32 line = pva_listing_row(place->listing, place->row)->lines[side];
      question->queries[side].ids = line == PVA_NONE ? NULL : pva_id_set_new_one(line);
    }
    ts_table_view_ask(self->tables[tab], funcs[tab], question);
  }
}

static gboolean is_operation(const PvaPlace *place) {
  const PvaLines *lines = place->listing->sides[place->subject.side];
  for (guint i = 0; lines && place->subject.kind == PVA_LINK_CONTEXT && i < lines->operations->len; i++)
    if (g_array_index(lines->operations, PvaLineOperation, i).link.id == place->subject.id)
      return TRUE;
  return place->subject.kind != PVA_LINK_TENSOR && place->subject.kind != PVA_LINK_CONTEXT;
}

static void show_details(TsSourceView *self, const PvaPlace *old) {
  const PvaPlace *place = self->place;
  gboolean is_new_listing = !old || old->listing != place->listing;
  g_autoptr(PvaTable) stack = pva_stack_to_table(place->stack);
  if (is_new_listing) {
    ts_table_view_show(self->tables[TAB_LINES], place->listing->table);
    ts_table_view_set_origin(self->tables[TAB_LINES], pva_ask_lines, pva_question_copy(place->question));
  }
  if (is_new_listing || old->row != place->row) {
    ts_table_view_select_row(self->tables[TAB_LINES], place->row);
    ask_made(self);
  }
  if (!old || !pva_link_equal(old->subject, place->subject)) {
    ts_table_view_show(self->stack, stack);
    ts_table_view_select_row(self->stack, place->stack->own);
  }
  if (self->effects & OPENS_TAB && place->row != PVA_NONE) {
    Tab tab = is_operation(place) || !ts_session_has(self->session, PVA_HAS_LIVENESS) ? TAB_OPERATIONS : TAB_VARIABLES;
    ts_table_view_select_link(self->tables[tab], place->subject);
    ts_tabs_open(self->tabs, tab);
  }
}

static void deliver(gpointer receiver, gpointer request, gpointer place, const GError *error) {
  TsSourceView *self = receiver;
  g_autoptr(PvaPlace) old = self->place;
  self->place = place;
  self->is_updating = TRUE;
  gtk_drop_down_set_selected(self->side, self->place->subject.side);
  self->is_updating = FALSE;
  ts_file_pane_show(self->pane, place);
  show_details(self, old);
  self->effects = 0;
  ts_session_set_selection(self->session, ts_source_page.name, self->place->subject);
}

static void go(TsSourceView *self, PvaLink subject, PvaFrame frame, Effects effects) {
  static const PvaJob job = {compute, deliver, free_request, (GDestroyNotify)pva_place_free};
  /* A place that is dropped on its way leaves its reading to the next. */
  self->effects = effects | (self->effects & (READS_FILE | MAKES_LISTING));
  g_autoptr(GVariant) folder =
      ts_view_state_get(ts_session_get_state(self->session), FOLDER_KEY, G_VARIANT_TYPE_BYTESTRING);
  PvaPlace *place =
      pva_place_new(ts_session_ask(self->session, PVA_QUERY(.mode = gtk_drop_down_get_selected(self->peak))),
                    self->place && !(self->effects & MAKES_LISTING) ? self->place->listing : NULL, subject, frame);
  place->is_side_chosen = (effects & KEEPS_SIDE) != 0;
  place->known_folders = ts_source_folders();
  if (folder && g_strv_contains((const char *const *)place->known_folders, g_variant_get_bytestring(folder)))
    place->chosen_folder = g_variant_dup_bytestring(folder, NULL);
  if (!(self->effects & READS_FILE))
    ts_file_pane_prepare(self->pane, place);
  ts_pending_ask(self->pending, &job, g_memdup2(&place, sizeof(PvaPlace *)), self);
}

static void go_again(TsSourceView *self, Effects effects) {
  go(self, self->place ? self->place->subject : PVA_NO_LINK, self->place ? self->place->frame : (PvaFrame){0},
     effects | KEEPS_SIDE);
}

static void go_to_row(TsSourceView *self, guint row, guint side) {
  side = pva_listing_line(self->place->listing, row, side) ? side : !side;
  const PvaLine *line = pva_listing_line(self->place->listing, row, side);
  PvaLink link = line->link;
  link.side = side;
  go(self, link, line->at, KEEPS_SIDE);
}

/* A link may come after an edit, so the file is read again. */
static void on_reveal(TsSourceView *self, const PvaLink *link) {
  go(self, *link, (PvaFrame){0}, READS_FILE | OPENS_TAB);
}

static void on_listed_selected(TsSourceView *self, guint row) {
  if (self->place && row < self->place->listing->rows->len)
    go_to_row(self, row, self->place->subject.side);
}

static void on_made_selected(TsSourceView *self, guint row, TsTableView *view) {
  PvaLink link = ts_table_view_get_table(view)->rows[row].link;
  const PvaPlace *place = self->place;
  const PvaLine *line = place->row == PVA_NONE ? NULL : pva_listing_line(place->listing, place->row, link.side);
  if (line)
    go(self, link, line->at, link.kind == PVA_LINK_NONE ? KEEPS_SIDE : 0);
}

static void on_frame_selected(TsSourceView *self, guint row) {
  if (self->place && row < self->place->stack->frames->len)
    go(self, self->place->subject, *pva_stack_frame(self->place->stack, row), KEEPS_SIDE);
}

/* A line that made nothing keeps the call stack, which may have led to it. */
static void on_line_selected(TsSourceView *self, guint line) {
  const PvaPlace *place = self->place;
  guint row = pva_listing_find(place->listing, place->subject.side, place->frame.file, line);
  if (row == PVA_NONE)
    go(self, place->subject, (PvaFrame){place->frame.file, NULL, line}, KEEPS_SIDE);
  else
    go_to_row(self, row, place->subject.side);
}

static void on_side_chosen(TsSourceView *self) {
  guint side = gtk_drop_down_get_selected(self->side);
  if (self->is_updating || !self->place)
    return;
  const PvaListing *listing = self->place->listing;
  guint row = self->place->row != PVA_NONE && pva_listing_line(listing, self->place->row, side) ? self->place->row : 0;
  while (row + 1 < listing->rows->len && !pva_listing_line(listing, row, side))
    row++;
  go_to_row(self, row, side);
}

static void on_peak_chosen(TsSourceView *self) {
  go_again(self, MAKES_LISTING);
}

static void on_folder_chosen(TsSourceView *self, const char *folder) {
  ts_source_folders_add(folder);
  ts_view_state_set(ts_session_get_state(self->session), FOLDER_KEY, g_variant_new_bytestring(folder));
  go_again(self, READS_FILE);
}

static GtkWidget *make_details(TsSourceView *self) {
  static const char *const keys[N_TABS] = {"source.lines", "source.variables", "source.operations"};
  const char *titles[N_TABS] = {_("All Lines"), ts_session_word(self->session, PVA_WORD_VARIABLES), _("Operations")};
  TsViewState *state = ts_session_get_state(self->session);
  self->tabs = ts_tabs_new();
  for (Tab tab = 0; tab < N_TABS; tab++) {
    self->tables[tab] = ts_table_view_new_bound(state, keys[tab], NULL);
    ts_tabs_add(self->tabs, titles[tab], self->tables[tab]);
    g_signal_connect_swapped(self->tables[tab], "row-selected",
                             tab == TAB_LINES ? G_CALLBACK(on_listed_selected) : G_CALLBACK(on_made_selected), self);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->tables[TAB_VARIABLES]), ts_session_has(self->session, PVA_HAS_LIVENESS));
  ts_bind(state, self->tabs, "source.tab");
  self->stack = ts_table_view_new();
  ts_table_view_hide_toolbar(self->stack);
  g_signal_connect_swapped(self->stack, "row-selected", G_CALLBACK(on_frame_selected), self);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->tabs), GTK_WIDGET(self->stack), 0.7);
  ts_bind_saved(state, split, "source.stack-split");
  return split;
}

static GtkWidget *make_toolbar(TsSourceView *self) {
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  self->side = ts_choice_new(_("Whose lines to show"), (const char *[]){_("Source of A"), _("Source of B"), NULL},
                             G_CALLBACK(on_side_chosen), self);
  self->peak = ts_choice_new(_("Where memory is counted"), (const char *[]){_("Fullest tile"), _("Whole model"), NULL},
                             G_CALLBACK(on_peak_chosen), self);
  gtk_widget_set_visible(GTK_WIDGET(self->side), ts_session_count_reports(self->session) == 2);
  gtk_widget_set_visible(GTK_WIDGET(self->peak), ts_session_has(self->session, PVA_HAS_TILES | PVA_HAS_LIVENESS));
  ts_box_append(tools, self->side, self->peak, NULL);
  self->pane = ts_file_pane_new(ts_session_get_state(self->session), tools);
  g_signal_connect_swapped(self->pane, "line-selected", G_CALLBACK(on_line_selected), self);
  g_signal_connect_swapped(self->pane, "folder-chosen", G_CALLBACK(on_folder_chosen), self);
  return toolbar;
}

static void clear(TsSourceView *self) {
  g_clear_pointer(&self->place, pva_place_free);
}

TS_DEFINE_WIDGET(TsSourceView, ts_source_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_source_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  TsSourceView *self = g_object_new(TS_TYPE_SOURCE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->session = session;
  GtkWidget *toolbar = make_toolbar(self);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->pane), make_details(self), 0.58);
  self->pending = ts_pending_new(ts_box_new(GTK_ORIENTATION_VERTICAL, 0, toolbar, split, NULL));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pending));
  ts_bind_saved(state, split, "source.split");
  ts_bind(state, self->peak, "source.peak");
  g_signal_connect_object(session, "reveal::source", G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  go(self, PVA_NO_LINK, (PvaFrame){0}, 0);
  return GTK_WIDGET(self);
}
