/* What the files of TsTableView share. */
#pragma once

#include "widgets/pending.h"
#include "widgets/table/table-list.h"
#include "widgets/table/table-request.h"
#include "widgets/table/table-view.h"

struct _TsTableView {
  GtkBox parent_instance;
  GtkWidget *toolbar, *filter, *only_changes, *note, *chooser, *more, *scroller, *empty;
  TsPending *pending;
  TsTableList *list;
  PvaTableAsker asker;
  TsTableSource source;
  TsTableRequest wanted; /* a new table that has not come yet, and the row to select */
  TsTableRequest origin; /* the question that the table answers, if that is known */
  TsTableView *twin;     /* weak */
  gboolean is_following; /* while its twin scrolls it */
  TsViewState *state;    /* this and `key` are NULL until ts_table_view_bind() */
  char *key;
  gboolean is_updating;
  gboolean is_refreshing;
};

/* Asks for the table that is wanted, or else the one on screen, as it is now to be sorted, filtered and folded. */
void ts_table_view_refresh(TsTableView *self);
/* The sort order and the filters. The caller frees `filter`. */
PvaTableView ts_table_view_read_controls(TsTableView *self);

/* table-input.c */
void ts_table_view_add_input(TsTableView *self);

/* table-menus.c */
void ts_table_view_add_menus(TsTableView *self);
/* Shows the columns that the user chose last time. */
void ts_table_view_recall_columns(TsTableView *self);
/* At a point of the list. */
void ts_table_view_popup(TsTableView *self, double x, double y);
