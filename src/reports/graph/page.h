/* What the files of the Graph page share. */
#pragma once

#include "pva/analysis/graph/details.h"
#include "pva/analysis/graph/drawing-request.h"
#include "reports/views.h"
#include "widgets/chart/chart.h"
#include "widgets/facts-view.h"
#include "widgets/paint/graph/graph-painter.h"
#include "widgets/pending.h"
#include "widgets/table/table-view.h"

/* Where the view goes when the next drawing comes. */
typedef enum {
  TS_MOVE_STAY,   /* the selected box stays where it is on screen */
  TS_MOVE_WHOLE,  /* everything is in view */
  TS_MOVE_REVEAL, /* the selected box is in view, and large enough to read */
} TsGraphViewMove;

typedef struct {
  GtkWidget *box;
  TsChart *sides[2];
  int sizes[2][2]; /* the last width and height of each */
  gboolean is_following;
  gboolean has_toggled; /* the last click was on a plus or minus */
  guint32 awaited;      /* a box to reveal once there is room to do it in, or 0 */
} TsGraphCharts;

typedef struct {
  GtkWidget *bar, *comparison_bar;
  GtkDropDown *source, *shading, *grouping, *direction, *spacing, *reach, *pass, *arrangement;
  GtkCheckButton *constants, *parameters, *shapes, *folds, *lock;
  GtkToggleButton *focus, *details;
  GtkWidget *search, *count, *steps, *passes, *earlier, *later, *changes;
  PvaShading shadings[PVA_MAX_SHADINGS];
  gboolean is_updating;
} TsGraphTools;

typedef struct {
  GtkNotebook *tabs;
  TsFactsView *facts;
  TsTableView *connections, *list;
  PvaSlot details_slot, list_slot;
  PvaTable *listed;           /* what a search found, or else the operations; NULL while that is being worked out */
  GArray *matches;            /* items; NULL without a search */
  guint position;             /* the row of `listed` that was last stepped to, or PVA_NONE */
  int awaited_step;           /* to take when `listed` comes */
  gboolean keeps_connections; /* the selection was made in that table, so it stays */
} TsGraphPanel;

typedef struct {
  TsSession *session;
  TsPending *pending;
  PvaDrawingRequest request; /* what is wanted; its diagram is the drawing's */
  PvaDrawing *drawing;       /* what is on screen; NULL at first */
  gboolean is_waiting;       /* for the drawing that `request` describes */
  TsGraphViewMove move;
  TsGraphTarget target; /* what is selected in the drawing */
  guint side;           /* the chart that was used last */
  PvaShading shading;
  TsGraphCharts charts;
  TsGraphTools tools;
  TsGraphPanel panel;
} TsGraphPage;

/* page.c. Apart from the first, these do nothing until there is a drawing. */
void ts_graph_ask(TsGraphPage *page, TsGraphViewMove move);
void ts_graph_select(TsGraphPage *page, TsGraphTarget target);
/* Selects an item and brings it into view, opening what it lies in. */
void ts_graph_go_to(TsGraphPage *page, guint32 item);
/* Opens or closes the selected box. One that holds nothing closes the box around it. */
void ts_graph_toggle(TsGraphPage *page);
void ts_graph_expand(TsGraphPage *page, PvaExpansion expansion);
/* Where the selection leads on other pages. */
PvaLink ts_graph_link(const TsGraphPage *page);

GtkWidget *ts_graph_charts_new(TsGraphPage *page);
/* Shows the page's drawing in place of `old`, which may be NULL. */
void ts_graph_charts_show(TsGraphPage *page, const PvaDrawing *old);
/* Paints again with the page's selection, matches and shading. */
void ts_graph_charts_mark(TsGraphPage *page);
void ts_graph_charts_reveal(TsGraphPage *page, guint32 box);
/* Follows the controls for two charts. */
void ts_graph_charts_arrange(TsGraphPage *page);

/* Sets the request's options to those that were remembered. */
GtkWidget *ts_graph_tools_new(TsGraphPage *page);
/* Fills the drop-downs for a new diagram, and chooses the page's shading. */
void ts_graph_tools_offer(TsGraphPage *page);
/* Follows the selection, the focus and the search. */
void ts_graph_tools_update(TsGraphPage *page);

GtkWidget *ts_graph_panel_new(TsGraphPage *page);
void ts_graph_panel_clear(TsGraphPanel *panel);
void ts_graph_panel_describe(TsGraphPage *page);
/* Follows the diagram, the search and the shading. */
void ts_graph_panel_list(TsGraphPage *page);
/* Goes to the next or the previous of the listed items. */
void ts_graph_panel_step(TsGraphPage *page, int direction);
