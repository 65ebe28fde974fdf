#include "app/help/markdown.h"

#include <md4c.h>

#define MAX_LIST_DEPTH 8

typedef struct {
  GArray *blocks;
  TsSpan *open; /* where text goes, or NULL between blocks */
  guint depth;
  guint numbers[MAX_LIST_DEPTH]; /* of the next item of each list, or 0 for bullets */
  gboolean is_in_header;
  guint n_images; /* around the text, which is then not shown */
} Parser;

static void clear_span(gpointer data) {
  g_string_free(((TsSpan *)data)->markup, TRUE);
  g_string_free(((TsSpan *)data)->plain, TRUE);
}

static void clear_block(gpointer block) {
  g_array_unref(((TsBlock *)block)->cells);
}

static TsBlock *last_block(Parser *parser) {
  return &g_array_index(parser->blocks, TsBlock, parser->blocks->len - 1);
}

static void add_block(Parser *parser, TsBlockKind kind, guint level) {
  TsBlock block = {kind, level, .cells = g_array_new(FALSE, FALSE, sizeof(TsSpan))};
  g_array_set_clear_func(block.cells, clear_span);
  g_array_append_val(parser->blocks, block);
}

static void add_cell(Parser *parser) {
  GArray *cells = last_block(parser)->cells;
  g_array_append_vals(cells, &(TsSpan){g_string_new(""), g_string_new("")}, 1);
  parser->open = &g_array_index(cells, TsSpan, cells->len - 1);
}

static void add_text_block(Parser *parser, TsBlockKind kind, guint level) {
  add_block(parser, kind, level);
  add_cell(parser);
}

static void add_item(Parser *parser) {
  guint *number = &parser->numbers[parser->depth % MAX_LIST_DEPTH];
  add_text_block(parser, TS_BLOCK_PARAGRAPH, parser->depth);
  if (*number)
    g_snprintf(last_block(parser)->marker, sizeof last_block(parser)->marker, "%u.", (*number)++);
  else
    g_strlcpy(last_block(parser)->marker, "•", sizeof last_block(parser)->marker);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
  Parser *parser = data;
  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
    parser->numbers[++parser->depth % MAX_LIST_DEPTH] = type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *)detail)->start : 0;
  else if (type == MD_BLOCK_LI)
    add_item(parser);
  else if (type == MD_BLOCK_H)
    add_text_block(parser, TS_BLOCK_HEADING, ((MD_BLOCK_H_DETAIL *)detail)->level);
  else if (type == MD_BLOCK_CODE)
    add_text_block(parser, TS_BLOCK_CODE, parser->depth);
  else if (type == MD_BLOCK_P && !(parser->open && parser->open->plain->len == 0))
    add_text_block(parser, TS_BLOCK_PARAGRAPH, parser->depth);
  else if (type == MD_BLOCK_THEAD || type == MD_BLOCK_TBODY)
    parser->is_in_header = type == MD_BLOCK_THEAD;
  else if (type == MD_BLOCK_TR)
    add_block(parser, parser->is_in_header ? TS_BLOCK_HEADER_ROW : TS_BLOCK_ROW, 0);
  else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
    add_cell(parser);
  return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data) {
  Parser *parser = data;
  parser->depth -= type == MD_BLOCK_UL || type == MD_BLOCK_OL;
  if (type == MD_BLOCK_CODE && g_str_has_suffix(parser->open->markup->str, "\n"))
    g_string_truncate(parser->open->markup, parser->open->markup->len - 1);
  parser->open = NULL;
  return 0;
}

static const char *tag_of(MD_SPANTYPE type) {
  return type == MD_SPAN_EM       ? "i"
         : type == MD_SPAN_STRONG ? "b"
         : type == MD_SPAN_CODE   ? "tt"
         : type == MD_SPAN_A      ? "a"
                                  : NULL;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data) {
  Parser *parser = data;
  parser->n_images += type == MD_SPAN_IMG;
  if (!parser->open || !tag_of(type))
    return 0;
  g_string_append_printf(parser->open->markup, "<%s", tag_of(type));
  if (type == MD_SPAN_A) {
    const MD_ATTRIBUTE *target = &((MD_SPAN_A_DETAIL *)detail)->href;
    g_autofree char *escaped = g_markup_escape_text(target->size ? target->text : "", target->size);
    g_string_append_printf(parser->open->markup, " href=\"%s\"", escaped);
  }
  g_string_append_c(parser->open->markup, '>');
  return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data) {
  Parser *parser = data;
  parser->n_images -= type == MD_SPAN_IMG;
  if (parser->open && tag_of(type))
    g_string_append_printf(parser->open->markup, "</%s>", tag_of(type));
  return 0;
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data) {
  Parser *parser = data;
  if (!parser->open || parser->n_images)
    return 0;
  g_autofree char *plain = type == MD_TEXT_SOFTBR ? g_strdup(" ") : g_strndup(text, size);
  g_autofree char *escaped = g_markup_escape_text(plain, -1);
  g_string_append(parser->open->plain, plain);
  g_string_append(parser->open->markup, escaped);
  return 0;
}

GArray *ts_markdown_parse(const char *text, gsize length) {
  const MD_PARSER callbacks = {
      0, MD_FLAG_TABLES | MD_FLAG_NOHTML, enter_block, leave_block, enter_span, leave_span, add_text};
  Parser parser = {g_array_new(FALSE, FALSE, sizeof(TsBlock))};
  g_array_set_clear_func(parser.blocks, clear_block);
  md_parse(text, length, &callbacks, &parser);
  return parser.blocks;
}
