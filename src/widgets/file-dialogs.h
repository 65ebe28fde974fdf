/* The desktop's file dialogs. */
#pragma once

#include <adwaita.h>

/* Called with what was chosen, and not on Cancel. If `owner` has left its window, an alert says so instead. */
typedef void (*TsChosen)(GtkWidget *owner, GFile *file, gpointer data);

void ts_choose_report(GtkWidget *owner, gboolean is_folder, TsChosen chosen, gpointer data);
void ts_choose_folder(GtkWidget *owner, const char *title, TsChosen chosen, gpointer data);
/* `name` is the suggestion. `destroy`, which may be NULL, releases `data` in any case. */
void ts_choose_output(GtkWidget *owner, const char *title, const char *name, TsChosen chosen, gpointer data,
                      GDestroyNotify destroy);
/* What pva_report_open() takes for a file: its path, or its URI if it is on another machine. */
char *ts_location_of(GFile *file);
