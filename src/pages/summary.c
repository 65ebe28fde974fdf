/* The Summary page. */
#include "pva/analysis/summary/summary.h"
#include "pages/pages.h"
#include "pva/analysis/summary/executable.h"

#define OPTIONS(kind) pva_summary_options, pva_summary_join_options, .query.mode = (kind)

static const TsPageTable tables[] = {
    {"overview", N_("Overview"), .facts = pva_summary_facts},
    {"modules", N_("Modules"), pva_summary_modules},
    {"cache-entries", N_("Cache Entries"), pva_summary_cache_entries},
    {"host-tensors", N_("Inputs, Outputs and Weights"), pva_summary_host_tensors},
    {"runs", N_("Runs"), pva_summary_runs},
    {"compilation-options", N_("Compilation Options"), OPTIONS(PVA_OPTION_COMPILATION)},
    {"target-options", N_("Target Options"), OPTIONS(PVA_OPTION_TARGET)},
    {"execution-options", N_("Execution Options"), OPTIONS(PVA_OPTION_EXECUTION)},
    {"properties", N_("Target Properties"), pva_summary_properties},
    {"framework", N_("Framework (framework.json)"), pva_summary_json, .query.text = "framework.json"},
    {"app", N_("Application (app.json)"), pva_summary_json, .query.text = "app.json"},
    {NULL},
};

const TsPage ts_summary_page = {"summary", {N_("Summary")}, {"summary.md"}, .tables = tables};
