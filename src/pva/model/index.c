#include "pva/model/index.h"

#include <locale.h>
#include <stdatomic.h>

#include "pva/io/cache/cache.h"
#include "pva/model/fingerprint.h"

#define USUAL_COMPRESSION 16

static _Atomic gint64 threshold = PVA_INDEX_DEFAULT_THRESHOLD;

void pva_index_set_threshold(gint64 bytes) {
  atomic_store(&threshold, bytes);
}

/* A trace is stamped as it is stored, so that a second open need not inflate it. */
static gboolean is_compressed(const PvaFile *file) {
  return g_str_has_suffix(pva_file_path(file), ".gz") || g_str_has_suffix(pva_file_path(file), ".xz");
}

gboolean pva_files_deserve_index(const GPtrArray *files) {
  gint64 bytes = 0;
  for (guint i = 0; i < files->len; i++)
    bytes += pva_file_size(files->pdata[i]) * (is_compressed(files->pdata[i]) ? USUAL_COMPRESSION : 1);
  return files->len > 0 && bytes >= atomic_load(&threshold);
}

/* NULL when the report is to have no index. */
static char *make_stamp(const GPtrArray *sources, const char *name, const char *variant) {
  g_autoptr(GString) stamp = g_string_new(NULL);
  g_string_printf(stamp, "Tilescope index %s %s %s, %zu-bit %d, %s %s\n", PVA_FINGERPRINT, name, variant,
                  sizeof(gpointer) * 8, G_BYTE_ORDER, setlocale(LC_MESSAGES, NULL), g_get_language_names()[0]);
  for (guint i = 0; i < sources->len; i++)
    g_string_append_printf(stamp, "%s\n", pva_file_identity(sources->pdata[i]));
  if (!pva_files_deserve_index(sources) || pva_cache_limit() == 0)
    return NULL;
  return g_strdup(stamp->str);
}

static gboolean is_unchanged(const GPtrArray *sources) {
  for (guint i = 0; i < sources->len; i++)
    if (!pva_file_check(sources->pdata[i], NULL))
      return FALSE;
  return TRUE;
}

static PvaIndex *start_index(PvaReport *report, const char *name, const char *variant,
                             PvaIndex *(*start)(const char *key, const char *stamp)) {
  const GPtrArray *sources = pva_report_sources(report);
  g_autofree char *stamp = make_stamp(sources, name, variant);
  g_autofree char *key = stamp ? g_strjoin(" ", name, pva_file_name(sources->pdata[0]), NULL) : NULL;
  return stamp ? start(key, stamp) : NULL;
}

PvaIndex *pva_report_open_index(PvaReport *report, const char *name, const char *variant) {
  return start_index(report, name, variant, pva_index_open);
}

PvaIndex *pva_report_create_index(PvaReport *report, const char *name, const char *variant) {
  return is_unchanged(pva_report_sources(report)) ? start_index(report, name, variant, pva_index_create) : NULL;
}

gpointer pva_report_load_indexed(PvaReport *report, const PvaIndexedPart *part, GError **error) {
  return pva_report_load_variant(report, part, "", error);
}

gpointer pva_report_load_variant(PvaReport *report, const PvaIndexedPart *part, const char *variant, GError **error) {
  GCancellable *cancellable = pva_report_cancellable(report);
  PvaIndex *index = pva_report_open_index(report, part->name, variant);
  if (index) {
    gpointer loaded = part->serialize(index, report, NULL);
    if (pva_index_close(index))
      return loaded;
    g_clear_pointer(&loaded, part->free);
  }
  guint n_problems = pva_report_count_problems(report);
  gpointer built = part->build(report, error);
  if (built && n_problems == pva_report_count_problems(report) && !g_cancellable_is_cancelled(cancellable) &&
      (index = pva_report_create_index(report, part->name, variant))) {
    part->serialize(index, report, built);
    pva_index_close(index);
  }
  return built;
}
