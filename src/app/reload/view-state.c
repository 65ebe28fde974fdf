#include "app/reload/view-state.h"

#include "app/reload/pose.h"
#include "app/window/screenshot.h"
#include "pva/analysis/bookmark.h"
#include "pva/base/loader.h"
#include "reports/pages.h"

#define STATE_KEY "ts-view-state"

/* Each step can change what the next finds: a choice adds controls, and a selection turns tabs and moves charts. */
typedef enum { SET_CONTROLS, SET_NEW_CONTROLS, FIND_SELECTION, RESET_CONTROLS, SET_RANGES, DONE } Step;

typedef struct {
  TsPose *pose; /* NULL for a page that was never shown, and once it has been restored */
  PvaBookmark selection;
  Step step;
  gboolean is_superseded; /* a link has led to the page, which decides what it shows */
} PageState;

struct TsViewState {
  PvaReport *reports[2]; /* until it is detached or restored */
  guint32 n_tiles;
  guint32 n_ipus;
  PvaIdSet *tiles;
  char *ipu_order;
  gboolean is_immersive;
  PageState pages[TS_N_PAGES];

  TsReportView *view; /* which owns it, while it is being restored */
  gboolean is_waiting;
  PvaSlot finding;
};

typedef struct {
  PvaReport *report;
  const TsPage *page;
  PvaBookmark bookmark;
} Search;

TsViewState *ts_view_state_take(TsReportView *view) {
  TsSession *session = ts_report_view_get_session(view);
  const TsViewState *unfinished = g_object_get_data(G_OBJECT(view), STATE_KEY);
  TsViewState *state = g_new0(TsViewState, 1);
  for (guint side = 0; side < 2; side++)
    state->reports[side] = pva_report_ref(ts_session_get_report(session, side));
  state->n_tiles = pva_report_target(state->reports[0])->n_tiles;
  state->n_ipus = pva_report_target(state->reports[0])->n_ipus;
  state->tiles = pva_id_set_ref(ts_session_get_tiles(session));
  state->ipu_order = g_strdup(ts_session_get_ipu_order(session));
  state->is_immersive = ts_session_is_immersive(session);
  for (guint i = 0; i < TS_N_PAGES; i++) {
    GtkWidget *page = ts_report_view_get_page(view, ts_pages[i]->name);
    if (unfinished && unfinished->pages[i].pose)
      state->pages[i] = (PageState){g_hash_table_ref(unfinished->pages[i].pose), unfinished->pages[i].selection};
    else if (page)
      state->pages[i] = (PageState){ts_pose_take(page), {ts_session_get_noted_on(session, ts_pages[i]->name)}};
  }
  return state;
}

static void release_reports(TsViewState *state) {
  for (guint side = 0; side < 2; side++)
    g_clear_pointer(&state->reports[side], pva_report_unref);
}

void ts_view_state_free(TsViewState *state) {
  pva_slot_drop(&state->finding);
  release_reports(state);
  pva_id_set_unref(state->tiles);
  g_free(state->ipu_order);
  for (guint i = 0; i < TS_N_PAGES; i++)
    g_clear_pointer(&state->pages[i].pose, g_hash_table_unref);
  g_free(state);
}

void ts_view_state_detach(TsViewState *state) {
  for (guint i = 0; i < TS_N_PAGES; i++) {
    PvaBookmark *selection = &state->pages[i].selection;
    if (state->pages[i].pose && state->reports[selection->link.side != 0])
      pva_bookmark_name(selection, state->reports[selection->link.side != 0]);
  }
  release_reports(state);
}

static gpointer search(gpointer data, GCancellable *cancellable, GError **error) {
  Search *wanted = data;
  wanted->bookmark.link = pva_bookmark_find(&wanted->bookmark, wanted->report);
  return wanted;
}

static void free_search(gpointer wanted) {
  pva_report_unref(((Search *)wanted)->report);
  g_free(wanted);
}

static void select_found(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsViewState *state = receiver;
  const Search *wanted = question;
  TsSession *session = ts_report_view_get_session(state->view);
  PageState *page = &state->pages[ts_page_index(wanted->page)];
  g_autoptr(PvaIdSet) tiles = pva_id_set_ref(ts_session_get_tiles(session));
  if (!g_str_equal(ts_session_get_page(session), wanted->page->name))
    page->step = FIND_SELECTION;
  else if (!page->is_superseded)
    ts_session_reselect(session, wanted->bookmark.link);
  /* All pages share the tiles, so they are newer than what one page noted. */
  if (tiles)
    ts_session_set_tiles(session, tiles);
  page->is_superseded = FALSE;
}

/* Returns whether the page has something new to load or lay out. */
static gboolean take_step(TsViewState *state, const TsPage *page, Step step) {
  static const PvaJob job = {search, select_found, free_search, NULL};
  const PageState *old = &state->pages[ts_page_index(page)];
  PvaReport *report = ts_session_get_report(ts_report_view_get_session(state->view), old->selection.link.side);
  if (step != FIND_SELECTION)
    return ts_pose_apply(old->pose, ts_report_view_get_page(state->view, page->name),
                         step == SET_RANGES ? TS_POSE_RANGES : TS_POSE_CONTROLS);
  if (!report || old->selection.link.kind == PVA_LINK_NONE)
    return FALSE;
  pva_ask(&state->finding, &job, g_memdup2(&(Search){pva_report_ref(report), page, old->selection}, sizeof(Search)),
          state);
  return TRUE;
}

static void go_on(TsReportView *view);

static void on_settled(GtkWidget *view, gpointer unused) {
  TsViewState *state = g_object_get_data(G_OBJECT(view), STATE_KEY);
  if (!gtk_widget_get_root(view))
    return;
  const TsPage *page = ts_page_find(ts_session_get_page(ts_report_view_get_session(state->view)));
  PageState *old = &state->pages[ts_page_index(page)];
  gboolean has_work = FALSE;
  state->is_waiting = FALSE;
  while (old->pose && !has_work && old->step < DONE && !old->is_superseded)
    has_work = take_step(state, page, old->step++);
  if (!has_work)
    g_clear_pointer(&old->pose, g_hash_table_unref);
  go_on(state->view);
}

static void go_on(TsReportView *view) {
  TsViewState *state = g_object_get_data(G_OBJECT(view), STATE_KEY);
  const TsPage *page = ts_page_find(ts_session_get_page(ts_report_view_get_session(view)));
  if (state->is_waiting || !state->pages[ts_page_index(page)].pose)
    return;
  state->is_waiting = TRUE;
  ts_when_shown(GTK_WIDGET(view), on_settled, NULL);
}

static void on_revealed(TsReportView *view) {
  TsViewState *state = g_object_get_data(G_OBJECT(view), STATE_KEY);
  state->pages[ts_page_index(ts_page_find(ts_session_get_page(ts_report_view_get_session(view))))].is_superseded = TRUE;
}

gboolean ts_view_state_is_restoring(TsReportView *view) {
  const TsViewState *state = g_object_get_data(G_OBJECT(view), STATE_KEY);
  return state && state->is_waiting;
}

void ts_view_state_restore(TsViewState *state, TsReportView *view) {
  TsSession *session = ts_report_view_get_session(view);
  const PvaTarget *target = pva_report_target(ts_session_get_report(session, 0));
  release_reports(state);
  state->view = view;
  g_object_set_data_full(G_OBJECT(view), STATE_KEY, state, (GDestroyNotify)ts_view_state_free);
  if (target->n_tiles == state->n_tiles && target->n_ipus == state->n_ipus) {
    ts_session_set_ipu_order(session, state->ipu_order);
    if (state->tiles)
      ts_session_set_tiles(session, state->tiles);
  }
  ts_session_set_immersive(session, state->is_immersive);
  g_signal_connect_object(session, "navigated", G_CALLBACK(go_on), view, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object(session, "reveal", G_CALLBACK(on_revealed), view, G_CONNECT_SWAPPED);
  go_on(view);
}
