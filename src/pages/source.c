/* The Source page. Its table names lines, and no export holds a file's text. */
#include "pages/pages.h"
#include "pva/analysis/source/listing.h"

const TsPage ts_source_page = {
    .name = "source",
    .titles = {N_("Source")},
    .help = {"source.md"},
    .shows = {PVA_LINK_TENSOR, PVA_LINK_COMPUTE_SET, PVA_LINK_CONTEXT, PVA_LINK_TRACE_STEP, PVA_LINK_STEP_SOURCE},
    .tables = (const TsPageTable[]){{"lines", N_("Lines"), .asker = pva_ask_lines}, {NULL}},
    .tables_read = TS_READS_SELECTION,
};
