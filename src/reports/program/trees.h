/* The program tree of one report; or of two, as one list or as two that are locked together or independent. */
#pragma once

#include "pva/analysis/program/matched-table.h"
#include "reports/session.h"
#include "widgets/table/table-view.h"

typedef struct {
  GtkWidget *widget;
  TsTableView *views[2]; /* the second is NULL for a single report */
  GtkWidget *captions[2];
  guint n_shown;
  gboolean is_locked;
} TsTrees;

TsTrees ts_trees_make(TsSession *session);
void ts_trees_show(TsTrees *self, const PvaMatchedTable *matched, const PvaQuestion *question);
void ts_trees_arrange(TsTrees *self, GtkOrientation orientation, gboolean is_locked);
/* Whether two lists are on screen, each with a selection of its own. */
gboolean ts_trees_are_independent(TsTrees *self);

/* These apply to every list. */
void ts_trees_select(TsTrees *self, guint row);
void ts_trees_set_highlights(TsTrees *self, GBytes *highlights);
