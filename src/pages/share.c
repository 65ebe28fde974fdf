#include "pages/share.h"

#include "pages/document/document.h"
#include "pva/model/trace/runs.h"
#include "widgets/paint/figure.h"

/* Of each table: in the whole report, and in one page. */
static const guint max_rows[][2] = {[TS_SHARE_HTML] = {20, 2000}, [TS_SHARE_MARKDOWN] = {10, 40}};

gboolean ts_share_format_of(const char *name, TsShareFormat *format) {
  g_autofree char *lower = g_ascii_strdown(name, -1);
  *format = g_str_has_suffix(lower, ".md") ? TS_SHARE_MARKDOWN : TS_SHARE_HTML;
  return g_str_has_suffix(lower, ".md") || g_str_has_suffix(lower, ".html") || g_str_has_suffix(lower, ".htm");
}

/* What was not recorded is left out. Damage is told where the thing would have been. `first` keeps the first of all. */
static void note_failure(TsDocument *document, GError *failure, GError **first) {
  if (!failure)
    return;
  const TsBlock *last = ts_document_block(document, document->blocks->len - 1);
  if (!g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED) && g_strcmp0(last->text, failure->message) != 0)
    ts_document_add(document, TS_BLOCK_NOTE, failure->message);
  if (*first)
    g_error_free(failure);
  else
    *first = failure;
}

static void add_charts(TsDocument *document, const TsPage *page, const PvaQuestion *question, GError **first) {
  GError *failure = NULL;
  g_autoptr(GPtrArray) charts = ts_page_charts(page, question, &failure);
  while (charts && charts->len > 0)
    ts_document_add_chart(document, g_ptr_array_steal_index(charts, 0));
  note_failure(document, failure, first);
}

static gboolean shares_title(const TsPage *page, const TsPageTable *table) {
  for (const TsPageTable *earlier = page->tables; earlier < table; earlier++)
    if (g_str_equal(earlier->title, table->title))
      return TRUE;
  return FALSE;
}

static void add_table(TsDocument *document, const TsPage *page, const TsPageTable *table, const PvaQuestion *question,
                      GError **first) {
  GError *failure = NULL;
  g_autoptr(PvaTable) answer = ts_page_table_ask(table, question, &failure);
  g_autofree char *title =
      shares_title(page, table) ? g_strdup_printf("%s (%s)", _(table->title), table->name) : g_strdup(_(table->title));
  guint usual = document->max_rows;
  /* Facts are few, and the last matter as much as the first. */
  document->max_rows = answer && table->facts ? answer->n_rows : usual;
  if (answer)
    ts_document_add_table(document, title, answer);
  document->max_rows = usual;
  note_failure(document, failure, first);
}

/* Fails, and adds nothing, when the page has nothing to show. */
static gboolean add_page(TsDocument *document, const TsPage *page, const PvaQuestion *question, GError **error) {
  g_autoptr(GError) first = NULL;
  guint start = document->blocks->len;
  ts_document_add(document, TS_BLOCK_SECTION, _(page->titles[question->n_sides == 2 && page->titles[1]]));
  if (page->write) {
    GError *failure = NULL;
    page->write(document, question, &failure);
    note_failure(document, failure, &first);
  } else if (page->add_charts) {
    add_charts(document, page, question, &first);
  }
  for (const TsPageTable *table = page->tables; !page->write && table && table->name; table++)
    if (!document->is_brief ||
        (page->brief_table ? g_str_equal(table->name, page->brief_table) : table == page->tables))
      add_table(document, page, table, question, &first);
  if (document->blocks->len > start + 1)
    return TRUE;
  g_array_set_size(document->blocks, start);
  if (!first)
    return pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This page has nothing to show for this report."));
  g_propagate_error(error, g_steal_pointer(&first));
  return FALSE;
}

static gboolean has_page(const PvaQuestion *question, const TsPage *page) {
  return pva_report_has(question->reports[0], page->needs) ||
         (question->n_sides == 2 && pva_report_has(question->reports[1], page->needs));
}

/* The verdict comes first. */
static void add_all_pages(TsDocument *document, const PvaQuestion *question, GCancellable *cancellable) {
  add_page(document, &ts_insights_page, question, NULL);
  for (guint i = 0; i < TS_N_PAGES && !g_cancellable_is_cancelled(cancellable); i++)
    if (ts_pages[i] != &ts_insights_page && has_page(question, ts_pages[i]))
      add_page(document, ts_pages[i], question, NULL);
}

/* What the reader must know of the figures. It is written last, since loading adds warnings. */
static void insert_preface(TsDocument *document, const PvaQuestion *question) {
  guint position = 0;
  for (guint side = 0; side < question->n_sides; side++) {
    PvaReport *report = question->reports[side];
    const PvaOverview *overview = pva_report_overview(report);
    const PvaRunSpan *run = pva_report_chosen_run(report);
    const char *prefix = ts_side_prefix(question->n_sides == 2, side);
    g_auto(GStrv) warnings = pva_report_warnings(report);
    g_autofree char *tiles = question->queries[side].tiles ? pva_id_set_to_string(question->queries[side].tiles) : NULL;
    g_autoptr(GString) line = g_string_new(prefix);
    g_string_append_printf(line, "%s · %s", overview->title, overview->kind);
    if (overview->module)
      g_string_append_printf(line, " · %s", overview->module);
    if (run)
      g_string_append_printf(line, " · %s", run->name);
    if (tiles)
      g_string_append_printf(line, " · %s: %s", pva_word(report, PVA_WORD_TILES), tiles);
    ts_document_insert(document, position++, TS_BLOCK_NOTE, line->str);
    for (char **warning = warnings; *warning; warning++) {
      g_autofree char *text = g_strconcat(prefix, *warning, NULL);
      ts_document_insert(document, position++, TS_BLOCK_ITEM, text);
    }
  }
}

GBytes *ts_share_render(const TsShare *share, const PvaQuestion *question, GCancellable *cancellable, GError **error) {
  g_autofree char *title = ts_figure_caption(question->reports[0], question->reports[1]);
  g_autoptr(TsDocument) document = ts_document_new(title);
  document->is_brief = !share->page;
  document->has_charts = share->format == TS_SHARE_HTML;
  document->max_rows = max_rows[share->table ? TS_SHARE_HTML : share->format][share->page != NULL];
  if (share->table)
    ts_document_add_table(document, share->table_title, share->table);
  else if (!share->page)
    add_all_pages(document, question, cancellable);
  else if (!add_page(document, share->page, question, error))
    return NULL;
  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      g_cancellable_set_error_if_cancelled(pva_report_cancellable(question->reports[0]), error))
    return NULL;
  if (share->table && share->table->n_rows == 0)
    ts_document_add(document, TS_BLOCK_NOTE, share->table->note);
  insert_preface(document, question);
  return share->format == TS_SHARE_HTML ? ts_document_to_html(document, share->is_dark, cancellable, error)
                                        : ts_document_to_markdown(document);
}
