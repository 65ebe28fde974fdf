/* The user's source folders and editor. */
#pragma once

#include <adwaita.h>

/* A button with a popover to change them. */
GtkWidget *ts_source_options_new(void);
/* The newest first. */
GStrv ts_source_folders(void);
void ts_source_folders_add(const char *folder);
