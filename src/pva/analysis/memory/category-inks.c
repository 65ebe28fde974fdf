#include "pva/analysis/memory/category-inks.h"

#include "pva/base/names.h"
#include "pva/model/categories.h"

/* For categories that a later Poplar may add. */
#define N_SPARE_INKS 3

/* By their places in the palette, whose most distinct colours come first. */
static const char *const known[] = {
    "variable",
    "message",
    "vertexCode",
    "controlCode",
    "internalExchangeCode",
    "rearrangement",
    "vertexInstanceState",
    "stack",
    "constant",
    "hostExchangeCode",
    "hostMessage",
    "vertexFieldData",
    "globalMessage",
    NULL, /* PVA_INK_OF_OTHERS */
    "multiple",
    "instrumentationResults", /* PVA_INK_OF_PROFILER */
    "outputEdge",
    "controlId",
    "globalExchangeCode",
    "copyDescriptor",
    "vectorListDescriptor",
    "globalExchangePacketHeader",
    "dwarf",
    "hostExchangePacketHeader",
};

PvaInk pva_category_ink(PvaReport *report, guint32 category) {
  const char *name = pva_categories_name(pva_report_categories(report, NULL), category);
  if (!name)
    return PVA_INK_NTH(0);
  for (guint i = 0; i < G_N_ELEMENTS(known); i++)
    if (g_strcmp0(name, known[i]) == 0)
      return PVA_INK_NTH(i);
  /* A device's few categories have the same ids in every report. */
  return PVA_INK_NTH(pva_report_has(report, PVA_HAS_VERTICES) ? G_N_ELEMENTS(known) + pva_text_key(name) % N_SPARE_INKS
                                                              : category);
}

static gboolean is_taken(PvaInk ink, const PvaInk *inks, guint n_inks) {
  for (guint i = 0; i < n_inks; i++)
    if (inks[i] == ink)
      return TRUE;
  return ink == PVA_INK_OF_OTHERS;
}

void pva_choose_tensor_inks(PvaReport *report, const char *const *names, guint n_names, PvaInk *inks) {
  /* A buffer of XLA's that is called "constant" is only one of that category. */
  const PvaCategories *categories =
      pva_report_has(report, PVA_HAS_VERTICES) ? pva_report_categories(report, NULL) : NULL;
  for (guint i = 0; i < n_names; i++) {
    guint32 category = pva_categories_find(categories, names[i]);
    inks[i] = category == PVA_NONE ? PVA_INK_NONE : pva_category_ink(report, category);
  }
  for (guint i = 0, next = 0; i < n_names; i++)
    for (; inks[i] == PVA_INK_NONE; next++)
      if (next > 2 * n_names || !is_taken(PVA_INK_NTH(next), inks, n_names))
        inks[i] = PVA_INK_NTH(next);
}
