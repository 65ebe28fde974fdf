/* A document as one HTML page. Charts are images with data addresses, in which a browser runs and fetches nothing. */
#include <locale.h>

#include "pages/document/document.h"
#include "pva/base/language.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/printable.h"
#include "widgets/paint/table/column-geometry.h"

#define CHART_WIDTH 1100
#define CHART_HEIGHT 320
#define MAX_CHART_HEIGHT 900
/* A chart of more shapes than this is smaller, and quicker to show, as pixels. */
#define MAX_SVG_BYTES 300000
#define PNG_SCALE 2

static const char style[] =
    "body{margin:0 auto;padding:16px 20px 48px;max-width:1400px;font:15px/1.5 system-ui,sans-serif;"
    "background:var(--paper);color:var(--text);overflow-wrap:break-word}"
    "h1{margin-bottom:.2em}h2{margin-top:2em;padding-bottom:.2em;border-bottom:1px solid var(--grid)}"
    "h3{margin:1.4em 0 .4em}h4{margin:1.3em 0 .3em}p,ul{margin:.4em 0;max-width:60em}"
    "nav{display:flex;flex-wrap:wrap;gap:0 1.2em;margin-top:1em}a{color:var(--accent)}"
    ".note,footer{color:var(--dim);font-size:.9em}footer{margin-top:3em}"
    ".good{color:var(--good)}.bad{color:var(--bad)}"
    "img{display:block;max-width:100%;height:auto;margin:.5em 0}"
    "pre{max-width:70em;padding:.6em .9em;border-radius:6px;background:var(--grid);overflow-x:auto}"
    ".table{overflow-x:auto}table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums}"
    "th,td{padding:.2em .7em;text-align:left;vertical-align:top;border-bottom:1px solid var(--grid)}"
    "th{vertical-align:bottom}.totals{font-weight:bold}.long{min-width:18em;overflow-wrap:anywhere}"
    ".short,.figure{white-space:nowrap}.figure{text-align:right}"
    ".swatch{display:inline-block;width:.75em;height:.75em;margin-right:.5em}"
    "@media print{nav{display:none}img,tr{break-inside:avoid}h2,h3,h4{break-after:avoid}table{font-size:.7em}}";

/* A cell of more characters may wrap. */
#define MAX_UNWRAPPED_CHARS 36

static void append_text(GString *out, const char *text) {
  g_autofree char *printable = ts_printable(text, G_MAXSIZE);
  g_autofree char *escaped = g_markup_escape_text(printable, -1);
  g_string_append(out, escaped);
}

static void append_element(GString *out, const char *tag, const char *attributes, const char *text) {
  g_string_append_printf(out, "<%s%s>", tag, attributes);
  append_text(out, text);
  g_string_append_printf(out, "</%s>\n", tag);
}

static PvaText css_color(TsColor color) {
  PvaText out;
  g_snprintf(out.text, sizeof out.text, "#%02x%02x%02x%02x", (guint)(color.red * 255 + 0.5),
             (guint)(color.green * 255 + 0.5), (guint)(color.blue * 255 + 0.5), (guint)(color.alpha * 255 + 0.5));
  return out;
}

static void append_head(GString *out, const TsDocument *document, const TsTheme *theme) {
  const char *locale = pva_language_is_translated() ? setlocale(LC_MESSAGES, NULL) : "en";
  g_string_append_printf(out,
                         "<!DOCTYPE html>\n<html lang=\"%.*s\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" "
                         "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
                         (int)strspn(locale, G_CSET_a_2_z), locale);
  append_element(out, "title", "", document->title);
  g_string_append_printf(out,
                         "<style>:root{color-scheme:%s;--paper:%s;--text:%s;--dim:%s;--grid:%s;--accent:%s;--good:%s;--"
                         "bad:%s}%s</style>\n</head>\n",
                         theme->is_dark ? "dark" : "light", css_color(theme->background).text,
                         css_color(theme->text).text, css_color(theme->dim_text).text,
                         css_color(ts_color_fade(theme->text, 0.1)).text, css_color(theme->accent).text,
                         css_color(ts_theme_text_ink(theme, PVA_INK_BETTER)).text,
                         css_color(ts_theme_text_ink(theme, PVA_INK_WORSE)).text, style);
}

static void append_cell(GString *out, const TsBlock *block, guint position, guint column, const TsTheme *theme) {
  const PvaTable *table = block->rows->table;
  const PvaColumn *spec = &table->columns[column];
  const PvaRow *row = position == TS_TOTALS_LINE ? NULL : &table->rows[block->rows->rows[position]];
  gint64 value = ts_block_number(block, position, column);
  g_autofree char *text = ts_block_cell(block, position, column);
  gboolean is_change =
      spec->flags & PVA_COLUMN_DELTA && value != PVA_MISSING && value != 0 && !pva_unit_is_quotient(spec->unit);
  gboolean is_bold = row && row->marked && column == 0 && !table->is_comparison;
  g_string_append_printf(out, "<td class=\"%s%s\"",
                         ts_column_is_right_aligned(table, column)       ? "figure"
                         : g_utf8_strlen(text, -1) > MAX_UNWRAPPED_CHARS ? "long"
                                                                         : "short",
                         !is_change  ? ""
                         : value < 0 ? " good"
                                     : " bad");
  if (row && row->depth && column == 0)
    g_string_append_printf(out, " style=\"padding-left:%uem\"", MIN(row->depth, 16) + 1U);
  else if (row && spec->flags & PVA_COLUMN_BAR && value > 0)
    g_string_append_printf(out, " style=\"background:linear-gradient(to right,%s %d%%,transparent 0)\"",
                           css_color(ts_color_fade(theme->accent, 0.28)).text,
                           (int)(MIN(value, PVA_RATIO_ONE) * 100 / PVA_RATIO_ONE));
  g_string_append(out, is_bold ? "><b>" : ">");
  if (row && row->ink && column == 0)
    g_string_append_printf(out, "<span class=\"swatch\" style=\"background:%s\"></span>",
                           css_color(ts_theme_ink(theme, row->ink)).text);
  append_text(out, text);
  g_string_append(out, is_bold ? "</b></td>" : "</td>");
}

static void append_row(GString *out, const TsBlock *block, guint position, const TsTheme *theme) {
  g_string_append(out, position == TS_TOTALS_LINE ? "<tr class=\"totals\">" : "<tr>");
  for (guint i = 0; i < block->columns->len; i++)
    append_cell(out, block, position, g_array_index(block->columns, guint, i), theme);
  g_string_append(out, "</tr>\n");
}

static void append_table(GString *out, const TsBlock *block, const TsTheme *theme) {
  g_string_append(out, "<div class=\"table\"><table>\n<thead><tr>");
  for (guint i = 0; i < block->columns->len; i++) {
    guint column = g_array_index(block->columns, guint, i);
    append_element(out, "th", ts_column_is_right_aligned(block->rows->table, column) ? " class=\"figure\"" : "",
                   block->rows->table->columns[column].title);
  }
  g_string_append(out, "</tr></thead>\n<tbody>\n");
  if (ts_block_has_totals(block))
    append_row(out, block, TS_TOTALS_LINE, theme);
  for (guint position = 0; position < block->rows->n_rows; position++)
    append_row(out, block, position, theme);
  g_string_append(out, "</tbody></table></div>\n");
}

static gboolean append_chart(GString *out, const TsBlock *block, const TsTheme *theme, GError **error) {
  double height = ts_figure_natural_height(block->painter, theme, CHART_WIDTH, CHART_HEIGHT);
  TsPanel panel = {block->painter, NULL, MIN(height, MAX_CHART_HEIGHT)};
  TsFigure figure = {theme, NULL, CHART_WIDTH, PNG_SCALE, &panel, 1};
  g_autoptr(GBytes) shapes = ts_figure_render(&figure, TS_FIGURE_SVG, error);
  if (!shapes)
    return FALSE;
  g_autoptr(GBytes) pixels =
      g_bytes_get_size(shapes) > MAX_SVG_BYTES ? ts_figure_render(&figure, TS_FIGURE_PNG, NULL) : NULL;
  GBytes *picture = pixels && g_bytes_get_size(pixels) < g_bytes_get_size(shapes) ? pixels : shapes;
  g_autofree char *data = g_base64_encode(g_bytes_get_data(picture, NULL), g_bytes_get_size(picture));
  g_string_append_printf(out, "<img width=\"%d\" alt=\"", CHART_WIDTH);
  append_text(out, block->text ? block->text : "");
  g_string_append_printf(out, "\" src=\"data:image/%s;base64,%s\">\n", picture == pixels ? "png" : "svg+xml", data);
  if (height > MAX_CHART_HEIGHT && block->painter->y_mode == TS_Y_SCROLL)
    append_element(out, "p", " class=\"note\"", _("The lower rows of this chart are left out."));
  return TRUE;
}

static void append_contents(GString *out, const TsDocument *document) {
  g_string_append(out, "<nav>\n");
  for (guint i = 0; i < document->blocks->len; i++) {
    g_autofree char *address = g_strdup_printf(" href=\"#section-%u\"", i);
    if (ts_document_block(document, i)->kind == TS_BLOCK_SECTION)
      append_element(out, "a", address, ts_document_block(document, i)->text);
  }
  g_string_append(out, "</nav>\n");
}

static gboolean is_item(const TsDocument *document, guint n) {
  return n < document->blocks->len && ts_document_block(document, n)->kind == TS_BLOCK_ITEM;
}

static void append_words(GString *out, const TsDocument *document, guint n) {
  static const char *const tags[] = {
      [TS_BLOCK_SECTION] = "h2", [TS_BLOCK_HEADLINE] = "h3", [TS_BLOCK_CAPTION] = "h4", [TS_BLOCK_PARAGRAPH] = "p",
      [TS_BLOCK_NOTE] = "p",     [TS_BLOCK_ITEM] = "li",     [TS_BLOCK_CODE] = "pre"};
  const TsBlock *block = ts_document_block(document, n);
  g_autofree char *id = g_strdup_printf(" id=\"section-%u\"", n);
  if (is_item(document, n) && !is_item(document, n - 1))
    g_string_append(out, "<ul>\n");
  append_element(out, tags[block->kind],
                 block->kind == TS_BLOCK_SECTION ? id
                 : block->kind == TS_BLOCK_NOTE  ? " class=\"note\""
                 : block->tone == PVA_TONE_GOOD  ? " class=\"good\""
                 : block->tone == PVA_TONE_BAD   ? " class=\"bad\""
                                                 : "",
                 block->text);
  if (is_item(document, n) && !is_item(document, n + 1))
    g_string_append(out, "</ul>\n");
}

GBytes *ts_document_to_html(const TsDocument *document, gboolean is_dark, GCancellable *cancellable, GError **error) {
  TsTheme theme = ts_theme_make(is_dark, FALSE);
  g_autoptr(GString) out = g_string_new("");
  gboolean needs_contents = document->is_brief;
  append_head(out, document, &theme);
  g_string_append(out, "<body>\n");
  append_element(out, "h1", "", document->title);
  for (guint n = 0; n < document->blocks->len; n++) {
    const TsBlock *block = ts_document_block(document, n);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (block->kind == TS_BLOCK_SECTION && needs_contents)
      append_contents(out, document);
    needs_contents &= block->kind != TS_BLOCK_SECTION;
    if (block->kind == TS_BLOCK_TABLE)
      append_table(out, block, &theme);
    else if (block->kind != TS_BLOCK_CHART)
      append_words(out, document, n);
    else if (!append_chart(out, block, &theme, error))
      return NULL;
  }
  g_string_append(out, "<footer>Tilescope " PACKAGE_VERSION "</footer>\n</body>\n</html>\n");
  return g_string_free_to_bytes(g_steal_pointer(&out));
}
