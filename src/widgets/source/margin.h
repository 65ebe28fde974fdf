/* A column of figures beside the lines of a source view, each over a bar that shows its share of the highest. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "pva/base/table.h"

#define TS_TYPE_MARGIN (ts_margin_get_type())
G_DECLARE_FINAL_TYPE(TsMargin, ts_margin, TS, MARGIN, GtkSourceGutterRenderer)

/* Shows a column of `figures`, whose first column holds the numbers of the lines. */
TsMargin *ts_margin_new(const PvaTable *figures, guint column);
