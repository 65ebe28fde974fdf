/* What a diagram's items cost, and how that becomes their colour. */
#pragma once

#include "pva/analysis/graph/drawing.h"

/* Fills in one side's costs from its report, so that they agree with the Operations page. A computation that appears
 * several times counts towards its first caller only. Fails only when cancelled. Blocks. */
gboolean pva_diagram_add_costs(PvaDiagram *diagram, guint side, GError **error);

/* Translated. */
const char *pva_metric_title(const PvaDiagram *diagram, PvaMetric metric);
PvaUnit pva_metric_unit(const PvaDiagram *diagram, PvaMetric metric);
/* Whether its total is above 0 on either side. */
gboolean pva_metric_is_recorded(const PvaDiagram *diagram, PvaMetric metric);

typedef enum { PVA_SHADE_NOTHING, PVA_SHADE_MARKS, PVA_SHADE_COST, PVA_SHADE_CHANGE } PvaShadeKind;

typedef struct {
  PvaShadeKind kind;
  PvaMetric metric; /* also the figure that the boxes show */
} PvaShading;

#define PVA_MAX_SHADINGS (2 * PVA_N_METRICS + 2)

/* Those that the diagram has the figures for, the most useful first. Returns how many. */
guint pva_shadings_list(const PvaDiagram *diagram, PvaShading shadings[PVA_MAX_SHADINGS]);
/* Translated. */
const char *pva_shading_title(const PvaDiagram *diagram, PvaShading shading);
/* An item's cost, or B's less A's. May be missing. */
gint64 pva_shading_value(const PvaDiagram *diagram, PvaShading shading, guint side, guint32 item);
/* The closed box whose value is furthest from 0 on either side, or PVA_NONE; `extreme` gets how far. */
guint32 pva_shading_peak(const PvaDrawing *drawing, PvaShading shading, gint64 *extreme);
