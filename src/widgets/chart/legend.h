/* A chart's legend, as buttons that hide and show. It remembers hidden entries by name, from painter to painter.
 * Emits "changed". */
#pragma once

#include <adwaita.h>

#include "widgets/paint/painter.h"

#define TS_TYPE_LEGEND (ts_legend_get_type())
G_DECLARE_FINAL_TYPE(TsLegend, ts_legend, TS, LEGEND, GtkWidget)

/* Lists the painter's entries, and marks in the painter those that are hidden. It may be NULL. */
void ts_legend_show(TsLegend *self, TsPainter *painter);
/* The names of the hidden entries; never NULL. */
const char *const *ts_legend_get_hidden(TsLegend *self);
void ts_legend_set_hidden(TsLegend *self, const char *name, gboolean hidden);
