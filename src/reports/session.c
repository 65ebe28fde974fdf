#include "reports/session.h"

#include "pva/analysis/links.h"
#include "pva/base/loader.h"
#include "reports/pages.h"

typedef struct {
  const TsPage *page;
  PvaLink link;
} Place;

struct _TsSession {
  GObject parent_instance;
  PvaReport *reports[2];
  TsViewState *state;
  PvaIdSet *tiles;
  char *ipu_order;
  gboolean is_immersive;
  GArray *history; /* Place */
  guint here;
  PvaLink noted[TS_N_PAGES]; /* what each page has selected */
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

gboolean ts_session_concerns(TsSession *self, PvaFeature feature) {
  return pva_overview_concerns(pva_report_overview(self->reports[0]), feature) ||
         (self->reports[1] && pva_overview_concerns(pva_report_overview(self->reports[1]), feature));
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

gboolean ts_session_is_immersive(TsSession *self) {
  return self->is_immersive;
}

void ts_session_set_immersive(TsSession *self, gboolean immersive) {
  if (self->is_immersive == !!immersive)
    return;
  self->is_immersive = !!immersive;
  g_signal_emit_by_name(self, "immersion-changed");
}

TsViewState *ts_session_get_state(TsSession *self) {
  return self->state;
}

void ts_session_copy_view(TsSession *self, TsSession *earlier) {
  const PvaTarget *target = pva_report_target(self->reports[0]);
  const PvaTarget *old = pva_report_target(earlier->reports[0]);
  ts_view_state_copy(self->state, earlier->state);
  ts_session_set_immersive(self, earlier->is_immersive);
  if (target->n_tiles != old->n_tiles || target->n_ipus != old->n_ipus)
    return;
  ts_session_set_ipu_order(self, earlier->ipu_order);
  ts_session_set_tiles(self, earlier->tiles);
}

void ts_session_tell(TsSession *self, const char *message) {
  g_signal_emit_by_name(self, "told", message);
}

static Place *current(TsSession *self) {
  return &g_array_index(self->history, Place, self->here);
}

const char *ts_session_get_page(TsSession *self) {
  return current(self)->page->name;
}

PvaLink ts_session_get_noted(TsSession *self) {
  return current(self)->link;
}

void ts_session_note(TsSession *self, const char *page, PvaLink link) {
  if (!g_str_equal(page, ts_session_get_page(self)))
    return;
  current(self)->link = self->noted[ts_page_index(current(self)->page)] = link;
  g_signal_emit_by_name(self, "navigated");
}

/* The page is told only if its selection has to change, so that it keeps its zoom when one merely returns to it. */
static void arrive(TsSession *self, gboolean always_reveals) {
  Place place = *current(self);
  PvaLink *noted = &self->noted[ts_page_index(place.page)];
  gboolean reveals = place.link.kind != PVA_LINK_NONE && (always_reveals || !pva_link_equal(place.link, *noted));
  if (reveals)
    *noted = place.link;
  current(self)->link = *noted;
  ts_session_set_immersive(self, FALSE);
  g_signal_emit_by_name(self, "navigated");
  if (reveals)
    g_signal_emit(self, reveal_signal, g_quark_from_static_string(place.page->name), &place.link);
}

PvaLink ts_session_get_selection_on(TsSession *self, guint page) {
  return self->noted[page];
}

void ts_session_reselect(TsSession *self, PvaLink link) {
  Place *here = current(self);
  if (link.kind == PVA_LINK_NONE || pva_link_equal(link, here->link) ||
      ts_page_kind_for(here->page, link.kind) != link.kind)
    return;
  here->link = link;
  gboolean was_immersive = self->is_immersive;
  arrive(self, TRUE);
  ts_session_set_immersive(self, was_immersive);
}

static void push(TsSession *self, Place place) {
  Place *here = current(self);
  if (here->page != place.page || (place.link.kind != PVA_LINK_NONE && !pva_link_equal(here->link, place.link))) {
    g_array_set_size(self->history, ++self->here);
    g_array_append_val(self->history, place);
  }
  arrive(self, place.link.kind != PVA_LINK_NONE);
}

typedef struct {
  PvaReport *report;
  Place place;
  PvaLinkKind kind;
} Conversion;

static void free_conversion(gpointer conversion) {
  pva_report_unref(((Conversion *)conversion)->report);
  g_free(conversion);
}

static gpointer convert(gpointer data, GCancellable *cancellable, GError **error) {
  Conversion *conversion = data;
  return pva_link_convert(conversion->report, &conversion->place.link, conversion->kind, error) ? data : NULL;
}

static void converted(gpointer self, gpointer conversion, gpointer answer, const GError *error) {
  if (error)
    ts_session_tell(self, error->message);
  else
    push(self, ((Conversion *)conversion)->place);
}

void ts_session_go(TsSession *self, const char *page_name, PvaLink link) {
  static const PvaJob job = {convert, converted, free_conversion, NULL};
  const TsPage *page = page_name ? ts_page_find(page_name) : ts_page_for_link(self, link);
  PvaReport *report = ts_session_get_report(self, link.side);
  pva_slot_drop(&self->conversion);
  if (!page || !ts_page_applies(page, self))
    return;
  PvaLinkKind kind = report ? ts_page_kind_for(page, link.kind) : PVA_LINK_NONE;
  if (kind == PVA_LINK_NONE || kind == link.kind)
    push(self, (Place){page, kind == PVA_LINK_NONE ? PVA_NO_LINK : link});
  else
    pva_ask(&self->conversion, &job,
            g_memdup2(&(Conversion){pva_report_ref(report), {page, link}, kind}, sizeof(Conversion)), self);
}

gboolean ts_session_can_travel(TsSession *self, int direction) {
  return direction < 0 ? self->here > 0 : self->here + 1 < self->history->len;
}

void ts_session_travel(TsSession *self, int direction) {
  if (!ts_session_can_travel(self, direction))
    return;
  pva_slot_drop(&self->conversion);
  self->here += direction < 0 ? -1 : 1;
  arrive(self, FALSE);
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
  static const char *const plain[] = {"tiles-changed", "ipu-order-changed", "immersion-changed", "navigated"};
  G_OBJECT_CLASS(klass)->finalize = finalize;
  for (guint i = 0; i < G_N_ELEMENTS(plain); i++)
    g_signal_new(plain[i], TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("told", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  reveal_signal = g_signal_new("reveal", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void ts_session_init(TsSession *self) {
  self->state = ts_view_state_new();
  self->history = g_array_new(FALSE, FALSE, sizeof(Place));
}

TsSession *ts_session_new(PvaReport *a, PvaReport *b, const char *first_page) {
  TsSession *self = g_object_new(TS_TYPE_SESSION, NULL);
  const TsPage *page = first_page ? ts_page_find(first_page) : NULL;
  self->reports[0] = pva_report_ref(a);
  self->reports[1] = pva_report_ref(b);
  g_array_append_vals(self->history, &(Place){page && ts_page_applies(page, self) ? page : ts_pages[0], PVA_NO_LINK},
                      1);
  return self;
}
