/* Opens a source file in the user's editor. No shell reads its name, and its type never chooses the program. */
#pragma once

#include <gtk/gtk.h>

/* `path` is absolute or remote. The setting "editor-command" names the editor; without it, the desktop's editor for
 * plain text does. */
gboolean ts_editor_open(GtkWidget *widget, const char *path, guint line, GError **error);
/* The words of `command`, with %f and %l replaced in each. Without a %f, the file comes last. */
GStrv ts_editor_arguments(const char *command, const char *file, guint line, GError **error);
