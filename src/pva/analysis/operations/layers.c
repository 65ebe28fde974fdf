#include "pva/analysis/operations/layers.h"

#include "pva/analysis/operations/trace-layers.h"

/* Closest to the user's model first. A layer that is not listed goes where the name is NULL. */
static const struct {
  const char *name;
  const char *title;
} known_layers[] = {
    {"hlo", "HLO"},
    {"operator", N_("Operator")},
    {"scope", N_("Scope")},
    {"kernel", N_("Kernel")},
    {"xla_op", N_("XLA op")},
    {"popart", "PopART"},
    {"poptorch", "PyTorch"},
    {"onnx", "ONNX"},
    {"popxl", "PopXL"},
    {"hloinstruction", "HLO"},
    {"poplibs", "PopLibs"},
    {"popartbuilder", N_("PopART builder")},
    {"poplar_driver", N_("Poplar driver")},
    {NULL, NULL},
    {PVA_STEPS_LAYER, N_("Step names")},
    {"poplar", "Poplar"},
};

static guint rank_of(const char *layer) {
  guint unknown = 0;
  for (guint i = 0; i < G_N_ELEMENTS(known_layers); i++) {
    if (g_strcmp0(known_layers[i].name, layer) == 0)
      return i;
    unknown = known_layers[i].name ? unknown : i;
  }
  return unknown;
}

const char *pva_layer_title(const char *layer) {
  const char *title = known_layers[rank_of(layer)].title;
  return title ? _(title) : layer;
}

gboolean pva_kind_is_call(const PvaDebug *debug, const PvaContextKind *kind) {
  static const char *const others[] = {"var",    "varConst",   "variable",    "tensor",
                                       "buffer", "computeSet", "compilation", NULL};
  return !kind->is_discarded && !g_strv_contains(others, pva_strings_get(debug->strings, kind->category));
}

static int compare_ranks(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(rank_of(*(char *const *)a), rank_of(*(char *const *)b));
}

GStrv pva_operation_layers(PvaReport *report) {
  const PvaDebug *debug = pva_report_debug(report, NULL);
  GPtrArray *names = g_ptr_array_new();
  g_autofree guint8 *listed = debug ? g_new0(guint8, debug->layers->len + 1) : NULL;
  for (guint i = 1; debug && i < debug->kinds->len; i++) {
    const PvaContextKind *kind = &g_array_index(debug->kinds, PvaContextKind, i);
    if (kind->layer >= debug->layers->len || listed[kind->layer] || !pva_kind_is_call(debug, kind))
      continue;
    const PvaLayer *layer = &g_array_index(debug->layers, PvaLayer, kind->layer);
    listed[kind->layer] = TRUE;
    if (layer->n_contexts > 0 && layer->name && *layer->name && !g_str_equal(layer->name, PVA_STEPS_LAYER))
      g_ptr_array_add(names, g_strdup(layer->name));
  }
  if (pva_report_has(report, PVA_HAS_PROGRAMS) && (pva_report_has(report, PVA_HAS_VERTICES) || names->len == 0))
    g_ptr_array_add(names, g_strdup(PVA_STEPS_LAYER));
  pva_list_trace_layers(report, names);
  g_ptr_array_sort(names, compare_ranks);
  g_ptr_array_add(names, NULL);
  return (GStrv)g_ptr_array_free(names, FALSE);
}

char *pva_choose_layer(PvaReport *report, const char *wanted, GError **error) {
  g_auto(GStrv) layers = pva_operation_layers(report);
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  for (char **layer = layers; *layer; layer++)
    if (!wanted || g_ascii_strcasecmp(wanted, *layer) == 0 || g_ascii_strcasecmp(wanted, pva_layer_title(*layer)) == 0)
      return g_strdup(*layer);
  g_autofree char *list = g_strjoinv(", ", layers);
  if (*layers)
    pva_fail(error, PVA_ERROR_USAGE, _("The report has no layer “%s”. It has: %s."), wanted, list);
  else if (pva_report_require(report, PVA_HAS_PROGRAMS, error))
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report records no operations."));
  return NULL;
}
