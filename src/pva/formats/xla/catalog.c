#include "pva/formats/xla/catalog.h"

#include "pva/base/string-pool.h"
#include "pva/io/file.h"
#include "pva/io/path.h"

#define EXTENSIONS "hlo\\.txt|hlo\\.pb|hlo_proto\\.pb|xla_pb|hlo"
#define SEARCHED_BYTES 4096

/* A module's name may hold dots or be absent, and a time stamp may come first. */
static gpointer compile_pattern(gpointer unused) {
  return g_regex_new("^(?<stem>(?<module>(?:\\d+\\.)?module_\\d+(?:\\..+?)?\?)\\.(?:"
                     "(?<before>before_optimizations)|"
                     "(?:(?<back_end>sm_\\d+\\.\\w+?|[\\w-]+?)_)?after_optimizations|"
                     "(?<late>after_optimizations_(?:before|after)_buffer_assignment|after_codegen)|"
                     "(?<number>\\d{4,})\\.(?<pipeline>[^.]*)\\.after_(?<pass>.+?)(?:\\.before_.*?)?"
                     "))\\.(?:txt|dot|" EXTENSIONS ")$",
                     G_REGEX_RAW, 0, NULL);
}

static gboolean match_stage(const char *name, GMatchInfo **match) {
  static GOnce once = G_ONCE_INIT;
  return g_regex_match(g_once(&once, compile_pattern, NULL), name, 0, match);
}

static gboolean names_loose_module(const char *name) {
  return *name != '.' && (strstr(name, "hlo") || strstr(name, "xla_pb")) &&
         g_regex_match_simple("\\.(?:" EXTENSIONS ")$", name, G_REGEX_RAW, 0);
}

gboolean xla_names_module(const char *name) {
  return match_stage(name, NULL) || names_loose_module(name);
}

gboolean xla_names_companion(const char *name) {
  return g_regex_match_simple(
      "-(?:buffer-assignment(?:-values)?|live-range|memory-usage-report)\\.txt$|"
      "^(?:\\d+\\.)?module_\\d+\\.(?:.*\\.)?(?:"
      "ll|o|ptx|mlir|pbtxt|textproto|debug_options|flagfile|"
      "(?:thunk_sequence|tpu_comp_env|target_arguments|hlo_module_config|execution_options)\\.txt"
      ")$",
      name, G_REGEX_RAW, 0);
}

static void free_stage(gpointer data) {
  XlaStage *stage = data;
  g_free(stage->module);
  g_free(stage->prefix);
  g_free(stage->stem);
  g_free(stage->title);
  g_free(stage->back_end);
  for (guint format = 0; format < XLA_N_FORMATS; format++)
    g_free(stage->paths[format]);
  g_free(stage);
}

static char *fetch(const GMatchInfo *match, const char *group) {
  char *text = g_match_info_fetch_named(match, group);
  return text ? text : g_strdup("");
}

static XlaStage *stage_new(const GMatchInfo *match) {
  g_autofree char *before = fetch(match, "before");
  g_autofree char *number = fetch(match, "number");
  g_autofree char *pipeline = fetch(match, "pipeline");
  g_autofree char *pass = fetch(match, "pass");
  g_autofree char *late = fetch(match, "late");
  XlaStage *stage = g_new(XlaStage, 1);
  *stage = (XlaStage){*before   ? XLA_BEFORE
                      : *number ? XLA_PASS
                      : *late   ? XLA_LATE
                                : XLA_FINAL,
                      fetch(match, "module"),
                      fetch(match, "module"),
                      fetch(match, "stem"),
                      NULL,
                      fetch(match, "back_end")};
  if (*late)
    stage->title = g_strdup(late + (strstr(late, "buffer") ? strlen("after_optimizations_") : 0));
  else if (stage->kind != XLA_PASS)
    stage->title = g_strdup(*before ? _("Before optimisation") : _("Final graph"));
  else if (g_str_equal(pass, "pipeline-start"))
    /* Translators: the number of a stage, and the name of a group of compiler passes. */
    stage->title = g_strdup_printf(_("%s start of %s"), number, pipeline);
  else
    stage->title = g_strdup_printf("%s %s", number, pass);
  return stage;
}

static int late_rank(const XlaStage *stage) {
  return g_str_has_prefix(stage->title, "before") ? 0 : strstr(stage->title, "buffer") ? 1 : 2;
}

static int in_order(gconstpointer first, gconstpointer second) {
  const XlaStage *a = *(XlaStage *const *)first;
  const XlaStage *b = *(XlaStage *const *)second;
  if (!g_str_equal(a->module, b->module))
    return pva_text_compare(a->module, b->module) ? pva_text_compare(a->module, b->module)
                                                  : strcmp(a->module, b->module);
  if (a->kind == XLA_LATE && b->kind == XLA_LATE)
    return PVA_COMPARE(late_rank(a), late_rank(b));
  return a->kind != b->kind ? PVA_COMPARE(a->kind, b->kind) : pva_text_compare(a->stem, b->stem);
}

const XlaStage *xla_catalog_add_loose(GPtrArray *catalog, const char *path) {
  char *name = pva_path_plain_name(path);
  XlaStage *stage = g_new(XlaStage, 1);
  *stage = (XlaStage){XLA_LOOSE, name, g_strdup(name), g_strdup(name), g_strdup(name), g_strdup("")};
  if (strchr(name, '.'))
    *strrchr(stage->stem, '.') = 0;
  stage->paths[xla_format_of(name)] = g_strdup(path);
  g_ptr_array_add(catalog, stage);
  return stage;
}

/* What follows "module_0007" in a module's name. */
static const char *function_of(const XlaStage *stage) {
  const char *number = strstr(stage->module, "module_") + strlen("module_");
  return number + strspn(number, "0123456789");
}

/* A TPU's compiler copies the module, so the early stages of a compilation can have a lower number than the rest. */
static void join_renumbered(GPtrArray *catalog) {
  XlaStage **stages = (XlaStage **)catalog->pdata;
  g_autoptr(GHashTable) unfinished = g_hash_table_new(g_str_hash, g_str_equal); /* a function to its first stage */
  for (guint first = 0, end = 0; first < catalog->len; first = end) {
    while (end < catalog->len && g_str_equal(stages[end]->module, stages[first]->module))
      end++;
    if (stages[first]->kind == XLA_LOOSE)
      continue;
    g_autofree char *function = g_strdup(function_of(stages[first]));
    gpointer earlier = NULL;
    if (g_hash_table_steal_extended(unfinished, function, NULL, &earlier) && stages[first]->kind != XLA_BEFORE) {
      const char *prefix = (*(XlaStage **)earlier)->prefix;
      for (XlaStage **stage = earlier; g_str_equal((*stage)->prefix, prefix); stage++) {
        g_free((*stage)->module);
        (*stage)->module = g_strdup(stages[first]->module);
      }
    } else if (stages[end - 1]->kind < XLA_FINAL) {
      g_hash_table_insert(unfinished, (gpointer)function_of(stages[first]), &stages[first]);
    }
  }
}

static gboolean has_header(const XlaStage *stage) {
  g_autoptr(PvaFile) file = pva_file_open(stage->paths[XLA_TEXT], NULL);
  char start[SEARCHED_BYTES] = "";
  return !file || pva_file_read(file, 0, start, sizeof start - 1, NULL) < 0 || strstr(start, "HloModule");
}

/* A GPU's dump can hold a file for each fusion. */
static void drop_fusions(GPtrArray *catalog, const char *named) {
  for (guint n = catalog->len; n-- > 0;) {
    const XlaStage *stage = catalog->pdata[n];
    const char *path = stage->kind == XLA_LOOSE ? stage->paths[XLA_TEXT] : NULL;
    if (path && g_strcmp0(path, named) != 0 && !has_header(stage))
      g_ptr_array_remove_index_fast(catalog, n);
  }
}

GPtrArray *xla_catalog_new(const PvaFolder *folder, const char *named) {
  GPtrArray *catalog = g_ptr_array_new_with_free_func(free_stage);
  g_autoptr(GHashTable) by_stem = g_hash_table_new(g_str_hash, g_str_equal);
  for (GStrv entry = folder->names; *entry; entry++) {
    g_autofree char *path = g_build_filename(folder->path, *entry, NULL);
    g_autofree char *name = pva_path_plain_name(path);
    g_autoptr(GMatchInfo) match = NULL;
    if (!match_stage(name, &match)) {
      if (names_loose_module(name) && pva_path_kind(path) == PVA_FILE_REGULAR)
        xla_catalog_add_loose(catalog, path);
      continue;
    }
    g_autofree char *stem = fetch(match, "stem");
    XlaStage *stage = g_hash_table_lookup(by_stem, stem);
    if (!stage) {
      g_ptr_array_add(catalog, stage = stage_new(match));
      g_hash_table_insert(by_stem, stage->stem, stage);
    }
    char **kept = &stage->paths[xla_format_of(name)];
    if (!*kept || g_strcmp0(path, named) == 0) {
      g_free(*kept);
      *kept = g_steal_pointer(&path);
    }
  }
  if (g_hash_table_size(by_stem) > 0)
    drop_fusions(catalog, named);
  g_ptr_array_sort(catalog, in_order);
  join_renumbered(catalog);
  g_ptr_array_sort(catalog, in_order);
  return catalog;
}

const char *xla_stage_path(const XlaStage *stage) {
  guint format = 0;
  while (format + 1 < XLA_N_FORMATS && !stage->paths[format])
    format++;
  return stage->paths[format];
}

gboolean xla_catalog_is_main(const GPtrArray *catalog, guint n) {
  const XlaStage *const *stages = (const XlaStage *const *)catalog->pdata;
  gboolean is_last = n + 1 == catalog->len || !g_str_equal(stages[n]->module, stages[n + 1]->module);
  if (stages[n]->kind != XLA_LATE)
    return is_last || (stages[n]->kind == XLA_FINAL && stages[n + 1]->kind == XLA_LATE);
  for (guint earlier = n; earlier-- > 0 && g_str_equal(stages[earlier]->module, stages[n]->module);)
    if (stages[earlier]->kind == XLA_FINAL)
      return FALSE;
  return is_last;
}

const XlaStage *xla_catalog_main_stage(const GPtrArray *catalog, const char *module) {
  for (guint n = 0; n < catalog->len; n++)
    if (g_str_equal(((XlaStage *)catalog->pdata[n])->module, module) && xla_catalog_is_main(catalog, n))
      return catalog->pdata[n];
  return NULL;
}

const XlaStage *xla_catalog_find(const GPtrArray *catalog, const char *path) {
  for (guint n = 0; n < catalog->len; n++)
    if (g_strcmp0(((XlaStage *)catalog->pdata[n])->paths[xla_format_of(path)], path) == 0)
      return catalog->pdata[n];
  return NULL;
}

const XlaStage *xla_catalog_find_module(const GPtrArray *catalog, const char *name) {
  for (guint n = catalog->len; n-- > 0;) {
    const XlaStage *stage = catalog->pdata[n];
    const char *start = stage->kind == XLA_LOOSE ? stage->stem : stage->prefix;
    if (g_str_has_prefix(name, start) && name[strlen(start)] == (stage->kind == XLA_LOOSE ? '-' : '.'))
      return xla_catalog_main_stage(catalog, stage->module);
  }
  return NULL;
}

char *xla_catalog_find_companion(const GPtrArray *catalog, const PvaFolder *folder, const XlaStage *stage,
                                 const char *ending) {
  const char *tried = NULL;
  char *path = NULL;
  for (guint n = catalog->len; !path && n-- > 0;) {
    const XlaStage *other = catalog->pdata[n];
    if (!g_str_equal(other->module, stage->module) || g_strcmp0(other->prefix, tried) == 0)
      continue;
    g_autofree char *name = g_strconcat(tried = other->prefix, ending, NULL);
    path = pva_folder_find(folder, name);
  }
  return path;
}

gint64 xla_module_number(const char *name) {
  gsize stamp = strspn(name, "0123456789");
  const char *rest = stamp && name[stamp] == '.' ? name + stamp + 1 : name;
  return g_str_has_prefix(rest, "module_") && g_ascii_isdigit(rest[strlen("module_")])
             ? g_ascii_strtoll(rest + strlen("module_"), NULL, 10)
             : PVA_MISSING;
}

/* XProf's files are called "jit_step(7).hlo_proto.pb", and a TPU's have the compiler's version,
 * "jit_step.cl_854318611". */
char *xla_stage_function(const XlaStage *stage, gint64 *id) {
  gboolean is_loose = stage->kind == XLA_LOOSE;
  const char *name = is_loose ? stage->module : function_of(stage);
  g_autoptr(GRegex) regex = g_regex_new(
      is_loose ? "^(.+?)(?:\\((\\d+)\\))?\\.(?:" EXTENSIONS ")$" : "^\\.(.+?)(?:\\.cl_\\d+)?$", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  *id = is_loose ? PVA_MISSING : xla_module_number(stage->module);
  if (!g_regex_match(regex, name, 0, &match))
    return g_strdup(stage->module);
  g_autofree char *digits = g_match_info_fetch(match, 2);
  if (digits && *digits)
    g_ascii_string_to_signed(digits, 10, 0, G_MAXINT64, id, NULL);
  return g_match_info_fetch(match, 1);
}
