#include "reports/restore.h"

#include "pva/base/loader.h"
#include "widgets/idle.h"

#define RESTORE "ts-restore"

/* Each waits until the one before has loaded: some choices are offered only then, and a selection changes others. */
typedef enum { SET_CHOICES, SET_SELECTION, SET_CHOICES_AGAIN, RELEASE, DONE } Step;

typedef struct {
  TsSession *session;
  TsSelections selections;
  Step steps[TS_N_PAGES];
  gboolean is_waiting;
  gboolean is_selecting;
  PvaSlot finding;
} Restore;

typedef struct {
  PvaReport *report;
  guint page;
  PvaBookmark bookmark;
} Search;

static guint current_page(const Restore *restore) {
  return ts_page_index(ts_page_find(ts_session_get_page(restore->session)));
}

TsSelections ts_selections_of(TsReportView *view) {
  const Restore *restore = g_object_get_data(G_OBJECT(view), RESTORE);
  TsSelections selections;
  for (guint i = 0; i < TS_N_PAGES; i++)
    selections.pages[i] = restore && restore->steps[i] < DONE
                              ? restore->selections.pages[i]
                              : (PvaBookmark){ts_session_get_selection_on(ts_report_view_get_session(view), i)};
  return selections;
}

void ts_selections_name(TsSelections *selections, PvaReport *const reports[2]) {
  for (PvaBookmark *bookmark = selections->pages; bookmark < selections->pages + TS_N_PAGES; bookmark++)
    if (bookmark->link.kind != PVA_LINK_NONE && reports[bookmark->link.side != 0])
      pva_bookmark_name(bookmark, reports[bookmark->link.side != 0]);
}

static gpointer find(gpointer data, GCancellable *cancellable, GError **error) {
  Search *search = data;
  search->bookmark.link = pva_bookmark_find(&search->bookmark, search->report);
  return search;
}

static void free_search(gpointer search) {
  pva_report_unref(((Search *)search)->report);
  g_free(search);
}

static void select_found(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  Restore *restore = receiver;
  const Search *search = question;
  g_autoptr(PvaIdSet) tiles = pva_id_set_ref(ts_session_get_tiles(restore->session));
  if (restore->steps[search->page] == DONE)
    return;
  restore->is_selecting = TRUE;
  if (search->page == current_page(restore))
    ts_session_reselect(restore->session, search->bookmark.link);
  else
    restore->steps[search->page] = SET_SELECTION;
  restore->is_selecting = FALSE;
  /* All pages share the tiles, so they are newer than one page's selection. */
  if (tiles)
    ts_session_set_tiles(restore->session, tiles);
}

static void finish_page(Restore *restore) {
  restore->steps[current_page(restore)] = DONE;
  ts_view_state_release(ts_session_get_state(restore->session), ts_session_get_page(restore->session));
}

/* Returns whether the page has something new to load or lay out. */
static gboolean take_step(Restore *restore, guint page) {
  static const PvaJob job = {find, select_found, free_search, NULL};
  PvaBookmark bookmark = restore->selections.pages[page];
  PvaReport *report = ts_session_get_report(restore->session, bookmark.link.side);
  Step step = restore->steps[page]++;
  if (step == SET_CHOICES || step == SET_CHOICES_AGAIN)
    return ts_view_state_restore(ts_session_get_state(restore->session), ts_pages[page]->name);
  if (step == RELEASE)
    finish_page(restore);
  else if (report && bookmark.link.kind != PVA_LINK_NONE)
    pva_ask(&restore->finding, &job, g_memdup2(&(Search){pva_report_ref(report), page, bookmark}, sizeof(Search)),
            restore);
  return restore->finding.open != NULL;
}

static void wait_for_page(GtkWidget *view);

static void on_shown(GtkWidget *view, gpointer data) {
  Restore *restore = data;
  guint page = current_page(restore);
  restore->is_waiting = FALSE;
  while (gtk_widget_get_root(view) && restore->steps[page] < DONE && !take_step(restore, page))
    continue;
  wait_for_page(view);
}

static void wait_for_page(GtkWidget *view) {
  Restore *restore = g_object_get_data(G_OBJECT(view), RESTORE);
  if (restore->is_waiting || restore->steps[current_page(restore)] == DONE)
    return;
  restore->is_waiting = TRUE;
  ts_when_idle(view, pva_loader_is_busy_in_foreground, on_shown, restore);
}

/* A link to a page, and the user's own input, win over its old view. */
static void on_interrupted(GtkWidget *view) {
  Restore *restore = g_object_get_data(G_OBJECT(view), RESTORE);
  if (!restore->is_selecting)
    finish_page(restore);
}

static void free_restore(gpointer data) {
  g_autofree Restore *restore = data;
  pva_slot_drop(&restore->finding);
}

void ts_restore_start(TsReportView *view, const TsSelections *selections) {
  TsSession *session = ts_report_view_get_session(view);
  g_object_set_data_full(G_OBJECT(view), RESTORE, g_memdup2(&(Restore){session, *selections}, sizeof(Restore)),
                         free_restore);
  g_signal_connect_object(session, "navigated", G_CALLBACK(wait_for_page), view, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object(session, "reveal", G_CALLBACK(on_interrupted), view, G_CONNECT_SWAPPED);
  g_signal_connect(view, "page-used", G_CALLBACK(on_interrupted), NULL);
  wait_for_page(GTK_WIDGET(view));
}
