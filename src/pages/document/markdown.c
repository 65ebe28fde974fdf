/* A document as Markdown. Nothing in a text becomes markup, a link, an emoji, or a mention of a person or an issue. */
#include "pages/document/document.h"
#include "pva/base/table-text.h"
#include "widgets/paint/printable.h"
#include "widgets/paint/table/column-geometry.h"

static void append_fence(GString *out, const char *code, gsize least) {
  gsize length = least;
  for (const char *run = code; (run = strchr(run, '`')); run += strspn(run, "`"))
    length = MAX(length, strspn(run, "`") + 1);
  while (length--)
    g_string_append_c(out, '`');
}

/* Forges find these in the rendered text, where a backslash no longer protects them. Only code is left alone. */
static gboolean would_be_linked(const char *word) {
  static GRegex *pattern;
  if (g_once_init_enter(&pattern))
    g_once_init_leave(&pattern, g_regex_new("@|[#!]\\d|://|www\\.|GH-\\d|:[\\w+-]+:", G_REGEX_CASELESS, 0, NULL));
  return g_regex_match(pattern, word, 0, NULL);
}

static void append_code_span(GString *out, const char *word, gboolean is_in_table) {
  const char *padding = strchr(word, '`') ? " " : "";
  append_fence(out, word, 1);
  g_string_append(out, padding);
  for (const char *c = word; *c; c++)
    g_string_append_c(*c == '|' && is_in_table ? g_string_append_c(out, '\\') : out, *c);
  g_string_append(out, padding);
  append_fence(out, word, 1);
}

/* At the start of a line, a dash or a number with a stop would start a list. */
static void append_escaped(GString *out, const char *word, gboolean starts_line) {
  const char *marker = starts_line ? word + strspn(word, G_CSET_DIGITS) : NULL;
  for (const char *c = word; *c; c++) {
    gboolean is_inner_underscore = *c == '_' && c > word && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
    gboolean is_marker = c == marker && (c == word ? strchr("-+=", *c) != NULL : strchr(".)", *c) && !c[1]);
    if ((strchr("\\`*_[]<>&|~#$", *c) && !is_inner_underscore) || is_marker)
      g_string_append_c(out, '\\');
    g_string_append_c(out, *c);
  }
}

typedef enum { STARTS_LINE, IN_HEADING, IN_TABLE } Place;

static void append_text(GString *out, const char *text, Place place) {
  g_autofree char *one_line = g_strdelimit(g_strdup(text), "\n\t", ' ');
  g_autoptr(GString) printable = g_string_new("");
  pva_append_printable(printable, g_strstrip(one_line));
  g_auto(GStrv) words = g_strsplit(printable->str, " ", -1);
  for (guint i = 0; words[i]; i++) {
    g_string_append(out, i ? " " : "");
    if (would_be_linked(words[i]))
      append_code_span(out, words[i], place == IN_TABLE);
    else
      append_escaped(out, words[i], i == 0 && place == STARTS_LINE);
  }
}

static void append_row(GString *out, const TsBlock *block, guint position) {
  const PvaTable *table = block->rows->table;
  guint depth = position == TS_TOTALS_LINE ? 0 : table->rows[block->rows->rows[position]].depth;
  for (guint i = 0; i < block->columns->len; i++) {
    g_autofree char *text = ts_block_cell(block, position, g_array_index(block->columns, guint, i));
    g_string_append(out, "| ");
    for (guint level = 0; i == 0 && level < MIN(depth, 16); level++)
      g_string_append(out, "&emsp;");
    append_text(out, text, IN_TABLE);
    g_string_append_c(out, ' ');
  }
  g_string_append(out, "|\n");
}

static void append_table(GString *out, const TsBlock *block) {
  g_autoptr(GString) rule = g_string_new("");
  for (guint i = 0; i < block->columns->len; i++) {
    guint column = g_array_index(block->columns, guint, i);
    append_text(g_string_append(out, "| "), block->rows->table->columns[column].title, IN_TABLE);
    g_string_append_c(out, ' ');
    g_string_append(rule, ts_column_is_right_aligned(block->rows->table, column) ? "|--:" : "|---");
  }
  g_string_append_printf(out, "|\n%s|\n", rule->str);
  if (ts_block_has_totals(block))
    append_row(out, block, TS_TOTALS_LINE);
  for (guint position = 0; position < block->rows->n_rows; position++)
    append_row(out, block, position);
}

static void append_code(GString *out, const char *text) {
  g_autofree char *code = g_strchomp(ts_printable(text, G_MAXSIZE));
  append_fence(out, code, 3);
  g_string_append_printf(out, "\n%s\n", code);
  append_fence(out, code, 3);
  g_string_append_c(out, '\n');
}

static void append_line(GString *out, const char *prefix, const char *text) {
  append_text(g_string_append(out, prefix), text, *prefix == '#' ? IN_HEADING : STARTS_LINE);
  g_string_append_c(out, '\n');
}

GBytes *ts_document_to_markdown(const TsDocument *document) {
  static const char *const prefixes[] = {
      [TS_BLOCK_SECTION] = "## ", [TS_BLOCK_HEADLINE] = "### ", [TS_BLOCK_CAPTION] = "#### ",
      [TS_BLOCK_PARAGRAPH] = "",  [TS_BLOCK_NOTE] = "",         [TS_BLOCK_ITEM] = "- "};
  GString *out = g_string_new("");
  append_line(out, "# ", document->title);
  for (guint n = 0; n < document->blocks->len; n++) {
    const TsBlock *block = ts_document_block(document, n);
    if (n == 0 || block->kind != TS_BLOCK_ITEM || block[-1].kind != TS_BLOCK_ITEM)
      g_string_append_c(out, '\n');
    if (block->kind == TS_BLOCK_TABLE)
      append_table(out, block);
    else if (block->kind == TS_BLOCK_CODE)
      append_code(out, block->text);
    else if (block->kind != TS_BLOCK_CHART)
      append_line(out, prefixes[block->kind], block->text);
  }
  return g_string_free_to_bytes(out);
}
