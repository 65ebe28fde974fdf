/* Steps through some numbered rows, such as the matches of a search, and says which of them is selected.
 * Emits "stepped" (guint row). */
#pragma once

#include <adwaita.h>

#define TS_TYPE_ROW_STEPPER (ts_row_stepper_get_type())
G_DECLARE_FINAL_TYPE(TsRowStepper, ts_row_stepper, TS, ROW_STEPPER, GtkBox)

typedef enum { TS_STEP_MATCHES, TS_STEP_CHANGES } TsStepKind;

TsRowStepper *ts_row_stepper_new(TsStepKind kind);
/* `rows` are guint32, ascending. With NULL the stepper hides. */
void ts_row_stepper_set_rows(TsRowStepper *self, GArray *rows);
/* The rows from 0 to `n_rows` - 1. With PVA_NONE the stepper hides. */
void ts_row_stepper_set_count(TsRowStepper *self, guint n_rows);
/* The selected row, which need not be one of them. */
void ts_row_stepper_set_current(TsRowStepper *self, guint row);
/* Goes `steps` rows on or back, round the ends. With 0, to the first that is not before the current one. */
void ts_row_stepper_step(TsRowStepper *self, int steps);
/* In `entry`, Enter and Ctrl+G step on, Ctrl+Shift+G steps back, and Escape ends the search. */
void ts_row_stepper_follow_keys(TsRowStepper *self, GtkSearchEntry *entry);
