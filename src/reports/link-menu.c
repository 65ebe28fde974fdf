#include "reports/link-menu.h"

#include "pages/link-targets.h"

/* The page in view shows its own selection already. */
static gboolean is_candidate(const TsPage *page, TsSession *session, PvaLink link) {
  gboolean is_here =
      g_str_equal(page->name, ts_session_get_page(session)) && pva_link_equal(link, ts_session_get_selection(session));
  return !is_here && ts_page_offers(page, session, link);
}

gboolean ts_link_menu_is_possible(TsSession *session, PvaLink link) {
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (is_candidate(ts_pages[i], session, link))
      return TRUE;
  return FALSE;
}

/* The question's `subject` is the link, and its `mode` the page's index. The answer is the page, if it has nothing. */
static gpointer check(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  const TsPage *page = ts_pages[question->queries[0].mode];
  return (gpointer)(ts_page_has_target(page, question->reports[0], question->queries[0].subject) ? "" : page->name);
}

static void remove_page(gpointer receiver, gpointer question, gpointer name, const GError *error) {
  GMenuModel *menu = G_MENU_MODEL(((TsLinkMenu *)receiver)->menu);
  for (int i = 0; name && i < g_menu_model_get_n_items(menu); i++) {
    const char *page;
    g_autoptr(GVariant) target = g_menu_model_get_item_attribute_value(menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
    g_variant_get_child(target, 0, "&s", &page);
    if (!g_str_equal(page, name))
      continue;
    /* An item whose action does not exist is insensitive. */
    if (g_menu_model_get_n_items(menu) == 1)
      g_menu_append(G_MENU(menu), _("No other page has this"), "report.nothing");
    g_menu_remove(G_MENU(menu), i);
    return;
  }
}

GMenuModel *ts_link_menu_make(TsLinkMenu *self, TsSession *session, PvaLink link) {
  static const PvaJob job = {check, remove_page, (GDestroyNotify)pva_question_free};
  ts_link_menu_clear(self);
  if (!ts_link_menu_is_possible(session, link))
    return NULL;
  self->menu = g_menu_new();
  for (guint i = TS_N_PAGES; i-- > 0;) { /* the newest question is answered first */
    if (!is_candidate(ts_pages[i], session, link))
      continue;
    g_autoptr(GMenuItem) item = g_menu_item_new(ts_page_title(ts_pages[i], session), NULL);
    g_menu_item_set_action_and_target(item, "report.go", "(syyuu)", ts_pages[i]->name, link.kind, link.side, link.id,
                                      link.tile);
    g_menu_prepend_item(self->menu, item);
    pva_ask(&self->checks[i], &job, ts_session_ask_side(session, link.side, PVA_QUERY(.subject = link, .mode = i)),
            self);
  }
  return G_MENU_MODEL(g_object_ref(self->menu));
}

void ts_link_menu_clear(TsLinkMenu *self) {
  for (guint i = 0; i < TS_N_PAGES; i++)
    pva_slot_drop(&self->checks[i]);
  g_clear_object(&self->menu);
}
