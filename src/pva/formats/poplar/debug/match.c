#include "pva/formats/poplar/debug/match.h"

#include "pva/formats/poplar/profile/profile.h"

typedef struct {
  const PvaDebug *debug;
  gboolean is_whole;
  guint32 n_expected;   /* contexts of the category that Poplar is known to write */
  guint32 n_unexpected; /* others, of which a few may be a kind that is not known yet */
  gboolean is_contradicted;
} Evidence;

static void weigh(Evidence *evidence, guint32 id, gboolean is_compute_set, const char *name) {
  if (id == 0 || id == PVA_NONE)
    return;
  if (!pva_debug_has(evidence->debug, id)) {
    evidence->n_unexpected += evidence->is_whole;
    evidence->is_contradicted |= evidence->is_whole && id >= evidence->debug->n_contexts;
    return;
  }
  PvaContext context = pva_debug_get(evidence->debug, id);
  const char *category = context.category ? context.category : "";
  gboolean is_expected = is_compute_set ? g_str_equal(category, "computeSet")
                                        : g_str_equal(category, "program") || g_str_equal(category, "compilation");
  evidence->n_expected += is_expected;
  evidence->n_unexpected += !is_expected;
  evidence->is_contradicted |= g_str_has_prefix(category, "var");
  /* The profile may put the names of the calls around a compute set before its own. */
  if (is_expected && is_compute_set && name && context.name && g_utf8_validate(name, -1, NULL))
    evidence->is_contradicted |= !strstr(name, context.name);
}

gboolean pop_debug_check_match(PvaReport *report, const PvaDebug *debug, const char *file_name, gboolean is_whole,
                               int max_rows, GError **error) {
  Evidence evidence = {debug, is_whole};
  g_autofree char *tail = g_strdup_printf("LIMIT %d", max_rows);
  for (int is_compute_set = FALSE; is_compute_set <= TRUE; is_compute_set++) {
    g_autoptr(PopRows) rows = pop_db_select(pop_profile_db(report), is_compute_set ? "compute_sets" : "programs",
                                            "debug_id,name", tail, NULL);
    while (!evidence.is_contradicted && pop_rows_next(rows))
      weigh(&evidence, pop_rows_id(rows, 0), is_compute_set, pop_rows_text(rows, 1));
  }
  if (!evidence.is_contradicted && evidence.n_unexpected <= evidence.n_expected)
    return TRUE;
  return pva_fail(error, PVA_ERROR_NOT_RECORDED,
                  _("“%s” was written for another program than this profile, so it is left out. Use the debug.cbor "
                    "of the same run."),
                  file_name);
}
