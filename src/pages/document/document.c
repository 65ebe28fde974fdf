#include "pages/document/document.h"

#include "widgets/paint/insights/story-painter.h"
#include "widgets/paint/printable.h"
#include "widgets/paint/table/column-geometry.h"
#include "widgets/paint/table/table-painter.h"

#define MAX_CELL_BYTES 200
#define MAX_MEMBERS 12

static void clear_block(gpointer data) {
  TsBlock *block = data;
  g_free(block->text);
  g_clear_pointer(&block->rows, pva_table_order_free);
  g_clear_pointer(&block->columns, g_array_unref);
  g_clear_pointer(&block->painter, ts_painter_free);
}

TsDocument *ts_document_new(const char *title) {
  TsDocument *document = g_new(TsDocument, 1);
  *document = (TsDocument){g_strdup(title), g_array_new(FALSE, FALSE, sizeof(TsBlock))};
  g_array_set_clear_func(document->blocks, clear_block);
  return document;
}

void ts_document_free(TsDocument *document) {
  g_free(document->title);
  g_array_unref(document->blocks);
  g_free(document);
}

void ts_document_insert(TsDocument *document, guint position, TsBlockKind kind, const char *text) {
  if (text && *text)
    g_array_insert_vals(document->blocks, position, &(TsBlock){kind, g_strdup(text)}, 1);
}

void ts_document_add(TsDocument *document, TsBlockKind kind, const char *text) {
  ts_document_insert(document, document->blocks->len, kind, text);
}

static gboolean has_caption(const TsDocument *document, const char *title) {
  for (guint i = document->blocks->len; title && i-- > 0 && ts_document_block(document, i)->kind != TS_BLOCK_SECTION;)
    if (ts_document_block(document, i)->kind == TS_BLOCK_CAPTION &&
        g_str_equal(ts_document_block(document, i)->text, title))
      return TRUE;
  return FALSE;
}

/* Those that the window starts with, unless these rows have nothing in them. */
static GArray *choose_columns(const PvaTableOrder *rows) {
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint c = 0; c < rows->table->n_columns; c++) {
    gboolean is_shown = c == 0;
    for (guint i = 0; !is_shown && !(rows->table->columns[c].flags & PVA_COLUMN_OPTIONAL) && i < rows->n_rows; i++)
      is_shown = pva_table_number(rows->table, rows->rows[i], c) != PVA_MISSING;
    if (is_shown)
      g_array_append_val(columns, c);
  }
  return columns;
}

static int most_changed_first(gconstpointer a, gconstpointer b, gpointer data) {
  const PvaTable *table = data;
  for (guint c = 0; c < table->n_columns; c++) {
    if ((table->columns[c].flags & (PVA_COLUMN_DELTA | PVA_COLUMN_OPTIONAL)) != PVA_COLUMN_DELTA)
      continue;
    gint64 x = ABS(pva_add(pva_table_number(table, *(const guint32 *)a, c), 0));
    gint64 y = ABS(pva_add(pva_table_number(table, *(const guint32 *)b, c), 0));
    if (x != y)
      return PVA_COMPARE(y, x);
  }
  return table->rows[*(const guint32 *)b].marked - table->rows[*(const guint32 *)a].marked;
}

/* A comparison is in A's order, so its first rows could hide every change. */
static void add_rows(TsDocument *document, const PvaTable *table, guint row, guint max_rows) {
  gboolean is_reordered = table->is_comparison && !table->is_tree && table->n_rows > max_rows;
  guint n_left_out;
  PvaTableOrder *rows = ts_table_excerpt(table, row, is_reordered ? table->n_rows : max_rows, &n_left_out);
  if (is_reordered) {
    g_qsort_with_data(rows->rows, (int)rows->n_rows, sizeof *rows->rows, most_changed_first, (gpointer)table);
    n_left_out = rows->n_rows - max_rows;
    rows->n_rows = max_rows;
  }
  g_array_append_vals(document->blocks, &(TsBlock){TS_BLOCK_TABLE, .rows = rows, .columns = choose_columns(rows)}, 1);
  g_autofree char *rest = ts_table_describe_rest(table, n_left_out);
  g_autofree char *note = g_strjoin(" ", is_reordered ? _("These changed most.") : "", rest, NULL);
  ts_document_add(document, TS_BLOCK_NOTE, g_strstrip(note));
}

static void add_titled(TsDocument *document, const char *title, const PvaTable *table, guint row) {
  if (table->n_rows == 0 || has_caption(document, title))
    return;
  ts_document_add(document, TS_BLOCK_CAPTION, title);
  add_rows(document, table, row, document->max_rows);
}

void ts_document_add_table(TsDocument *document, const char *title, const PvaTable *table) {
  add_titled(document, title, table, PVA_NONE);
}

static void add_picture(TsDocument *document, TsPainter *painter) {
  if (document->has_charts)
    g_array_append_vals(document->blocks, &(TsBlock){TS_BLOCK_CHART, g_strdup(painter->title), .painter = painter}, 1);
  else
    ts_painter_free(painter);
}

static PvaTable *tabulate_shares(const PvaStory *story) {
  const char *title = story->is_change                ? N_("Change")
                      : story->unit == PVA_UNIT_BYTES ? N_("Size")
                                                      : pva_unit_title(story->unit);
  const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT},
      {"value", title, story->unit, story->is_change ? PVA_COLUMN_DELTA : 0},
      {"share", N_("Share"), PVA_UNIT_RATIO, PVA_COLUMN_BAR},
      {"shape", N_("Shape"), PVA_UNIT_TEXT},
      {"scope", N_("Scope"), PVA_UNIT_TEXT},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < story->shares->len; i++) {
    const PvaShare *share = pva_story_share(story, i);
    const char *scope = share->origin.scope && !strstr(share->name, share->origin.scope) ? share->origin.scope : NULL;
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(share->name), PVA_NUMBER(share->value),
                  PVA_NUMBER(story->is_change ? PVA_MISSING : pva_ratio(share->value, pva_story_total(story))),
                  PVA_TEXT(share->origin.form), PVA_TEXT(scope), PVA_TEXT(share->origin.source))
        ->ink = story->is_change ? PVA_INK_NONE : share->ink;
  }
  return table;
}

void ts_document_add_story(TsDocument *document, const PvaStory *story) {
  g_array_append_vals(document->blocks,
                      &(TsBlock){TS_BLOCK_HEADLINE, g_strdup(story->headline ? story->headline : ""), story->tone}, 1);
  for (guint i = 0; i < story->findings->len; i++)
    ts_document_add(document, TS_BLOCK_ITEM, pva_story_finding(story, i)->text);
  if (story->shares->len == 0)
    return;
  g_autoptr(PvaTable) shares = tabulate_shares(story);
  ts_document_add(document, TS_BLOCK_CAPTION, story->caption);
  if (!story->is_change)
    add_picture(document, ts_story_bar_painter_new(story));
  add_rows(document, shares, PVA_NONE, shares->n_rows);
}

static char *list_members(const char *members) {
  g_auto(GStrv) names = g_strsplit(members, "\n", MAX_MEMBERS + 1);
  if (g_strv_length(names) > MAX_MEMBERS) {
    g_free(names[MAX_MEMBERS]);
    names[MAX_MEMBERS] = g_strdup("…");
  }
  return g_strjoinv(", ", names);
}

static void add_one_advice(TsDocument *document, const PvaAdvice *advice, guint number, PvaUnit unit) {
  g_autofree char *title = g_strdup_printf("%u. %s", number, advice->title);
  g_autoptr(GString) summary = g_string_new(_("No estimate"));
  g_autofree char *members = advice->members ? list_members(advice->members) : NULL;
  if (advice->saving != PVA_MISSING)
    g_string_printf(summary, _("Saves about %s"), pva_amount(unit, advice->saving).text);
  const char *const more[] = {advice->outcome, advice->origin.source};
  for (guint i = 0; i < G_N_ELEMENTS(more); i++)
    if (more[i])
      g_string_append_printf(summary, " · %s", more[i]);
  ts_document_add(document, TS_BLOCK_CAPTION, title);
  ts_document_add(document, TS_BLOCK_PARAGRAPH, summary->str);
  ts_document_block(document, document->blocks->len - 1)->tone = advice->is_enough ? PVA_TONE_GOOD : PVA_TONE_NEUTRAL;
  ts_document_add(document, TS_BLOCK_PARAGRAPH, advice->reason);
  ts_document_add(document, TS_BLOCK_CODE, advice->change);
  ts_document_add(document, TS_BLOCK_NOTE, members);
}

void ts_document_add_advice(TsDocument *document, const PvaAdviceList *list) {
  if (list->items->len > 0)
    ts_document_add(document, TS_BLOCK_HEADLINE, list->title);
  ts_document_add(document, TS_BLOCK_NOTE, list->note);
  for (guint i = 0; i < list->items->len; i++)
    add_one_advice(document, pva_advice_nth(list, i), i + 1, list->unit);
}

void ts_document_add_chart(TsDocument *document, TsPainter *painter) {
  guint row;
  const PvaTable *table = ts_painter_get_table(painter, &row);
  const PvaStory *story = ts_painter_get_story(painter);
  if (!table && !story) {
    add_picture(document, painter);
    return;
  }
  if (table)
    add_titled(document, painter->title, table, table->is_tree ? row : PVA_NONE);
  else
    ts_document_add_story(document, story);
  ts_painter_free(painter);
}

gboolean ts_block_has_totals(const TsBlock *block) {
  g_autofree char *total = ts_column_total(block->rows, 0);
  return total != NULL;
}

gint64 ts_block_number(const TsBlock *block, guint position, guint column) {
  return position == TS_TOTALS_LINE ? block->rows->totals[column]
                                    : pva_table_number(block->rows->table, block->rows->rows[position], column);
}

/* Sizes and times are rounded, as in sentences. */
char *ts_block_cell(const TsBlock *block, guint position, guint column) {
  const PvaColumn *spec = &block->rows->table->columns[column];
  gint64 value = ts_block_number(block, position, column);
  PvaText buffer;
  if (value != PVA_MISSING && column > 0 &&
      (spec->unit == PVA_UNIT_BYTES || spec->unit == PVA_UNIT_NANOSECONDS || spec->unit == PVA_UNIT_FLOPS))
    return g_strdup((spec->flags & PVA_COLUMN_DELTA ? pva_short_signed : pva_short)(spec->unit, value).text);
  if (position == TS_TOTALS_LINE)
    return ts_column_total(block->rows, column);
  return ts_printable(pva_table_format(block->rows->table, block->rows->rows[position], column, &buffer),
                      MAX_CELL_BYTES);
}
