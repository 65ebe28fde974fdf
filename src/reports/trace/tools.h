/* The toolbar of the Trace page.
 *
 * Signals:
 *   "changed" ()      the view, or what ts_trace_tools_describe() gives
 *   "arranged" ()     how two reports are set out
 *   "collapsed" (gboolean all)
 */
#pragma once

#include "pva/analysis/trace/scene.h"
#include "reports/session.h"
#include "widgets/stepper.h"

typedef enum { TS_TRACE_FLAME, TS_TRACE_FLAT, TS_TRACE_NAMES, TS_TRACE_COMPILER } TsTraceView;

#define TS_TYPE_TRACE_TOOLS (ts_trace_tools_get_type())
G_DECLARE_FINAL_TYPE(TsTraceTools, ts_trace_tools, TS, TRACE_TOOLS, AdwBin)

TsTraceTools *ts_trace_tools_new(TsSession *session);
TsTraceView ts_trace_tools_get_view(TsTraceTools *self);
/* Sets what pva_scene_new() reads, apart from `mode`. The caller clears the query. */
void ts_trace_tools_describe(TsTraceTools *self, PvaQuery *query);
gboolean ts_trace_tools_is_stacked(TsTraceTools *self);
gboolean ts_trace_tools_is_locked(TsTraceTools *self);
TsRowStepper *ts_trace_tools_get_stepper(TsTraceTools *self);
/* Offers only what means something for this scene, which may be NULL, in the chosen view. */
void ts_trace_tools_fit(TsTraceTools *self, const PvaScene *scene);
/* Resets the options that would hide a step on this IPU, or with PVA_NONE on any. */
void ts_trace_tools_uncover(TsTraceTools *self, guint32 device);
