/* The tables of each page, by the names that `export --table` takes. */
#pragma once

#include "pva/analysis/query.h"

/* With a NULL `name`, the page's main table. `title` is borrowed. An unknown name is answered with the page's names. */
PvaTable *ts_export_table(const char *page, const char *name, const PvaQuestion *question, const char **title,
                          GError **error);
