/* A table as text, for the clipboard or a file. The text is made on the loader thread. */
#pragma once

#include <adwaita.h>

#include "widgets/table/table-request.h"
#include "widgets/table/table-source.h"

/* Copies what the list shows, with tabs: its columns, and the rows that are unfolded. */
void ts_table_copy(GtkWidget *owner, const TsTableSource *source);
void ts_table_copy_row(GtkWidget *owner, const TsTableSource *source, guint position);
/* Writes CSV: every column and every level, sorted and filtered as `view` says. Where messages are translated, the
 * question of `origin` is asked again in the source's words. Tells the user how that went. */
void ts_table_save(GtkWidget *owner, const PvaTable *table, const PvaTableView *view, const TsTableRequest *origin,
                   GFile *file);
