#include "reports/plan/parts.h"

#define LEAST_LINE_CHARS 30

GtkWidget *ts_verdict_view_new(void) {
  GtkWidget *view =
      ts_box_new(GTK_ORIENTATION_VERTICAL, 2, ts_paragraph_new("", "title-3", "width-chars", LEAST_LINE_CHARS, NULL),
                 ts_paragraph_new("", NULL, "width-chars", LEAST_LINE_CHARS, NULL), NULL);
  gtk_widget_add_css_class(view, "plan-verdict");
  return view;
}

void ts_verdict_view_show(GtkWidget *view, const char *headline, PvaTone tone, const char *const *findings) {
  const char *color = tone == PVA_TONE_GOOD ? "success" : tone == PVA_TONE_BAD ? "error" : NULL;
  g_autofree char *text = g_strjoinv(" ", (GStrv)findings);
  g_object_set(gtk_widget_get_first_child(view), "label", headline, "css-classes",
               (const char *[]){"title-3", color, NULL}, NULL);
  g_object_set(gtk_widget_get_last_child(view), "label", text, "visible", *text != 0, NULL);
}
