/* A sweep's scatter chart, with a choice of the column for each axis.
 * Emits "picked" (guint row, TsPickFlags flags). */
#pragma once

#include "pva/base/table.h"
#include "widgets/chart/chart.h"

#define TS_TYPE_SWEEP_CHART (ts_sweep_chart_get_type())
G_DECLARE_FINAL_TYPE(TsSweepChart, ts_sweep_chart, TS, SWEEP_CHART, GtkBox)

TsSweepChart *ts_sweep_chart_new(void);
/* `table` is from pva_sweep_table(). The axes that the user chose are kept. */
void ts_sweep_chart_show(TsSweepChart *self, const PvaTable *table);
/* `row` may be PVA_NONE. */
void ts_sweep_chart_select(TsSweepChart *self, guint row);
