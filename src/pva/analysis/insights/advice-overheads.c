/* Advice about what is not the user's data: gaps, code, exchange buffers and the profiler. */
#include "pva/analysis/insights/adviser.h"
#include "pva/model/categories.h"

/* A report cannot tell how far code would shrink, so the advice states this assumption. */
#define CODE_DIVISOR 4

static void advise_on_gaps(const PvaAdviser *adviser) {
  const PvaVerdict *verdict = adviser->verdict;
  gint64 gaps = pva_subtract(verdict->bytes_with_gaps, verdict->bytes);
  pva_adviser_add(adviser, PVA_ADVICE_GAPS, gaps, PVA_LINK(TILE, verdict->worst_tile),
                  g_strdup(_("Close the gaps between variables")),
                  g_strdup_printf(_("%s lie unused between variables, which must keep to certain banks and regions. "
                                    "The estimate is for closing every gap; smaller variables pack more tightly."),
                                  PVA_SIZE(gaps)));
}

static void advise_on_code(const PvaAdviser *adviser) {
  const PvaCategories *categories = pva_report_categories(adviser->report, NULL);
  g_autoptr(PvaIdSet) tile = pva_id_set_new_one(adviser->verdict->worst_tile);
  gint64 code = 0;
  gint64 most = 0;
  guint32 largest = PVA_NONE;
  for (guint32 id = 0; categories && id < categories->n_categories; id++) {
    const PvaCategory *category = &categories->categories[id];
    gint64 bytes = g_str_has_suffix(category->name, "Code") ? pva_category_sum(category, tile) : 0;
    code = pva_add(code, bytes);
    if (bytes > most) {
      most = bytes;
      largest = id;
    }
  }
  if (largest == PVA_NONE)
    return;
  const char *name = categories->categories[largest].name;
  const char *target =
      pva_overview_option(pva_report_overview(adviser->report), "opt.internalExchangeOptimisationTarget");
  const char *how = g_str_equal(name, "internalExchangeCode") && g_strcmp0(target, "memory") != 0
                        ? _("Outline repeated layers, or set opt.internalExchangeOptimisationTarget to memory.")
                        : _("Outline repeated layers, so that they share their code.");
  pva_adviser_add(adviser, PVA_ADVICE_CODE, code / CODE_DIVISOR,
                  PVA_LINK_ON(CATEGORY, largest, adviser->verdict->worst_tile), g_strdup(_("Shrink the code")),
                  g_strdup_printf(_("Code takes %s, of which %s is %s. %s The estimate is for a quarter less."),
                                  PVA_SIZE(code), PVA_SIZE(most), name, how));
}

static gboolean is_message(const PvaTensors *tensors, guint32 tensor) {
  const char *name = pva_tensors_title(tensors, tensor);
  return g_str_has_prefix(name, "<message") || g_str_equal(name, "message");
}

typedef struct {
  gint64 at_peak;
  gint64 freed;
  PvaLink largest;
} Cut;

static Cut cut(const PvaPeak *peak, gboolean (*matches)(const PvaTensors *, guint32), double fraction_kept) {
  Cut result = {0, 0, PVA_NO_LINK};
  g_autofree double *kept = pva_peak_keep_all(peak);
  for (guint i = 0; i < peak->n_holdings; i++)
    if (matches(peak->tensors, peak->holdings[i].tensor))
      kept[peak->holdings[i].tensor] = fraction_kept;
  for (guint i = peak->largest->len; i-- > 0;) {
    guint32 tensor = g_array_index(peak->largest, guint32, i);
    if (kept[tensor] < 1) {
      result.at_peak = pva_add(result.at_peak, peak->by_tensor[tensor]);
      result.largest = PVA_LINK_ON(TENSOR, tensor, peak->tile);
    }
  }
  result.freed = pva_peak_freed(peak, kept);
  return result;
}

void pva_advise_on_overheads(const PvaAdviser *adviser) {
  advise_on_gaps(adviser);
  advise_on_code(adviser);
  if (!adviser->peak)
    return;
  Cut profiler = cut(adviser->peak, pva_tensor_is_profilers, 0);
  pva_adviser_add(
      adviser, PVA_ADVICE_PROFILER, profiler.freed, profiler.largest,
      g_strdup(_("Leave out the profiler’s instrumentation")),
      g_strdup_printf(_("The profiler’s own counters and buffer hold %s at the peak. With the engine option "
                        "autoReport.outputExecutionProfile set to false, you still get a memory report."),
                      PVA_SIZE(profiler.at_peak)));
  Cut messages = cut(adviser->peak, is_message, 0.5);
  pva_adviser_add(adviser, PVA_ADVICE_MESSAGES, messages.freed, messages.largest,
                  g_strdup(_("Exchange less at a time")),
                  g_strdup_printf(_("Exchange buffers hold %s at the peak. A lower availableMemoryProportion makes "
                                    "matrix products and convolutions work in more passes. The estimate is for half."),
                                  PVA_SIZE(messages.at_peak)));
}
