#include "reports/session.h"

#include "pva/analysis/links.h"
#include "pva/base/loader.h"
#include "pva/model/debug/framework.h"
#include "pva/model/graph/serialized.h"

typedef struct {
  const TsPage *page;
  PvaLink link;
} HistoryEntry;

struct _TsSession {
  GObject parent_instance;
  PvaReport *reports[2];
  TsViewState *state;
  PvaIdSet *tiles;
  char *ipu_order;
  gboolean is_page_maximized;
  GArray *history; /* HistoryEntry */
  guint here;
  PvaLink selections[TS_N_PAGES]; /* what each page has selected */
  PvaSlot conversion;
};

G_DEFINE_FINAL_TYPE(TsSession, ts_session, G_TYPE_OBJECT)

static guint reveal_signal;

PvaReport *ts_session_get_report(TsSession *self, guint side) {
  return self->reports[side != 0];
}

guint ts_session_count_reports(TsSession *self) {
  return self->reports[1] ? 2 : 1;
}

gboolean ts_session_has(TsSession *self, guint features) {
  return pva_report_has(self->reports[0], features) || (self->reports[1] && pva_report_has(self->reports[1], features));
}

gboolean ts_session_concerns(TsSession *self, guint features) {
  const PvaOverview *a = pva_report_overview(self->reports[0]);
  const PvaOverview *b = self->reports[1] ? pva_report_overview(self->reports[1]) : a;
  for (guint feature = 1; feature < 1U << PVA_N_FEATURES; feature <<= 1)
    if (features & feature && !pva_overview_concerns(a, feature) && !pva_overview_concerns(b, feature))
      return FALSE;
  return TRUE;
}

const char *ts_session_word(TsSession *self, PvaWord word) {
  return pva_word(self->reports[0], word);
}

PvaQuestion *ts_session_ask(TsSession *self, const PvaQuery *query) {
  return pva_question_new(self->reports[0], query, self->reports[1], NULL);
}

PvaQuestion *ts_session_ask_side(TsSession *self, guint side, const PvaQuery *query) {
  return pva_question_new(ts_session_get_report(self, side), query, NULL, NULL);
}

PvaIdSet *ts_session_get_tiles(TsSession *self) {
  return self->tiles;
}

void ts_session_set_tiles(TsSession *self, const PvaIdSet *tiles) {
  g_autoptr(PvaIdSet) old = self->tiles;
  self->tiles = pva_id_set_ref(tiles);
  if (old != tiles)
    g_signal_emit_by_name(self, "tiles-changed");
}

char *ts_session_get_ipu_order(TsSession *self) {
  return self->ipu_order;
}

void ts_session_set_ipu_order(TsSession *self, const char *order) {
  if (g_strcmp0(order, self->ipu_order) == 0)
    return;
  g_free(self->ipu_order);
  self->ipu_order = g_strdup(order);
  g_signal_emit_by_name(self, "ipu-order-changed");
}

gboolean ts_session_is_page_maximized(TsSession *self) {
  return self->is_page_maximized;
}

void ts_session_set_page_maximized(TsSession *self, gboolean is_maximized) {
  if (self->is_page_maximized == !!is_maximized)
    return;
  self->is_page_maximized = !!is_maximized;
  g_signal_emit_by_name(self, "page-maximized");
}

TsViewState *ts_session_get_state(TsSession *self) {
  return self->state;
}

void ts_session_copy_view(TsSession *self, TsSession *earlier) {
  const PvaTarget *target = pva_report_target(self->reports[0]);
  const PvaTarget *old = pva_report_target(earlier->reports[0]);
  ts_view_state_copy(self->state, earlier->state);
  ts_session_set_page_maximized(self, earlier->is_page_maximized);
  if (target->n_tiles != old->n_tiles || target->n_devices != old->n_devices)
    return;
  ts_session_set_ipu_order(self, earlier->ipu_order);
  ts_session_set_tiles(self, earlier->tiles);
}

void ts_session_show_message(TsSession *self, const char *message) {
  g_signal_emit_by_name(self, "message", message);
}

static HistoryEntry *current(TsSession *self) {
  return &g_array_index(self->history, HistoryEntry, self->here);
}

const char *ts_session_get_page(TsSession *self) {
  return current(self)->page->name;
}

PvaLink ts_session_get_selection(TsSession *self) {
  return current(self)->link;
}

void ts_session_set_selection(TsSession *self, const char *page, PvaLink link) {
  if (!g_str_equal(page, ts_session_get_page(self)))
    return;
  current(self)->link = self->selections[ts_page_index(current(self)->page)] = link;
  g_signal_emit_by_name(self, "navigated");
}

/* The page is told only if its selection has to change, so that it keeps its zoom when one merely returns to it. */
static void show_current(TsSession *self, gboolean always_reveals) {
  HistoryEntry entry = *current(self);
  PvaLink *selected = &self->selections[ts_page_index(entry.page)];
  gboolean reveals = entry.link.kind != PVA_LINK_NONE && (always_reveals || !pva_link_equal(entry.link, *selected));
  if (reveals)
    *selected = entry.link;
  current(self)->link = *selected;
  ts_session_set_page_maximized(self, FALSE);
  g_signal_emit_by_name(self, "navigated");
  if (reveals)
    g_signal_emit(self, reveal_signal, g_quark_from_static_string(entry.page->name), &entry.link);
}

PvaLink ts_session_get_selection_on(TsSession *self, guint page) {
  return self->selections[page];
}

void ts_session_reselect(TsSession *self, PvaLink link) {
  HistoryEntry *here = current(self);
  if (link.kind == PVA_LINK_NONE || pva_link_equal(link, here->link) ||
      ts_page_kind_for(here->page, link.kind) != link.kind)
    return;
  here->link = link;
  gboolean was_maximized = self->is_page_maximized;
  show_current(self, TRUE);
  ts_session_set_page_maximized(self, was_maximized);
}

static void push(TsSession *self, HistoryEntry entry) {
  HistoryEntry *here = current(self);
  if (here->page != entry.page || (entry.link.kind != PVA_LINK_NONE && !pva_link_equal(here->link, entry.link))) {
    g_array_set_size(self->history, ++self->here);
    g_array_append_val(self->history, entry);
  }
  show_current(self, entry.link.kind != PVA_LINK_NONE);
}

/* The question's `subject` is the link, and its `mode` the page's index. */
static gpointer convert(gpointer data, GCancellable *cancellable, GError **error) {
  PvaQuestion *question = data;
  PvaQuery *query = &question->queries[0];
  PvaLinkKind kind = ts_page_kind_for(ts_pages[query->mode], query->subject.kind);
  return pva_link_convert(question->reports[0], &query->subject, kind, error) ? query : NULL;
}

static void converted(gpointer self, gpointer question, gpointer answer, const GError *error) {
  const PvaQuery *query = answer;
  if (query)
    push(self, (HistoryEntry){ts_pages[query->mode], query->subject});
  else
    ts_session_show_message(self, error->message);
}

void ts_session_go(TsSession *self, const char *page_name, PvaLink link) {
  static const PvaJob job = {convert, converted, (GDestroyNotify)pva_question_free};
  const TsPage *page = page_name ? ts_page_find(page_name) : ts_page_for_link(self, link);
  PvaReport *report = ts_session_get_report(self, link.side);
  pva_slot_drop(&self->conversion);
  if (!page || !ts_session_concerns(self, page->needs))
    return;
  PvaLinkKind kind = report ? ts_page_kind_for(page, link.kind) : PVA_LINK_NONE;
  if (kind == PVA_LINK_NONE || kind == link.kind)
    push(self, (HistoryEntry){page, kind == PVA_LINK_NONE ? PVA_NO_LINK : link});
  else
    pva_ask(&self->conversion, &job,
            ts_session_ask_side(self, link.side, PVA_QUERY(.subject = link, .mode = ts_page_index(page))), self);
}

gboolean ts_session_can_move_in_history(TsSession *self, int direction) {
  return direction < 0 ? self->here > 0 : self->here + 1 < self->history->len;
}

void ts_session_move_in_history(TsSession *self, int direction) {
  if (!ts_session_can_move_in_history(self, direction))
    return;
  pva_slot_drop(&self->conversion);
  self->here += direction < 0 ? -1 : 1;
  show_current(self, FALSE);
}

static void finalize(GObject *object) {
  TsSession *self = TS_SESSION(object);
  pva_slot_drop(&self->conversion);
  pva_report_unref(self->reports[0]);
  pva_report_unref(self->reports[1]);
  pva_id_set_unref(self->tiles);
  g_free(self->ipu_order);
  g_object_unref(self->state);
  g_array_unref(self->history);
  G_OBJECT_CLASS(ts_session_parent_class)->finalize(object);
}

static void ts_session_class_init(TsSessionClass *klass) {
  static const char *const plain[] = {"tiles-changed", "ipu-order-changed", "page-maximized", "navigated"};
  G_OBJECT_CLASS(klass)->finalize = finalize;
  for (guint i = 0; i < G_N_ELEMENTS(plain); i++)
    g_signal_new(plain[i], TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("message", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  reveal_signal = g_signal_new("reveal", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void ts_session_init(TsSession *self) {
  self->state = ts_view_state_new();
  self->history = g_array_new(FALSE, FALSE, sizeof(HistoryEntry));
}

TsSession *ts_session_new(PvaReport *a, PvaReport *b, const char *first_page) {
  TsSession *self = g_object_new(TS_TYPE_SESSION, NULL);
  const TsPage *page = ts_page_find(first_page);
  self->reports[0] = pva_report_ref(a);
  self->reports[1] = pva_report_ref(b);
  self->ipu_order = g_strdup(pva_framework_ipu_order(a));
  g_array_append_vals(self->history,
                      &(HistoryEntry){page && ts_session_concerns(self, page->needs) ? page : ts_pages[0], PVA_NO_LINK},
                      1);
  return self;
}

const char *ts_page_title(const TsPage *page, TsSession *session) {
  return _(page->titles[session->reports[1] && page->titles[1]]);
}

const char *ts_page_help(const TsPage *page, TsSession *session) {
  return page->help[session->reports[1] && page->help[1]];
}

gboolean ts_page_offers(const TsPage *page, TsSession *session, PvaLink link) {
  PvaReport *report = ts_session_get_report(session, link.side);
  /* A serialized graph maps its tensors to tiles, although it has no memory figures. */
  if (report && page == &ts_tile_map_page && link.kind == PVA_LINK_TENSOR && pva_report_has_serialized(report))
    return TRUE;
  return report && pva_report_has(report, page->needs) && ts_page_kind_for(page, link.kind) != PVA_LINK_NONE;
}

const TsPage *ts_page_for_link(TsSession *session, PvaLink link) {
  static const TsPage *const homes[] = {
      [PVA_LINK_LIVENESS_STEP] = &ts_liveness_page,
      [PVA_LINK_PROGRAM] = &ts_program_page,
      [PVA_LINK_COMPUTE_SET] = &ts_program_page,
      [PVA_LINK_TRACE_STEP] = &ts_trace_page,
      [PVA_LINK_RUN] = &ts_trace_page,
      [PVA_LINK_CONTEXT] = &ts_operations_page,
      [PVA_LINK_SOURCE] = &ts_source_page,
      [PVA_LINK_STEP_SOURCE] = &ts_source_page,
  };
  const TsPage *home = link.kind < G_N_ELEMENTS(homes) && homes[link.kind] ? homes[link.kind] : &ts_memory_page;
  if (ts_page_offers(home, session, link))
    return home;
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (ts_page_offers(ts_pages[i], session, link))
      return ts_pages[i];
  return NULL;
}
