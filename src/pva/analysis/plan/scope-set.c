#include "pva/analysis/plan/scope-set.h"

#define MAX_DEPTH 8
#define N_SUGGESTED 6

/* How many names of the path lead up to the end of the pattern's first match; or 0. */
static guint match(GStrv path, GPtrArray *pattern) {
  for (guint first = 0, n = g_strv_length(path); pattern->len > 0 && first + pattern->len <= n; first++) {
    guint i = 0;
    while (i < pattern->len && g_pattern_spec_match_string(pattern->pdata[i], path[first + i]))
      i++;
    if (i == pattern->len)
      return first + i;
  }
  return 0;
}

static void add_part(PvaScopeSet *set, GHashTable *positions, guint32 scope, char *path) {
  gpointer position;
  if (!g_hash_table_lookup_extended(positions, path, NULL, &position)) {
    position = GUINT_TO_POINTER(set->parts->len);
    g_ptr_array_add(set->parts, g_strdup(path));
    g_hash_table_insert(positions, set->parts->pdata[set->parts->len - 1], position);
  }
  set->part_of[scope] = GPOINTER_TO_UINT(position);
  g_free(path);
}

static gboolean add_matches(PvaScopeSet *set, GHashTable *positions, const PvaStrings *scopes, const char *text) {
  g_auto(GStrv) names = g_strsplit(text, "/", -1);
  g_autoptr(GPtrArray) pattern = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
  for (guint i = 0; names[i]; i++)
    if (*names[i])
      g_ptr_array_add(pattern, g_pattern_spec_new(names[i]));
  gboolean is_found = FALSE;
  for (guint32 scope = 1; scope < pva_strings_count(scopes); scope++) {
    g_auto(GStrv) path = g_strsplit(pva_strings_get(scopes, scope), "/", -1);
    guint length = match(path, pattern);
    is_found |= length > 0;
    if (length == 0 || set->part_of[scope] != PVA_NONE)
      continue;
    char *rest = g_steal_pointer(&path[length]);
    add_part(set, positions, scope, g_strjoinv("/", path));
    path[length] = rest;
  }
  if (!g_str_equal(text, "*"))
    return is_found;
  add_part(set, positions, 0, g_strdup(""));
  return TRUE;
}

static void refuse(const PvaInventory *inventory, const char *text, GError **error) {
  g_autofree gint64 *bytes = g_new(gint64, inventory->n_items + 1);
  for (guint32 id = 0; id < inventory->n_items; id++)
    bytes[id] = inventory->items[id].bytes;
  g_auto(GStrv) largest = pva_largest_scopes(inventory, bytes, N_SUGGESTED);
  g_autofree char *list = g_strjoinv(", ", largest);
  if (*largest)
    pva_fail(error, PVA_ERROR_USAGE, _("No scope matches “%s”. The largest are: %s."), text, list);
  else
    pva_fail(error, PVA_ERROR_USAGE, _("No scope matches “%s”, as the model names none. “*” is all of it."), text);
}

PvaScopeSet *pva_scope_set_new(const PvaInventory *inventory, const char *list, GError **error) {
  g_autoptr(PvaScopeSet) set = g_new(PvaScopeSet, 1);
  *set = (PvaScopeSet){pva_nones_new(pva_strings_count(inventory->scopes)), g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  g_auto(GStrv) texts = g_strsplit(*list ? list : ",", ",", -1);
  for (guint i = 0; texts[i]; i++) {
    if (!add_matches(set, positions, inventory->scopes, texts[i])) {
      refuse(inventory, texts[i], error);
      return NULL;
    }
  }
  return g_steal_pointer(&set);
}

void pva_scope_set_free(PvaScopeSet *set) {
  g_free(set->part_of);
  g_ptr_array_unref(set->parts);
  g_free(set);
}

typedef struct Family {
  char *pattern;
  char *only; /* its path, while it has only one */
  gint64 bytes;
  struct Family *parent;
  gboolean is_wrapper; /* one scope below it holds nearly all that it does */
} Family;

static void free_family(gpointer data) {
  Family *family = data;
  g_free(family->pattern);
  g_free(family->only);
  g_free(family);
}

/* The name of a library function, or of an einsum, is no scope that the user can wrap. */
static gboolean is_users(const char *name) {
  return *name && !strpbrk(name, "(),*?>") && !g_str_equal(name, "cond");
}

static void append_general(GString *pattern, const char *name) {
  gsize length = strlen(name);
  gsize stem = length;
  while (stem > 0 && g_ascii_isdigit(name[stem - 1]))
    stem--;
  if (pattern->len)
    g_string_append_c(pattern, '/');
  g_string_append(g_string_append_len(pattern, name, (gssize)stem), stem < length ? "*" : "");
}

static void add_to_families(GHashTable *families, const char *scope, gint64 bytes) {
  g_auto(GStrv) names = g_strsplit(scope, "/", MAX_DEPTH + 1);
  g_autoptr(GString) pattern = g_string_new(NULL);
  Family *parent = NULL;
  gsize length = 0;
  for (guint i = 0; i < MAX_DEPTH && names[i] && is_users(names[i]); i++) {
    length += strlen(names[i]) + (i > 0);
    append_general(pattern, names[i]);
    if (g_str_equal(pattern->str, "*"))
      return;
    Family *family = g_hash_table_lookup(families, pattern->str);
    if (!family) {
      family = g_new(Family, 1);
      *family = (Family){g_strdup(pattern->str), g_strndup(scope, length), 0, parent, g_str_equal(names[i], "while")};
      g_hash_table_insert(families, family->pattern, family);
    } else if (family->only && (strlen(family->only) != length || strncmp(family->only, scope, length) != 0)) {
      g_clear_pointer(&family->only, g_free);
    }
    family->bytes = pva_add(family->bytes, bytes);
    parent = family;
  }
}

static int largest_first(gconstpointer first, gconstpointer second) {
  const Family *a = first;
  const Family *b = second;
  return a->bytes != b->bytes ? PVA_COMPARE(b->bytes, a->bytes) : strcmp(a->pattern, b->pattern);
}

/* Any part of a path matches, so a loop around the whole need not be named. */
static const char *shorten(const char *pattern) {
  while (g_str_has_prefix(pattern, "while/body/"))
    pattern += strlen("while/body/");
  return pattern;
}

GStrv pva_largest_scopes(const PvaInventory *inventory, const gint64 *bytes, guint n) {
  guint32 n_scopes = pva_strings_count(inventory->scopes);
  g_autofree gint64 *by_scope = g_new0(gint64, n_scopes);
  for (guint32 id = 0; id < inventory->n_items; id++)
    by_scope[inventory->items[id].scope] = pva_add(by_scope[inventory->items[id].scope], bytes[id]);
  g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_family);
  for (guint32 scope = 1; scope < n_scopes; scope++)
    add_to_families(families, pva_strings_get(inventory->scopes, scope), by_scope[scope]);
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(families), largest_first);
  for (GList *link = sorted; link; link = link->next) {
    const Family *family = link->data;
    if (family->parent && family->bytes > 0 && family->bytes >= family->parent->bytes / 50 * 49)
      family->parent->is_wrapper = TRUE;
  }
  g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
  for (GList *link = sorted; link && n > 0; link = link->next) {
    const Family *family = link->data;
    if (family->is_wrapper || family->bytes <= 0)
      continue;
    g_strv_builder_add(patterns, shorten(family->only ? family->only : family->pattern));
    n--;
  }
  return g_strv_builder_end(patterns);
}
