/* The colours of the memory categories, which are the same on every page and in every report. */
#pragma once

#include "pva/base/link.h"
#include "pva/model/report.h"

/* For the rest of a chart, such as "12 other variables". No category has it. */
#define PVA_INK_OF_OTHERS PVA_INK_NTH(13)
/* That of the category instrumentationResults. */
#define PVA_INK_OF_PROFILER PVA_INK_NTH(15)

PvaInk pva_category_ink(PvaReport *report, guint32 category);
/* For the tensors of one chart. One that stands for a category, as `vertexCode` does, gets its colour. Each of the
 * others gets a colour that nothing else in the chart has. */
void pva_choose_tensor_inks(PvaReport *report, const char *const *names, guint n_names, PvaInk *inks);
