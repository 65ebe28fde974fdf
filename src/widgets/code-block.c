#include "widgets/code-block.h"

#include <glib/gi18n.h>

#include "widgets/controls.h"
#include "widgets/messages.h"

/* Without a least width, GTK finds it by laying a label out with one character to a line, which is slow. */
#define LEAST_LINE_CHARS 24

void ts_copy_text(GtkWidget *widget, const char *text) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  ts_toast(widget, _("Copied"));
}

static void copy(GtkWidget *label) {
  ts_copy_text(label, gtk_label_get_text(GTK_LABEL(label)));
}

GtkWidget *ts_code_block_new(const char *code) {
  GtkWidget *label = ts_paragraph_new(code, "monospace", "selectable", TRUE, "focusable", FALSE, "hexpand", TRUE,
                                      "width-chars", LEAST_LINE_CHARS, NULL);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(GTK_LABEL(label), attributes);
  GtkWidget *button = ts_icon_button_new("ts-copy-symbolic", _("Copy the code"), G_CALLBACK(copy), label);
  gtk_widget_set_valign(button, GTK_ALIGN_START);
  GtkWidget *block = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, label, button, NULL);
  gtk_widget_add_css_class(block, "code-block");
  return block;
}

void ts_code_block_set(GtkWidget *block, const char *code) {
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(block)), code);
}
