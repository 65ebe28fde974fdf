/* Whether a link would find anything on a page. */
#pragma once

#include "pages/pages.h"

/* For a link that the page accepts; see ts_page_kind_for(). FALSE if the report has no counterpart of it there, as for
 * a step that never ran or a variable that no known operation made. Blocks. */
gboolean ts_page_has_target(const TsPage *page, PvaReport *report, PvaLink link);
