#include "pva/analysis/plan/scope-set.h"

#define MAX_DEPTH 8
#define MAX_MATCHED_DEPTH 32
#define N_SUGGESTED 6

typedef struct {
  const char *text;
  GPtrArray *names; /* GPatternSpec */
  gboolean is_found;
} Pattern;

/* A list may name a thousand layers, so plain paths are looked up and not matched one by one. */
typedef struct {
  GArray *all;       /* Pattern */
  GHashTable *plain; /* by path: a Pattern */
  GPtrArray *wild;   /* the other Pattern */
} Patterns;

static void init_patterns(Patterns *patterns, GStrv texts) {
  *patterns = (Patterns){g_array_sized_new(FALSE, FALSE, sizeof(Pattern), g_strv_length(texts)),
                         g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
  for (guint t = 0; texts[t]; t++) {
    if (g_hash_table_contains(patterns->plain, texts[t]))
      continue;
    g_array_append_vals(patterns->all,
                        &(Pattern){texts[t], g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free)}, 1);
    Pattern *pattern = &g_array_index(patterns->all, Pattern, patterns->all->len - 1);
    if (!strpbrk(texts[t], "*?")) {
      g_hash_table_insert(patterns->plain, texts[t], pattern);
      continue;
    }
    g_auto(GStrv) names = g_strsplit(texts[t], "/", -1);
    for (guint i = 0; names[i]; i++)
      g_ptr_array_add(pattern->names, g_pattern_spec_new(names[i]));
    g_ptr_array_add(patterns->wild, pattern);
  }
}

static void clear_patterns(Patterns *patterns) {
  for (guint i = 0; i < patterns->all->len; i++)
    g_ptr_array_unref(g_array_index(patterns->all, Pattern, i).names);
  g_array_unref(patterns->all);
  g_hash_table_unref(patterns->plain);
  g_ptr_array_unref(patterns->wild);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Patterns, clear_patterns)

static gboolean ends_with(GStrv names, guint n_names, const Pattern *pattern) {
  guint n = pattern->names->len;
  for (guint i = 0; n <= n_names && i < n; i++)
    if (!g_pattern_spec_match_string(pattern->names->pdata[i], names[n_names - n + i]))
      return FALSE;
  return n <= n_names;
}

/* The shortest start of a scope that ends in one of the patterns, or NULL. */
static char *match(const Patterns *patterns, const char *scope) {
  g_auto(GStrv) names = g_strsplit(scope, "/", MAX_MATCHED_DEPTH);
  g_autoptr(GString) path = g_string_new(NULL);
  char *part = NULL;
  for (guint n = 0; names[n]; n++) {
    g_string_append(n ? g_string_append_c(path, '/') : path, names[n]);
    gboolean is_match = FALSE;
    g_assert(path->str);
    for (const char *end = path->str; end; end = strchr(end, '/') ? strchr(end, '/') + 1 : NULL) {
      Pattern *pattern = g_hash_table_lookup(patterns->plain, end);
      if (pattern)
        is_match = pattern->is_found = TRUE;
    }
    for (guint i = 0; i < patterns->wild->len; i++)
      if (ends_with(names, n + 1, patterns->wild->pdata[i]))
        is_match = ((Pattern *)patterns->wild->pdata[i])->is_found = TRUE;
    part = is_match && !part ? g_strdup(path->str) : part;
  }
  return part;
}

/* Takes `path`. */
static void add_part(PvaScopeSet *set, GHashTable *positions, guint32 scope, char *path) {
  gpointer position;
  if (g_hash_table_lookup_extended(positions, path, NULL, &position)) {
    g_free(path);
  } else {
    position = GUINT_TO_POINTER(set->parts->len);
    g_ptr_array_add(set->parts, path);
    g_hash_table_insert(positions, path, position);
  }
  set->part_of[scope] = GPOINTER_TO_UINT(position);
}

static int by_name(gconstpointer a, gconstpointer b) {
  return pva_text_compare(*(const char *const *)a, *(const char *const *)b);
}

static void sort_parts(PvaScopeSet *set, GHashTable *positions, guint32 n_scopes) {
  g_autofree guint32 *moved_to = g_new(guint32, set->parts->len);
  g_ptr_array_sort(set->parts, by_name);
  for (guint n = 0; n < set->parts->len; n++)
    moved_to[GPOINTER_TO_UINT(g_hash_table_lookup(positions, set->parts->pdata[n]))] = n;
  for (guint32 scope = 0; scope < n_scopes; scope++)
    set->part_of[scope] = set->part_of[scope] == PVA_NONE ? PVA_NONE : moved_to[set->part_of[scope]];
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
  g_auto(Patterns) patterns;
  init_patterns(&patterns, texts);
  for (guint32 scope = 1; scope < pva_strings_count(inventory->scopes); scope++) {
    char *path = match(&patterns, pva_strings_get(inventory->scopes, scope));
    if (path)
      add_part(set, positions, scope, path);
  }
  for (guint i = 0; i < patterns.all->len; i++) {
    const Pattern *pattern = &g_array_index(patterns.all, Pattern, i);
    if (g_str_equal(pattern->text, "*")) {
      add_part(set, positions, 0, g_strdup(""));
    } else if (!pattern->is_found) {
      refuse(inventory, pattern->text, error);
      return NULL;
    }
  }
  sort_parts(set, positions, pva_strings_count(inventory->scopes));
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
