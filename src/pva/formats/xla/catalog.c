#include "pva/formats/xla/catalog.h"

#include "pva/base/string-pool.h"
#include "pva/io/file.h"
#include "pva/io/path.h"

#define EXTENSIONS "hlo\\.txt|hlo\\.pb|xla_pb|hlo"

/* A module's name may hold dots or be absent, and a time stamp may come first. */
static gpointer compile_pattern(gpointer unused) {
  return g_regex_new("^(?<stem>(?<module>(?:\\d+\\.)?module_\\d+(?:\\..+?)?\?)\\.(?:"
                     "(?<before>before_optimizations)|"
                     "(?:(?<back_end>sm_\\d+\\.\\w+?|[\\w-]+?)_)?after_optimizations|"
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
  XlaStage *stage = g_new(XlaStage, 1);
  *stage = (XlaStage){*before   ? XLA_BEFORE
                      : *number ? XLA_PASS
                                : XLA_FINAL,
                      fetch(match, "module"), fetch(match, "stem"), NULL, fetch(match, "back_end")};
  if (stage->kind != XLA_PASS)
    stage->title = g_strdup(*before ? _("Before optimisation") : _("Final graph"));
  else if (g_str_equal(pass, "pipeline-start"))
    /* Translators: the number of a stage, and the name of a group of compiler passes. */
    stage->title = g_strdup_printf(_("%s start of %s"), number, pipeline);
  else
    stage->title = g_strdup_printf("%s %s", number, pass);
  return stage;
}

static int in_order(gconstpointer first, gconstpointer second) {
  const XlaStage *a = *(XlaStage *const *)first;
  const XlaStage *b = *(XlaStage *const *)second;
  if (!g_str_equal(a->module, b->module))
    return pva_text_compare(a->module, b->module) ? pva_text_compare(a->module, b->module)
                                                  : strcmp(a->module, b->module);
  return a->kind != b->kind ? PVA_COMPARE(a->kind, b->kind) : pva_text_compare(a->stem, b->stem);
}

const XlaStage *xla_catalog_add_loose(GPtrArray *catalog, const char *path) {
  char *name = pva_path_plain_name(path);
  XlaStage *stage = g_new(XlaStage, 1);
  *stage = (XlaStage){XLA_LOOSE, name, g_strdup(name), g_strdup(name), g_strdup("")};
  if (strchr(name, '.'))
    *strrchr(stage->stem, '.') = 0;
  stage->paths[xla_format_of(name)] = g_strdup(path);
  g_ptr_array_add(catalog, stage);
  return stage;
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
  g_ptr_array_sort(catalog, in_order);
  return catalog;
}

const char *xla_stage_path(const XlaStage *stage) {
  guint format = 0;
  while (format + 1 < XLA_N_FORMATS && !stage->paths[format])
    format++;
  return stage->paths[format];
}

gboolean xla_catalog_is_last(const GPtrArray *catalog, guint n) {
  const XlaStage *const *stages = (const XlaStage *const *)catalog->pdata;
  return n + 1 == catalog->len || !g_str_equal(stages[n]->module, stages[n + 1]->module);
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
    const char *start = stage->kind == XLA_LOOSE ? stage->stem : stage->module;
    if (g_str_has_prefix(name, start) && name[strlen(start)] == (stage->kind == XLA_LOOSE ? '-' : '.'))
      return stage;
  }
  return NULL;
}

static gint64 plain_size(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autoptr(PvaFile) file = g_str_has_suffix(path, name) ? NULL : pva_file_open(path, NULL);
  PvaStatus status;
  return file ? pva_file_size(file) : pva_path_status(path, &status) == 0 ? status.bytes : 0;
}

const XlaStage *xla_catalog_pick(const GPtrArray *catalog) {
  const XlaStage *best = NULL;
  gint64 most = 0;
  for (guint n = 0; n < catalog->len; n++) {
    const XlaStage *stage = catalog->pdata[n];
    if (!xla_catalog_is_last(catalog, n))
      continue;
    gint64 bytes = plain_size(xla_stage_path(stage));
    gboolean is_loose = stage->kind == XLA_LOOSE;
    if (!best || (is_loose == (best->kind == XLA_LOOSE) ? bytes >= most : !is_loose)) {
      best = stage;
      most = bytes;
    }
  }
  return best;
}

gboolean xla_names_trace(const char *name) {
  return *name != '.' && g_str_has_suffix(name, "trace.json");
}

static char *newest_trace_in(const PvaFolder *folder) {
  char *newest = NULL;
  for (GStrv name = folder->names; *name; name++) {
    g_autofree char *plain_name = pva_path_plain_name(*name);
    g_autofree char *path = xla_names_trace(plain_name) ? g_build_filename(folder->path, *name, NULL) : NULL;
    if (path && (!newest || pva_path_modified(path) > pva_path_modified(newest))) {
      g_free(newest);
      newest = g_steal_pointer(&path);
    }
  }
  return newest;
}

char *xla_find_trace(const PvaFolder *folder) {
  g_autofree char *profiles = g_build_filename(folder->path, "plugins", "profile", NULL);
  g_autoptr(PvaFolder) dates = pva_folder_new(profiles, NULL);
  /* The folders are named for their date and time, which survive a copy. */
  for (guint n = dates ? g_strv_length(dates->names) : 0; n-- > 0;) {
    g_autofree char *date = g_build_filename(profiles, dates->names[n], NULL);
    g_autoptr(PvaFolder) session = pva_folder_new(date, NULL);
    char *path = session ? newest_trace_in(session) : NULL;
    if (path)
      return path;
  }
  return newest_trace_in(folder);
}
