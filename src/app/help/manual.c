#include "app/help/manual.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "help-topics.h"

static GPtrArray *topics;
static GHashTable *terms; /* a folded term to its TsHelpTarget */

static const TsTopic *glossary(void) {
  return topics->pdata[topics->len - 1];
}

static void add_topic(const char *name, GArray *blocks) {
  TsTopic *topic = g_new(TsTopic, 1);
  *topic = (TsTopic){g_strdup(name), .blocks = blocks};
  topic->title = ts_block_cell(ts_help_target_block((TsHelpTarget){topic, 0}), 0)->plain->str;
  g_ptr_array_add(topics, topic);
}

static void add_term(const char *term, TsHelpTarget target) {
  g_autofree char *key = g_utf8_casefold(term, -1);
  if (*key && !g_hash_table_contains(terms, key))
    g_hash_table_insert(terms, g_steal_pointer(&key), g_memdup2(&target, sizeof target));
}

/* A row may explain several terms, separated by commas. */
static void index_row(TsHelpTarget target) {
  const char *all = ts_block_cell(ts_help_target_block(target), 0)->plain->str;
  g_auto(GStrv) names = g_strsplit(all, ", ", -1);
  add_term(all, target);
  add_term(*all ? _(all) : all, target);
  for (GStrv name = names; *name; name++) {
    add_term(*name, target);
    add_term(**name ? _(*name) : *name, target);
  }
}

/* Indexes a topic's terms, and adds their rows to the glossary. */
static void collect_terms(const TsTopic *topic, GArray *rows) {
  gboolean is_in_terms = FALSE;
  for (TsHelpTarget target = {topic, 0}; target.block < topic->blocks->len; target.block++) {
    const TsBlock *block = ts_help_target_block(target);
    if (block->kind == TS_BLOCK_HEADER_ROW) {
      is_in_terms = block->cells->len == 2 && g_str_equal(ts_block_cell(block, 0)->plain->str, "Term");
    } else if (block->kind == TS_BLOCK_ROW && is_in_terms) {
      index_row(target);
      g_array_append_vals(rows, block, 1);
    }
  }
}

static int compare_terms(gconstpointer a, gconstpointer b) {
  return g_ascii_strcasecmp(ts_block_cell(a, 0)->plain->str, ts_block_cell(b, 0)->plain->str);
}

const GPtrArray *ts_manual_topics(void) {
  static const char *const names[] = {HELP_TOPICS};
  if (topics)
    return topics;
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TsBlock));
  topics = g_ptr_array_new();
  terms = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = g_strconcat("/org/tilescope/Tilescope/help/", names[i], ".md", NULL);
    g_autoptr(GBytes) text = g_resources_lookup_data(path, 0, NULL);
    add_topic(names[i], ts_markdown_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text)));
    collect_terms(topics->pdata[i], rows);
  }
  const char *start = "# Glossary\n\n| Term | Meaning |\n|---|---|\n";
  g_array_sort(rows, compare_terms);
  add_topic("glossary", g_array_append_vals(ts_markdown_parse(start, strlen(start)), rows->data, rows->len));
  return topics;
}

/* As code hosts make a heading's anchor. */
static gboolean has_anchor(const TsBlock *block, const char *anchor) {
  g_autoptr(GString) own = g_string_new("");
  for (const char *c = ts_block_cell(block, 0)->plain->str; *c; c++)
    if (g_ascii_isalnum(*c) || strchr(" -_", *c))
      g_string_append_c(own, *c == ' ' ? '-' : g_ascii_tolower(*c));
  return block->kind == TS_BLOCK_HEADING && g_str_equal(own->str, anchor);
}

TsHelpTarget ts_manual_resolve(const TsTopic *from, const char *link) {
  g_auto(GStrv) parts = g_strsplit(*link ? link : "#", "#", 2);
  g_autofree char *folder = g_path_get_dirname(from ? from->name : ".");
  g_autofree char *base = g_build_filename("/docs", folder, NULL);
  g_autofree char *path = g_canonicalize_filename(parts[0], base);
  TsHelpTarget target = {*parts[0] ? NULL : from, 0};
  for (guint i = 0; i < ts_manual_topics()->len; i++) {
    g_autofree char *own = g_strconcat("/docs/", ((TsTopic *)topics->pdata[i])->name, ".md", NULL);
    target.topic = g_str_equal(own, path) ? topics->pdata[i] : target.topic;
  }
  for (TsHelpTarget at = target; at.topic && parts[1] && at.block < at.topic->blocks->len; at.block++)
    if (has_anchor(ts_help_target_block(at), parts[1]))
      return at;
  return target;
}

TsHelpTarget ts_manual_find_term(const char *term) {
  g_autofree char *valid = g_utf8_make_valid(term, -1);
  g_autofree char *key = g_utf8_casefold(valid, -1);
  ts_manual_topics();
  const TsHelpTarget *target = g_hash_table_lookup(terms, key);
  return target ? *target : (TsHelpTarget){0};
}

const char *ts_manual_explain(const char *term) {
  TsHelpTarget target = ts_manual_find_term(term);
  return target.topic ? _(ts_block_cell(ts_help_target_block(target), 1)->plain->str) : NULL;
}

static gboolean holds_all(const TsBlock *block, guint n_cells, GStrv words) {
  g_autoptr(GString) text = g_string_new("");
  for (guint i = 0; i < n_cells; i++)
    g_string_append_printf(text, "%s ", ts_block_cell(block, i)->plain->str);
  g_autofree char *folded = g_utf8_casefold(text->str, -1);
  for (GStrv word = words; *word; word++)
    if (!strstr(folded, *word))
      return FALSE;
  return TRUE;
}

GArray *ts_manual_search(const char *words) {
  g_autofree char *folded = g_utf8_casefold(words, -1);
  g_auto(GStrv) each = g_strsplit(folded, " ", -1);
  GArray *found = g_array_new(FALSE, FALSE, sizeof(TsHelpTarget));
  guint n_best = 0;
  for (guint i = 0; ts_manual_topics()->pdata[i] != glossary(); i++)
    for (TsHelpTarget target = {topics->pdata[i], 0}; target.block < target.topic->blocks->len; target.block++) {
      const TsBlock *block = ts_help_target_block(target);
      if (block->kind == TS_BLOCK_HEADER_ROW || !holds_all(block, block->cells->len, each))
        continue;
      gboolean is_best = block->kind == TS_BLOCK_HEADING || (block->kind == TS_BLOCK_ROW && holds_all(block, 1, each));
      guint position = is_best ? n_best++ : found->len;
      g_array_insert_val(found, position, target);
    }
  return found;
}
