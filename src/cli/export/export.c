/* export: a page's charts or one of its tables as a file, whose ending decides its kind. */
#include "cli/command.h"
#include "cli/export/tables.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/base/language.h"
#include "pva/io/output.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/graph/pictures.h"
#include "widgets/paint/insights/pictures.h"
#include "widgets/paint/memory/pictures.h"
#include "widgets/paint/operations/pictures.h"
#include "widgets/paint/program/pictures.h"
#include "widgets/paint/table/table-painter.h"
#include "widgets/paint/trace/pictures.h"

#define USUAL_WIDTH 1200
#define USUAL_CHART_HEIGHT 380
#define MAX_PICTURED_ROWS 100

enum { READS_TILES = 1, READS_DEVICES = 2, READS_SELECTION = 3, READS_ORDER = 4, READS_LAYER = 8 };

typedef struct {
  const char *name;
  GPtrArray *(*pictures)(const PvaQuestion *question, GError **error); /* NULL for a page that is a table */
  guint pictures_read;
  guint tables_read;
} Page;

static const Page pages[] = {
    {"summary"},
    {"insights", ts_insights_pictures},
    {"memory", ts_memory_pictures, READS_SELECTION | READS_ORDER, READS_SELECTION},
    {"tile-map", ts_tile_map_pictures, READS_SELECTION | READS_ORDER, READS_SELECTION},
    {"liveness", ts_liveness_pictures, READS_SELECTION, READS_SELECTION},
    {"program", ts_program_pictures, READS_SELECTION | READS_ORDER, READS_SELECTION},
    {"operations", ts_operations_pictures, READS_SELECTION | READS_ORDER | READS_LAYER, READS_SELECTION | READS_LAYER},
    {"graph", ts_graph_pictures},
    {"trace", ts_trace_pictures, READS_DEVICES | READS_ORDER, READS_SELECTION},
};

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

static const Page *find_page(GError **error) {
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    if (g_strcmp0(wanted.page, pages[i].name) == 0)
      return &pages[i];
    g_string_append_printf(names, "%s%s", i ? ", " : "", pages[i].name);
  }
  pva_fail(error, PVA_ERROR_USAGE, _("--page takes one of: %s."), names->str);
  return NULL;
}

static GPtrArray *make_pictures(const Page *page, const PvaQuestion *question, GError **error) {
  if (page->pictures && !wanted.table)
    return page->pictures(question, error);
  const char *title;
  g_autoptr(PvaTable) table = ts_export_table(page->name, wanted.table, question, &title, error);
  if (!table)
    return NULL;
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  g_ptr_array_add(pictures, ts_table_painter_new(title, table, PVA_NONE, MAX_PICTURED_ROWS));
  return pictures;
}

static GBytes *render_pictures(const Page *page, const PvaQuestion *question, TsFigureFormat format, GError **error) {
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

static GBytes *render_table(const Page *page, const PvaQuestion *question, GError **error) {
  const char *title;
  g_autoptr(PvaTable) table = ts_export_table(page->name, wanted.table, question, &title, error);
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

static gboolean is_chrome_trace(const Page *page) {
  return ends_in(".json") && g_str_equal(page->name, "trace") && !wanted.table;
}

static gboolean refuse_ignored(const TsRun *run, const Page *page, gboolean is_picture, GError **error) {
  g_autofree char *key = wanted.table ? g_strdelimit(g_strdup(wanted.table), "-", '_') : NULL;
  const PvaRanking *ranking = key && g_str_equal(page->name, "insights") ? pva_ranking_find(key) : NULL;
  guint reads = is_chrome_trace(page)           ? 0
                : ranking && ranking->is_scoped ? READS_SELECTION
                : is_picture && !wanted.table   ? page->pictures_read
                                                : page->tables_read;
  const struct {
    const char *name;
    gboolean is_ignored;
  } options[] = {
      {"--tile", run->has_tile_option && !(reads & READS_TILES)},
      {"--ipu", run->query.devices && !(reads & READS_DEVICES)},
      {"--ipu-order", wanted.ipu_order && !(reads & READS_ORDER)},
      {"--layer", wanted.layer && !(reads & READS_LAYER)},
      {"--run", run->chosen_run != PVA_WHOLE_TRACE && is_chrome_trace(page)},
      {"--size", wanted.size && !is_picture},
      {"--dark", wanted.dark && !is_picture},
      {"--scale", wanted.scale != 1 && !ends_in(".png")},
  };
  for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
    if (!options[i].is_ignored)
      continue;
    g_autofree char *where = g_strdup_printf("--page %s%s%s -o *%s", page->name, wanted.table ? " --table " : "",
                                             wanted.table ? wanted.table : "", strrchr(wanted.path, '.'));
    return ts_refuse_option(options[i].name, where, error);
  }
  return TRUE;
}

static gboolean export(TsRun *run, GError **error) {
  const Page *page = find_page(error);
  if (!page)
    return FALSE;
  TsFigureFormat format;
  gboolean is_picture = wanted.path && ts_figure_format_of(wanted.path, &format);
  if (!is_picture && !(wanted.path && (ends_in(".csv") || ends_in(".json"))))
    return pva_fail(error, PVA_ERROR_USAGE, _("-o takes a file that ends in .png, .svg, .pdf, .csv or .json."));
  if (!refuse_ignored(run, page, is_picture, error))
    return FALSE;
  g_autoptr(GFile) file = g_file_new_for_path(wanted.path);
  run->query.text = g_strdup(wanted.layer);
  run->query.ipu_order = g_strdup(wanted.ipu_order);
  g_autoptr(PvaQuestion) question = pva_question_new(run->report, &run->query, run->other, NULL);
  if (is_chrome_trace(page))
    return pva_trace_save_chrome(question, file, NULL, error);
  g_autoptr(GBytes) contents =
      is_picture ? render_pictures(page, question, format, error) : render_table(page, question, error);
  return contents && pva_write_bytes(file, contents, error);
}

static const GOptionEntry options[] = {
    {"page", 0, 0, G_OPTION_ARG_STRING, &wanted.page, N_("The page to save"), "PAGE"},
    {"output", 'o', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_path,
     N_("A picture (.png, .svg, .pdf), a table (.csv, .json), or for the trace page a Chrome trace (.json)"), "FILE"},
    {"table", 0, 0, G_OPTION_ARG_STRING, &wanted.table, N_("One of the page’s tables"), "NAME"},
    {"layer", 0, 0, G_OPTION_ARG_STRING, &wanted.layer, N_("The debug layer whose operations to list"), "NAME"},
    {"ipu-order", 0, 0, G_OPTION_ARG_STRING, &wanted.ipu_order, N_("The order of the IPUs in a picture"), "ORDER"},
    {"size", 0, 0, G_OPTION_ARG_STRING, &wanted.size, N_("The size of a picture"), "WxH"},
    {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &wanted.scale, N_("Multiply the pixels of a PNG"), "N"},
    {"dark", 0, 0, G_OPTION_ARG_NONE, &wanted.dark, N_("Use the dark theme")},
    {NULL}};

const TsCommand ts_export_command = {"export", N_("Save a page as a picture, a table or a trace"),
                                     TS_TAKES_TILES | TS_TAKES_OTHER, options, export};
