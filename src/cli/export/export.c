/* export: a report, a page or one of its tables as a file, whose ending decides its kind. */
#include "cli/command.h"
#include "pages/share.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/base/language.h"
#include "pva/io/output.h"
#include "pva/model/debug/framework.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/table/table-painter.h"

#define USUAL_WIDTH 1200
#define USUAL_CHART_HEIGHT 380
#define MAX_PICTURED_ROWS 100

static struct {
  char *page;
  char *path;
  char *table;
  char *size;
  char *layer;
  char *ipu_order;
  double scale;
  gboolean dark;
} wanted = {.scale = 1};

static gboolean ends_in(const char *ending) {
  return g_ascii_strcasecmp(strrchr(wanted.path, '.') ? strrchr(wanted.path, '.') : "", ending) == 0;
}

/* The language has to be settled before a report is opened, and so while the options are parsed. */
static gboolean take_path(const char *option, const char *path, gpointer unused, GError **error) {
  g_free(wanted.path);
  wanted.path = g_strdup(path);
  if (ends_in(".csv") || ends_in(".json"))
    pva_language_neutralise();
  return TRUE;
}

static PvaTable *make_table(const TsPage *page, const PvaQuestion *question, const char **title, GError **error) {
  const TsPageTable *table = wanted.table ? ts_page_find_table(page, wanted.table) : page->tables;
  if (table) {
    *title = _(table->title);
    return ts_page_table_ask(table, question, error);
  }
  g_autoptr(GString) names = g_string_new("");
  for (table = page->tables; table->name; table++)
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", table->name);
  for (guint i = 0; page == &ts_insights_page && i < PVA_N_RANKINGS; i++) {
    g_autofree char *name = g_strdelimit(g_strdup(pva_rankings[i].key), "_", '-');
    if (!pva_ranking_applies(&pva_rankings[i], question->reports[0]))
      continue;
    *title = _(pva_rankings[i].title);
    if (g_strcmp0(wanted.table, name) == 0)
      return ts_page_table_ask(&(TsPageTable){.func = pva_rankings[i].func, pva_ask_matched_table}, question, error);
    g_string_append_printf(names, ", %s", name);
  }
  pva_fail(error, PVA_ERROR_USAGE, _("There is no table “%s” on this page. Choose from: %s."), wanted.table,
           names->str);
  return NULL;
}

static GPtrArray *make_pictures(const TsPage *page, const PvaQuestion *question, GError **error) {
  if (page->add_charts && !wanted.table)
    return ts_page_charts(page, question, error);
  const char *title;
  g_autoptr(PvaTable) table = make_table(page, question, &title, error);
  if (!table)
    return NULL;
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  g_ptr_array_add(pictures, ts_table_painter_new(title, table, PVA_NONE, MAX_PICTURED_ROWS));
  return pictures;
}

static GBytes *render_pictures(const TsPage *page, const PvaQuestion *question, TsFigureFormat format, GError **error) {
  int width = USUAL_WIDTH;
  int height = 0;
  if (!ts_figure_check_scale(wanted.scale, error) ||
      (wanted.size && !ts_figure_parse_size(wanted.size, &width, &height, error)))
    return NULL;
  g_autoptr(GPtrArray) pictures = make_pictures(page, question, error);
  if (!pictures)
    return NULL;
  TsTheme theme = ts_theme_make(wanted.dark, FALSE);
  g_autofree char *caption = ts_figure_caption(question->reports[0], question->reports[1]);
  g_autofree TsPanel *panels = g_new0(TsPanel, pictures->len + 1);
  for (guint i = 0; i < pictures->len; i++)
    panels[i] = (TsPanel){pictures->pdata[i], NULL,
                          ts_figure_natural_height(pictures->pdata[i], &theme, width, USUAL_CHART_HEIGHT)};
  TsFigure figure = {&theme, caption, width, wanted.scale, panels, pictures->len, height};
  return ts_figure_render(&figure, format, error);
}

static GBytes *render_table(const TsPage *page, const PvaQuestion *question, GError **error) {
  const char *title;
  g_autoptr(PvaTable) table = make_table(page, question, &title, error);
  if (!table)
    return NULL;
  GString *text = g_string_new("");
  if (ends_in(".csv")) {
    g_autoptr(PvaTableOrder) rows = pva_table_order_new(table, &(PvaTableView){0});
    pva_table_write_delimited(rows, ',', TRUE, text);
  } else {
    json_object *rows = pva_table_to_json(table);
    ts_append_json(text, rows);
    json_object_put(rows);
  }
  return g_string_free_to_bytes(text);
}

static GBytes *render_document(const TsPage *page, const PvaQuestion *question, TsShareFormat format, GError **error) {
  TsShare share = {format, page, .is_dark = wanted.dark};
  g_autoptr(PvaTable) table = wanted.table ? make_table(page, question, &share.table_title, error) : NULL;
  share.table = table;
  return wanted.table && !table ? NULL : ts_share_render(&share, question, NULL, error);
}

static gboolean is_chrome_trace(const TsPage *page) {
  return ends_in(".json") && page == &ts_trace_page && !wanted.table;
}

static gboolean refuse_ignored(const TsCli *cli, const TsPage *page, gboolean is_picture, GError **error) {
  g_autofree char *key = wanted.table ? g_strdelimit(g_strdup(wanted.table), "-", '_') : NULL;
  const PvaRanking *ranking = key && page == &ts_insights_page ? pva_ranking_find(key) : NULL;
  TsShareFormat format;
  gboolean is_document = ts_share_format_of(wanted.path, &format);
  gboolean is_html = is_document && format == TS_SHARE_HTML;
  /* A document's charts and tables must be of the same tiles. */
  guint reads = !page || is_chrome_trace(page)  ? 0
                : ranking && ranking->is_scoped ? TS_READS_SELECTION
                : is_picture && !wanted.table   ? page->charts_read
                : is_html && !wanted.table && page->add_charts
                    ? page->charts_read & (page->tables_read | TS_READS_ORDER)
                    : page->tables_read;
  const struct {
    const char *name;
    gboolean is_ignored;
  } options[] = {
      {"--tile", cli->has_tile_option && !(reads & TS_READS_TILES)},
      {"--ipu", cli->query.devices && !(reads & TS_READS_DEVICES)},
      {"--ipu-order", wanted.ipu_order && !(reads & TS_READS_ORDER)},
      {"--layer", wanted.layer && !(reads & TS_READS_LAYER)},
      {"--run", cli->chosen_run != PVA_WHOLE_TRACE && is_chrome_trace(page)},
      {"--size", wanted.size && !is_picture},
      {"--dark", wanted.dark && !is_picture && !is_html},
      {"--table", wanted.table && !page},
      {"--scale", wanted.scale != 1 && !ends_in(".png")},
  };
  for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
    if (!options[i].is_ignored)
      continue;
    if (!page)
      return pva_fail(error, PVA_ERROR_USAGE, _("%s has no effect on a whole report. Choose a page with --page."),
                      options[i].name);
    g_autofree char *where = g_strdup_printf("--page %s%s%s -o *%s", page->name, wanted.table ? " --table " : "",
                                             wanted.table ? wanted.table : "", strrchr(wanted.path, '.'));
    return ts_refuse_option(options[i].name, where, error);
  }
  return TRUE;
}

static gboolean export(TsCli *cli, GError **error) {
  const TsPage *page = ts_page_find(wanted.page);
  g_autofree char *pages = ts_pages_describe();
  TsShareFormat share_format;
  gboolean is_document = wanted.path && ts_share_format_of(wanted.path, &share_format);
  if (!page && (wanted.page || (wanted.path && !is_document)))
    return pva_fail(error, PVA_ERROR_USAGE, _("--page takes the name of a page. %s"), pages);
  TsFigureFormat format;
  gboolean is_picture = wanted.path && ts_figure_format_of(wanted.path, &format);
  if (!is_picture && !is_document && !(wanted.path && (ends_in(".csv") || ends_in(".json"))))
    return pva_fail(error, PVA_ERROR_USAGE,
                    _("-o takes a file that ends in .html, .md, .png, .svg, .pdf, .csv or .json."));
  if (!refuse_ignored(cli, page, is_picture, error))
    return FALSE;
  g_autoptr(GFile) file = g_file_new_for_path(wanted.path);
  cli->query.text = g_strdup(wanted.layer);
  cli->query.ipu_order = g_strdup(wanted.ipu_order ? wanted.ipu_order : pva_framework_ipu_order(cli->report));
  g_autoptr(PvaQuestion) question = pva_question_new(cli->report, &cli->query, cli->other, NULL);
  if (is_chrome_trace(page))
    return pva_trace_save_chrome(question, file, NULL, error);
  g_autoptr(GBytes) contents = is_document  ? render_document(page, question, share_format, error)
                               : is_picture ? render_pictures(page, question, format, error)
                                            : render_table(page, question, error);
  return contents && pva_write_bytes(file, contents, error);
}

static const GOptionEntry options[] = {
    {"page", 0, 0, G_OPTION_ARG_STRING, &wanted.page,
     N_("The page to save; without it, .html and .md hold the whole report"), "PAGE"},
    {"output", 'o', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_path,
     N_("A document (.html, .md), a picture (.png, .svg, .pdf), a table (.csv, .json), or for the trace page a Chrome "
        "trace (.json)"),
     "FILE"},
    {"table", 0, 0, G_OPTION_ARG_STRING, &wanted.table, N_("One of the page’s tables"), "NAME"},
    {"layer", 0, 0, G_OPTION_ARG_STRING, &wanted.layer, N_("The debug layer whose operations to list"), "NAME"},
    {"ipu-order", 0, 0, G_OPTION_ARG_STRING, &wanted.ipu_order, N_("The order of the IPUs in a picture"), "ORDER"},
    {"size", 0, 0, G_OPTION_ARG_STRING, &wanted.size, N_("The size of a picture"), "WxH"},
    {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &wanted.scale, N_("Multiply the pixels of a PNG"), "N"},
    {"dark", 0, 0, G_OPTION_ARG_NONE, &wanted.dark, N_("Use the dark theme")},
    {NULL}};

const TsCommand ts_export_command = {"export",
                                     N_("Save a report or a page as a document, a picture, a table or a trace"),
                                     TS_TAKES_TILES | TS_TAKES_OTHER | TS_TAKES_PAGE, options, export};
