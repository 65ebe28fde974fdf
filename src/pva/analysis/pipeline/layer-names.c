#include "pva/analysis/pipeline/layer-names.h"

#include "pva/base/string-pool.h"

/* Deeper parts of a path are not looked at. */
#define MAX_PARTS 24

typedef struct {
  char *path;
  const char *name; /* the last part of `path` */
  double weight;    /* with the scopes within it */
  double own_weight;
  GPtrArray *children;
  gboolean is_numbered; /* a sibling differs from it only in numbers */
  gboolean holds_numbered;
  gboolean holds_loop;
} Scope;

struct PvaLayerNames {
  Scope *root;
  GHashTable *scopes; /* by path */
  GPtrArray *layers;  /* Scope */
  GHashTable *by_key; /* to the index in `layers`, plus 1 */
  GHashTable *stems;  /* the keys without their numbers */
};

static Scope *add_scope(PvaLayerNames *names, const char *path, gsize name_length) {
  Scope *scope = g_new0(Scope, 1);
  scope->path = g_strdup(path);
  scope->name = scope->path + strlen(path) - name_length;
  scope->children = g_ptr_array_new();
  g_hash_table_insert(names->scopes, scope->path, scope);
  return scope;
}

static void free_scope(gpointer data) {
  Scope *scope = data;
  g_ptr_array_unref(scope->children);
  g_free(scope->path);
  g_free(scope);
}

PvaLayerNames *pva_layer_names_new(void) {
  PvaLayerNames *names = g_new(PvaLayerNames, 1);
  *names = (PvaLayerNames){NULL, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_scope), g_ptr_array_new(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  names->root = add_scope(names, "", 0);
  return names;
}

void pva_layer_names_free(PvaLayerNames *names) {
  g_hash_table_unref(names->scopes);
  g_ptr_array_unref(names->layers);
  g_hash_table_unref(names->by_key);
  g_hash_table_unref(names->stems);
  g_free(names);
}

/* Control flow, library functions, their settings and einsum's equations, which JAX adds to the user's scopes. */
static gboolean is_plumbing(const char *part) {
  static const char *const words[] = {"", "while", "body", "cond", "shard_map", NULL};
  return g_strv_contains(words, part) || strpbrk(part, "(>{\"") ||
         (g_str_has_prefix(part, "branch_") && g_str_has_suffix(part, "_fun"));
}

static GStrv split_path(const char *path) {
  GStrv parts = g_strsplit(path, "/", MAX_PARTS);
  guint n_kept = 0;
  for (guint i = 0; parts[i]; i++)
    if (is_plumbing(parts[i]))
      g_free(parts[i]);
    else
      parts[n_kept++] = parts[i];
  parts[n_kept] = NULL;
  return parts;
}

void pva_layer_names_add(PvaLayerNames *names, const char *path, double weight, gboolean is_loop) {
  g_auto(GStrv) parts = split_path(path);
  g_autoptr(GString) prefix = g_string_new(NULL);
  Scope *scope = names->root;
  scope->weight += weight;
  for (GStrv part = parts; *part; part++) {
    g_string_append(prefix->len ? g_string_append_c(prefix, '/') : prefix, *part);
    Scope *inner = g_hash_table_lookup(names->scopes, prefix->str);
    if (!inner)
      g_ptr_array_add(scope->children, inner = add_scope(names, prefix->str, strlen(*part)));
    scope = inner;
    scope->weight += weight;
    scope->holds_loop |= is_loop;
  }
  scope->own_weight += is_loop ? 0 : weight;
}

/* Keras numbers "dense", "dense_1", "dense_2". */
static char *without_numbers(const char *text) {
  GString *stem = g_string_new(NULL);
  for (; *text; text++)
    if (!g_ascii_isdigit(*text) && !(*text == '_' && g_ascii_isdigit(text[1])))
      g_string_append_c(stem, *text);
  return g_string_free(stem, FALSE);
}

static void find_numbered(Scope *scope) {
  g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < scope->children->len; i++) {
    Scope *child = scope->children->pdata[i];
    char *stem = without_numbers(child->name);
    Scope *sibling = g_hash_table_lookup(by_stem, stem);
    g_hash_table_insert(by_stem, stem, child);
    if (sibling)
      sibling->is_numbered = child->is_numbered = TRUE;
    find_numbered(child);
    scope->holds_numbered |= child->is_numbered || child->holds_numbered;
  }
}

/* As PyTorch names the members of a Sequential. */
static gboolean holds_only_numbers(const Scope *scope) {
  for (guint i = 0; i < scope->children->len; i++)
    if (!g_ascii_isdigit(((const Scope *)scope->children->pdata[i])->name[0]))
      return FALSE;
  return TRUE;
}

static gboolean holds_layers(const PvaLayerNames *names, const Scope *scope) {
  if (scope->holds_loop || scope == names->root)
    return TRUE;
  if (2 * scope->own_weight > scope->weight || scope->children->len == 0)
    return FALSE;
  if (scope->is_numbered)
    return holds_only_numbers(scope) || (scope->holds_numbered && pva_text_matches(scope->name, "stage"));
  return scope->holds_numbered || 3 * scope->weight > 2 * names->root->weight;
}

/* A weight's name has dots where a scope has slashes, and PopART joins its own prefixes with "___". */
static char *key_of(const char *path) {
  g_auto(GStrv) parts = split_path(path);
  g_autofree char *joined = g_strjoinv("/", parts);
  GString *key = g_string_new(g_strdelimit(joined, ".", '/'));
  g_string_replace(key, "___", "/", 0);
  return g_string_free(key, FALSE);
}

static void collect(PvaLayerNames *names, Scope *scope) {
  if (holds_layers(names, scope)) {
    for (guint i = 0; i < scope->children->len; i++)
      collect(names, scope->children->pdata[i]);
    return;
  }
  char *key = key_of(scope->path);
  g_ptr_array_add(names->layers, scope);
  if (scope->is_numbered)
    g_hash_table_add(names->stems, without_numbers(key));
  g_hash_table_insert(names->by_key, key, GUINT_TO_POINTER(names->layers->len));
}

guint pva_layer_names_finish(PvaLayerNames *names) {
  find_numbered(names->root);
  collect(names, names->root);
  return names->layers->len;
}

const char *pva_layer_names_get(const PvaLayerNames *names, guint n) {
  return ((const Scope *)names->layers->pdata[n])->path;
}

/* Looks up each run of whole parts of `key`, the earliest and then the longest first. Cuts `key` as it goes. */
static gpointer find_parts(GHashTable *table, char *key) {
  char *starts[MAX_PARTS + 1] = {key};
  guint n_parts = 1;
  for (char *slash = key; n_parts < MAX_PARTS && (slash = strchr(slash, '/'));)
    starts[n_parts++] = ++slash;
  starts[n_parts] = key + strlen(key) + 1;
  for (guint first = 0; first < n_parts; first++)
    for (guint end = n_parts; end > first; end--) {
      starts[end][-1] = 0;
      gpointer found = g_hash_table_lookup(table, starts[first]);
      starts[end][-1] = end < n_parts ? '/' : 0;
      if (found)
        return found;
    }
  return NULL;
}

guint32 pva_layer_names_find(const PvaLayerNames *names, const char *path) {
  g_autofree char *key = key_of(path ? path : "");
  return GPOINTER_TO_UINT(find_parts(names->by_key, key)) - 1;
}

gboolean pva_layer_names_find_alike(const PvaLayerNames *names, const char *path) {
  g_autofree char *key = key_of(path);
  g_autofree char *stem = without_numbers(key);
  return strpbrk(key, "0123456789") && find_parts(names->stems, stem);
}
