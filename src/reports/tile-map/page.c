/* The Tile Map page: one figure for every tile, laid out as on the chip, beside the selection's details. */
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/usage.h"
#include "reports/ipu-order.h"
#include "reports/memory/compared-plot.h"
#include "reports/memory/tile-chooser.h"
#include "reports/views.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/paint/memory/tile-map-painter.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"
#include "widgets/table/table-view.h"

#define NAME "tile-map"
/* Of the map in a window of the usual shape, for as long as it has no size. */
#define USUAL_ASPECT 1.3

#define TS_TYPE_TILE_MAP_VIEW (ts_tile_map_view_get_type())
G_DECLARE_FINAL_TYPE(TsTileMapView, ts_tile_map_view, TS, TILE_MAP_VIEW, GtkBox)

struct _TsTileMapView {
  GtkBox parent_instance;
  TsSession *session;
  GtkDropDown *figure; /* its position is the query's mode; the categories follow, and last `subject` */
  PvaLink subject;     /* what a link from another page asked to see, or no link */
  GtkDropDown *scale, *comparison;
  GtkCheckButton *physical_ids;
  TsPending *pending;
  TsChart *chart;
  GtkNotebook *tabs;
  TsTableView *details, *waits;
  guint32 cursor; /* the tile that the arrow keys move from */
  PvaSlot categories;
  gboolean has_categories;
};

typedef struct {
  PvaQuestion *question;
  PvaCompareMode comparison;
  double aspect;
} Request;

static void free_request(gpointer request) {
  pva_question_free(((Request *)request)->question);
  g_free(request);
}

static TsTileMapPainter *get_painter(TsTileMapView *self) {
  return (TsTileMapPainter *)ts_viewport_get_painter(ts_chart_get_viewport(self->chart));
}

static void update_painter(TsTileMapView *self) {
  TsTileMapPainter *painter = get_painter(self);
  if (!painter)
    return;
  painter->shows_physical_ids = gtk_check_button_get_active(self->physical_ids);
  ts_tile_map_painter_select(painter, ts_session_get_tiles(self->session));
  ts_viewport_redraw(ts_chart_get_viewport(self->chart), FALSE);
}

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  PvaTileMap *map = pva_tile_map_new(request->question, request->comparison == PVA_COMPARE_DIFFERENCE, error);
  return map ? ts_tile_map_painter_new(map, request->comparison == PVA_COMPARE_OVERLAID, request->aspect) : NULL;
}

static void deliver(gpointer receiver, gpointer request, gpointer answer, const GError *error) {
  TsTileMapView *self = receiver;
  TsTileMapPainter *painter = answer;
  const TsTileMapPainter *old = get_painter(self);
  gboolean is_rearranged = old && (old->n_panels != painter->n_panels || old->n_across != painter->n_across);
  ts_chart_set_painter(self->chart, &painter->base);
  if (is_rearranged)
    ts_viewport_reset(ts_chart_get_viewport(self->chart));
  update_painter(self);
}

static guint count_figures(TsTileMapView *self) {
  return g_list_model_get_n_items(gtk_drop_down_get_model(self->figure));
}

static void update_map(TsTileMapView *self) {
  static const PvaJob job = {compute, deliver, free_request, (GDestroyNotify)ts_painter_free};
  guint figure = gtk_drop_down_get_selected(self->figure);
  gboolean is_subject = self->subject.kind != PVA_LINK_NONE && figure == count_figures(self) - 1;
  PvaQuery query = {
      .subject = is_subject ? self->subject : PVA_NO_LINK,
      .mode = is_subject ? PVA_TILE_MAP_SUBJECT : MIN(figure, PVA_TILE_MAP_CATEGORY),
      .flags = gtk_drop_down_get_selected(self->scale),
      .text = (char *)gtk_string_list_get_string(GTK_STRING_LIST(gtk_drop_down_get_model(self->figure)), figure),
      .ipu_order = ts_session_get_ipu_order(self->session)};
  double height = gtk_widget_get_height(GTK_WIDGET(self->pending));
  Request request = {ts_session_ask(self->session, &query), gtk_drop_down_get_selected(self->comparison),
                     height > 0 ? gtk_widget_get_width(GTK_WIDGET(self->pending)) / height : USUAL_ASPECT};
  ts_pending_ask(self->pending, &job, g_memdup2(&request, sizeof request), self);
}

static void on_figure_changed(TsTileMapView *self) {
  ts_tabs_open(self->tabs, gtk_drop_down_get_selected(self->figure) == PVA_TILE_MAP_IMBALANCE);
  update_map(self);
}

static void update_selection(TsTileMapView *self) {
  PvaIdSet *tiles = ts_session_get_tiles(self->session);
  TsRect rect;
  if (pva_id_set_count(tiles) == 0)
    return;
  if (!pva_id_set_contains(tiles, self->cursor))
    self->cursor = pva_id_set_nth(tiles, 0);
  update_painter(self);
  if (get_painter(self) && ts_tile_map_painter_locate(get_painter(self), self->cursor, &rect))
    ts_viewport_reveal(ts_chart_get_viewport(self->chart), rect.x + rect.width / 2, rect.y + rect.height / 2);
  ts_table_view_ask(self->details, pva_usage_details, ts_session_ask(self->session, PVA_QUERY(.tiles = tiles)));
  ts_table_view_ask(self->waits, pva_tile_map_waits, ts_session_ask(self->session, PVA_QUERY(.tiles = tiles)));
  ts_session_set_selection(self->session, NAME, tiles->n_ids == 1 ? PVA_LINK(TILE, self->cursor) : PVA_NO_LINK);
}

static void choose(TsTileMapView *self, guint32 tile, gboolean toggles) {
  g_autoptr(PvaIdSet) tiles =
      toggles ? pva_id_set_toggle(ts_session_get_tiles(self->session), tile) : pva_id_set_new_one(tile);
  self->cursor = tile;
  ts_session_set_tiles(self->session, tiles);
}

static void on_picked(TsTileMapView *self, const TsHit *hit, guint flags) {
  if (hit && flags == TS_PICK_DOUBLE)
    ts_session_go(self->session, "memory", hit->link);
  else if (hit)
    choose(self, hit->index, flags & TS_PICK_EXTEND);
}

static void on_stepped(TsTileMapView *self, int dx, int dy, guint flags) {
  if (!get_painter(self))
    return;
  guint32 tile = ts_tile_map_painter_step(get_painter(self), self->cursor, dx, dy);
  if (flags & TS_PICK_EXTEND && pva_id_set_contains(ts_session_get_tiles(self->session), tile))
    self->cursor = tile;
  else
    choose(self, tile, flags & TS_PICK_EXTEND);
}

/* The names of the categories, and the index among them of the one that was asked for, or else its title. */
typedef struct {
  GStrv names;
  guint wanted;
  char *title;
} CategoryNames;

static void free_category_names(gpointer categories) {
  g_strfreev(((CategoryNames *)categories)->names);
  g_free(((CategoryNames *)categories)->title);
  g_free(categories);
}

static gpointer name_categories(gpointer data, GCancellable *cancellable, GError **error) {
  PvaQuestion *question = data;
  PvaLink link = question->queries[0].subject;
  CategoryNames categories = {pva_tile_map_categories(question), PVA_NONE};
  g_autofree char *name = link.kind == PVA_LINK_CATEGORY ? pva_subject_name(question->reports[link.side], link) : NULL;
  for (guint i = 0; name && categories.names[i]; i++)
    categories.wanted = g_str_equal(categories.names[i], name) ? i : categories.wanted;
  if (link.kind != PVA_LINK_NONE && link.kind != PVA_LINK_CATEGORY)
    g_free(pva_subject_spread(question->reports[link.side], link, &categories.title, NULL));
  return g_memdup2(&categories, sizeof categories);
}

static void show_subject(TsTileMapView *self, PvaLink subject, const char *title) {
  guint n_replaced = self->subject.kind != PVA_LINK_NONE;
  self->subject = subject;
  gtk_string_list_splice(GTK_STRING_LIST(gtk_drop_down_get_model(self->figure)), count_figures(self) - n_replaced,
                         n_replaced, (const char *[]){title, NULL});
  gtk_drop_down_set_selected(self->figure, count_figures(self) - 1);
  update_map(self);
}

static void list_categories(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsTileMapView *self = receiver;
  CategoryNames *categories = answer;
  if (!categories)
    return;
  if (!self->has_categories)
    gtk_string_list_splice(GTK_STRING_LIST(gtk_drop_down_get_model(self->figure)), PVA_TILE_MAP_CATEGORY, 0,
                           (const char *const *)categories->names);
  self->has_categories |= categories->names[0] != NULL;
  if (categories->wanted != PVA_NONE)
    gtk_drop_down_set_selected(self->figure, PVA_TILE_MAP_CATEGORY + categories->wanted);
  else if (categories->title)
    show_subject(self, ((PvaQuestion *)question)->queries[0].subject, categories->title);
  free_category_names(categories);
}

static void ask_for_categories(TsTileMapView *self, PvaLink wanted) {
  static const PvaJob job = {name_categories, list_categories, (GDestroyNotify)pva_question_free, free_category_names};
  pva_ask(&self->categories, &job, ts_session_ask(self->session, PVA_QUERY(.subject = wanted)), self);
}

static void on_reveal(TsTileMapView *self, const PvaLink *link) {
  ts_session_select_tiles_of(self->session, *link);
  if (link->kind == PVA_LINK_TRACE_STEP)
    gtk_drop_down_set_selected(self->figure, PVA_TILE_MAP_IMBALANCE);
  else if (link->kind != PVA_LINK_TILE && link->kind != PVA_LINK_DEVICE)
    ask_for_categories(self, *link);
}

static void on_detail_selected(TsTileMapView *self, guint row) {
  PvaLink link = ts_table_view_get_table(self->details)->rows[row].link;
  if (link.kind == PVA_LINK_CATEGORY)
    ask_for_categories(self, link);
}

static void on_wait_selected(TsTileMapView *self, guint row) {
  PvaLink link = ts_table_view_get_table(self->waits)->rows[row].link;
  gtk_drop_down_set_selected(self->figure, PVA_TILE_MAP_IMBALANCE);
  if (!pva_id_set_contains(ts_session_get_tiles(self->session), link.tile))
    ts_session_select_tiles_of(self->session, link);
}

static GtkWidget *make_toolbar(TsTileMapView *self) {
  const char *figures[PVA_TILE_MAP_CATEGORY + 1] = {[PVA_TILE_MAP_IMBALANCE] = _("Imbalance")};
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++)
    figures[m] = _(pva_memory_measures[m].title);
  GtkBox *tools;
  GtkWidget *toolbar = ts_toolbar_new(&tools);
  self->figure = ts_choice_new(_("Colour by"), figures, G_CALLBACK(on_figure_changed), self);
  self->scale = ts_choice_new(_("Scale"), (const char *[]){_("Relative"), _("Absolute"), _("Ranked"), NULL},
                              G_CALLBACK(update_map), self);
  self->comparison = ts_compare_choice_new(self->session, G_CALLBACK(update_map), self);
  self->physical_ids = ts_option_new(_("Physical ids"), FALSE, G_CALLBACK(update_painter), self);
  g_object_set(self->physical_ids, "visible", pva_target_has_layout(ts_session_wider_target(self->session)), NULL);
  ts_with_tooltip(self->physical_ids, _("Zoom in to see the ids on the tiles"));
  ts_box_append(tools, ts_tile_chooser_new(self->session), self->figure, self->scale, self->comparison,
                self->physical_ids, ts_ipu_order_new(self->session), NULL);
  return toolbar;
}

static void clear(TsTileMapView *self) {
  pva_slot_drop(&self->categories);
}

TS_DEFINE_WIDGET(TsTileMapView, ts_tile_map_view, GTK_TYPE_BOX, clear)

GtkWidget *ts_tile_map_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  TsTileMapView *self = g_object_new(TS_TYPE_TILE_MAP_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->cursor = PVA_NONE;
  self->subject = PVA_NO_LINK;
  self->chart = ts_chart_new();
  self->pending = ts_pending_new(GTK_WIDGET(self->chart));
  self->tabs = ts_tabs_new();
  self->details = ts_table_view_new_bound(state, "tile-map.details", NULL);
  self->waits = ts_table_view_new_bound(state, "tile-map.imbalance", NULL);
  ts_tabs_add(self->tabs, _("Details"), self->details);
  ts_tabs_add(self->tabs, _("Imbalance"), self->waits);
  g_signal_connect_swapped(self->waits, "row-selected", G_CALLBACK(on_wait_selected), self);
  g_signal_connect_swapped(self->details, "row-selected", G_CALLBACK(on_detail_selected), self);
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "picked", G_CALLBACK(on_picked), self);
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "stepped", G_CALLBACK(on_stepped), self);
  gboolean is_pair = ts_session_count_reports(session) == 2;
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->pending), GTK_WIDGET(self->tabs),
                                  is_pair ? 0.52 : 0.68);
  gtk_widget_set_visible(GTK_WIDGET(self->tabs), ts_session_has(session, PVA_HAS_MEMORY));
  self->session = session;
  ts_box_append(self, make_toolbar(self), split, NULL);
  g_signal_connect_object(session, "tiles-changed", G_CALLBACK(update_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(update_map), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "reveal::" NAME, G_CALLBACK(on_reveal), self, G_CONNECT_SWAPPED);
  ask_for_categories(self, ts_session_has(session, PVA_HAS_MEMORY) ? PVA_NO_LINK : PVA_LINK(TENSOR, 0));
  update_selection(self);
  gtk_drop_down_set_selected(self->figure, ts_tile_map_page.query.mode);
  gtk_drop_down_set_selected(self->comparison, PVA_COMPARE_SIDE_BY_SIDE);
  ts_bind_saved(state, self->scale, "tile-map.scale");
  ts_bind_saved(state, self->comparison, "tile-map.comparison");
  ts_bind_saved(state, self->physical_ids, "tile-map.physical-ids");
  ts_bind_saved(state, split, "tile-map.split");
  ts_bind(state, self->figure, "tile-map.figure");
  ts_bind(state, self->tabs, "tile-map.tab");
  ts_chart_bind(self->chart, state, "tile-map.chart", 0);
  return GTK_WIDGET(self);
}
