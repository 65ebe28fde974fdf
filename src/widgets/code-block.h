/* A few lines of source to copy. Long lines wrap, and the text is never markup. */
#pragma once

#include <adwaita.h>

GtkWidget *ts_code_block_new(const char *code);
void ts_code_block_set(GtkWidget *block, const char *code);
/* Puts text on the clipboard, and says so. */
void ts_copy_text(GtkWidget *widget, const char *text);
