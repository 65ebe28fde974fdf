#include "pva/analysis/prefetch/prefetch.h"

#include "pva/analysis/graph/sources.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/program/outline.h"
#include "pva/analysis/trace/layout.h"
#include "pva/model/categories.h"
#include "pva/model/debug/debug.h"
#include "pva/model/memory.h"
#include "pva/model/modules.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"

/* A part, or else a function. */
typedef struct {
  const PvaPart *part;
  void (*load)(PvaReport *report);
} Stage;

static void load_operations(PvaReport *report) {
  pva_report_operations(report, NULL, NULL);
}

static void load_graph(PvaReport *report) {
  guint sources = pva_graph_sources(report, NULL);
  if (sources)
    pva_graph_from(report, g_bit_nth_lsf(sources, -1), NULL);
}

static const Stage groups[PVA_N_PREFETCH_GROUPS][9] = {
    {{&pva_memory_part},
     {&pva_categories_part},
     {&pva_liveness_part},
     {&pva_programs_part},
     {&pva_trace_part},
     {&pva_outline_part},
     {.load = load_operations},
     {&pva_plain_layout_part}},
    {{&pva_tensors_part}, {&pva_debug_part}, {.load = load_graph}, {&pva_modules_part}},
};

void pva_prefetch(const PvaQuestion *question, guint group, GCancellable *cancellable) {
  for (const Stage *stage = groups[group]; stage->part || stage->load; stage++) {
    for (guint side = 0; side < question->n_sides && !g_cancellable_is_cancelled(cancellable); side++) {
      if (stage->part)
        pva_report_get(question->reports[side], stage->part, NULL);
      else
        stage->load(question->reports[side]);
    }
  }
}
