#include "pva/base/names.h"

#define DIGITS "0123456789"
#define FNV_BASIS G_GUINT64_CONSTANT(0xcbf29ce484222325)
#define FNV_PRIME G_GUINT64_CONSTANT(0x100000001b3)

/* Words that Poplar follows with a counter. */
static const char *const counted_words[] = {
    "copy",           "cs",           "switchControlBroadcast", "copyDesc_",     "internal_exchange_",
    "host_exchange_", "vertexField_", "multiple_headers_",      "tile_switch__", NULL,
};
/* Words after which ".7" is an index in a list of modules, as PyTorch writes it. */
static const char *const list_words[] = {"layer", "layers", "block", "blocks", "h", "stages", "features", NULL};
/* What XLA appends to a name that already has a counter. */
static const char *const copy_suffixes[] = {".clone", ".remat", ".sunk", NULL};

static gboolean follows_word(const char *name, const char *at, const char *const *words) {
  for (; *words; words++) {
    gsize length = strlen(*words);
    if ((gsize)(at - name) >= length && memcmp(at - length, *words, length) == 0 &&
        (at - length == name || !g_ascii_isalnum(*(at - length - 1))))
      return TRUE;
  }
  return FALSE;
}

static gboolean ends_instruction(const char *rest) {
  for (const char *const *suffix = copy_suffixes; *suffix; suffix++)
    if (g_str_has_prefix(rest, *suffix))
      return TRUE;
  return *rest == '.' ? !g_ascii_isalpha(rest[1]) : !g_ascii_isalnum(*rest);
}

/* The length of the counter that starts at `at`, with its mark; or 0. */
static gsize counter_length(const char *name, const char *at) {
  if (*at == '#')
    return 1 + strspn(at + 1, DIGITS);
  if (*at == '.' && at > name && g_ascii_isdigit(at[1])) {
    gsize length = 1 + strspn(at + 1, DIGITS);
    return ends_instruction(at + length) && !follows_word(name, at, list_words) ? length : 0;
  }
  if (!g_ascii_isdigit(*at) || at == name || g_ascii_isdigit(at[-1]))
    return 0;
  gsize length = strspn(at, DIGITS);
  return !g_ascii_isalpha(at[length]) && follows_word(name, at, counted_words) ? length : 0;
}

static const char *skip_counters(const char *name, const char *at) {
  for (gsize length; (length = counter_length(name, at));)
    at += length;
  return at;
}

void pva_name_append_stem(GString *out, const char *name) {
  for (const char *at = name; at && *(at = skip_counters(name, at)); at++)
    g_string_append_c(out, *at);
}

char *pva_name_stem(const char *name) {
  GString *stem = g_string_new("");
  pva_name_append_stem(stem, name);
  return g_string_free(stem, FALSE);
}

guint64 pva_name_key(const char *name) {
  guint64 key = FNV_BASIS;
  for (const char *at = name; at && *(at = skip_counters(name, at)); at++)
    key = (key ^ (guchar)*at) * FNV_PRIME;
  return key;
}

guint64 pva_text_key(const char *text) {
  guint64 key = FNV_BASIS;
  for (; text && *text; text++)
    key = (key ^ (guchar)*text) * FNV_PRIME;
  return key;
}
