#include "pva/model/index.h"

#include <locale.h>
#include <stdatomic.h>

#include "pva/base/cache.h"
#include "pva/model/fingerprint.h"

static _Atomic gint64 threshold = PVA_INDEX_DEFAULT_THRESHOLD;

void pva_index_set_threshold(gint64 bytes) {
  atomic_store(&threshold, bytes);
}

/* NULL when the report is to have no index. */
static char *make_stamp(const GPtrArray *sources, const PvaIndexedPart *part) {
  g_autoptr(GString) stamp = g_string_new(NULL);
  g_string_printf(stamp, "Tilescope index %s %s, %zu-bit %d, %s %s\n", PVA_FINGERPRINT, part->name,
                  sizeof(gpointer) * 8, G_BYTE_ORDER, setlocale(LC_MESSAGES, NULL), g_get_language_names()[0]);
  gint64 bytes = 0;
  for (guint i = 0; i < sources->len; i++) {
    g_string_append_printf(stamp, "%s\n", pva_file_identity(sources->pdata[i]));
    bytes += pva_file_size(sources->pdata[i]);
  }
  if (sources->len == 0 || bytes < atomic_load(&threshold) || pva_cache_limit() == 0)
    return NULL;
  return g_strdup(stamp->str);
}

static gboolean is_unchanged(const GPtrArray *sources) {
  for (guint i = 0; i < sources->len; i++)
    if (!pva_file_check(sources->pdata[i], NULL))
      return FALSE;
  return TRUE;
}

gpointer pva_report_load_indexed(PvaReport *report, const PvaIndexedPart *part, GError **error) {
  const GPtrArray *sources = pva_report_sources(report);
  g_autofree char *stamp = make_stamp(sources, part);
  if (!stamp)
    return part->build(report, error);
  g_autofree char *key = g_strjoin(" ", part->name, pva_file_name(sources->pdata[0]), NULL);
  GCancellable *cancellable = pva_report_cancellable(report);
  PvaIndex *index = pva_index_open(key, stamp);
  if (index) {
    gpointer loaded = part->transfer(index, report, NULL);
    if (pva_index_close(index))
      return loaded;
    g_clear_pointer(&loaded, part->free);
  }
  guint n_troubles = pva_report_count_troubles(report);
  gpointer built = part->build(report, error);
  if (built && n_troubles == pva_report_count_troubles(report) && !g_cancellable_is_cancelled(cancellable) &&
      is_unchanged(sources) && (index = pva_index_create(key, stamp))) {
    part->transfer(index, report, built);
    pva_index_close(index);
  }
  return built;
}
