/* What lies below the Liveness page's chart: the tabs for the selected steps, and beside them the details of the step
 * and of the selected variable.
 *
 * Signals:
 *   "variable-changed" ()                the user selected a variable, or asked for it to be plotted alone
 *   "step-chosen" (const PvaLink *step)  the user selected a row of the steps
 */
#pragma once

#include "reports/session.h"

#define TS_TYPE_STEP_TABS (ts_step_tabs_get_type())
G_DECLARE_FINAL_TYPE(TsStepTabs, ts_step_tabs, TS, STEP_TABS, AdwBin)

TsStepTabs *ts_step_tabs_new(TsSession *session);
/* For the lists that are not about one step. `scope` is read as pva_live_steps_table() reads it. */
void ts_step_tabs_set_scope(TsStepTabs *self, const PvaQuery *scope);
/* `steps` are those of each report. */
void ts_step_tabs_set_steps(TsStepTabs *self, PvaIdSet *const steps[2]);
/* Opens the tab that lists the tensor, and selects it there; with no link, deselects it. Emits nothing. */
void ts_step_tabs_reveal(TsStepTabs *self, PvaLink tensor, gboolean is_always_live);
/* A tensor, or no link. */
PvaLink ts_step_tabs_get_variable(TsStepTabs *self);
gboolean ts_step_tabs_plots_alone(TsStepTabs *self);
