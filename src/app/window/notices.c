#include "app/window/notices.h"

#include "pva/base/loader.h"
#include "widgets/controls.h"
#include "widgets/paint/painter.h"
#include "widgets/simple-widget.h"

struct _TsNotices {
  GtkBox parent_instance;
  TsSession *session;
  guint n_seen[2];
  GString *warnings; /* not dismissed yet, a line each */
  GtkWidget *warning_strip;
};

static void remove_strip(GtkWidget *strip) {
  TsNotices *self = TS_NOTICES(gtk_widget_get_parent(strip));
  if (strip == self->warning_strip)
    self->warning_strip = NULL;
  gtk_box_remove(GTK_BOX(self), strip);
}

static GtkWidget *add_strip(TsNotices *self, const char *text, const char *icon, GtkWidget *control) {
  GtkBox *strip = g_object_new(GTK_TYPE_BOX, "name", text, "css-classes", (const char *[]){"notice", NULL}, NULL);
  GtkWidget *close = ts_icon_button_new("window-close-symbolic", _("Dismiss"), G_CALLBACK(remove_strip), strip);
  g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
  GtkWidget *label = ts_paragraph_new(lines[0], NULL, "tooltip-text", text, "hexpand", TRUE, "lines", 2, "ellipsize",
                                      PANGO_ELLIPSIZE_END, NULL);
  ts_box_append(strip, gtk_image_new_from_icon_name(icon), label, NULL);
  if (control)
    gtk_box_append(strip, control);
  gtk_box_append(strip, close);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(strip));
  return GTK_WIDGET(strip);
}

void ts_notices_withdraw(TsNotices *self, const char *text) {
  for (GtkWidget *strip = gtk_widget_get_first_child(GTK_WIDGET(self)); strip;
       strip = gtk_widget_get_next_sibling(strip))
    if (g_str_equal(gtk_widget_get_name(strip), text)) {
      remove_strip(strip);
      break;
    }
}

void ts_notices_offer(TsNotices *self, const char *text, GtkWidget *control) {
  ts_notices_withdraw(self, text);
  gtk_widget_add_css_class(add_strip(self, text, "dialog-information-symbolic", control), "information");
}

/* Warnings share one strip, so that a badly damaged report still leaves room for its pages. */
static GtkWidget *make_all_button(const char *warnings) {
  guint n_more = 0;
  for (const char *at = warnings; (at = strchr(at, '\n')); at++)
    n_more++;
  if (n_more == 0)
    return NULL;
  g_autofree char *title = g_strdup_printf(ngettext("%u More", "%u More", n_more), n_more);
  g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
  g_autofree char *spaced = g_strjoinv("\n\n", lines);
  GtkWidget *label = ts_paragraph_new(spaced, NULL, "width-chars", 70, "max-width-chars", 70, NULL);
  return g_object_new(GTK_TYPE_MENU_BUTTON, "label", title, "valign", GTK_ALIGN_CENTER, "popover",
                      ts_popover_new(ts_scroller_new(label, 400)), NULL);
}

static void collect_warnings(gpointer data) {
  TsNotices *self = data;
  if (!self->warning_strip)
    g_string_truncate(self->warnings, 0);
  gsize old_length = self->warnings->len;
  guint n_sides = self->session ? ts_session_count_reports(self->session) : 0;
  for (guint side = 0; side < n_sides; side++) {
    g_auto(GStrv) warnings = pva_report_warnings(ts_session_get_report(self->session, side));
    for (; warnings[self->n_seen[side]]; self->n_seen[side]++) {
      g_autofree char *valid = g_utf8_make_valid(warnings[self->n_seen[side]], -1);
      g_string_append_printf(self->warnings, "%s%s%s", self->warnings->len ? "\n" : "",
                             ts_side_prefix(n_sides == 2, side), g_strdelimit(valid, "\n", ' '));
    }
  }
  if (self->warnings->len == old_length)
    return;
  if (self->warning_strip)
    remove_strip(self->warning_strip);
  self->warning_strip =
      add_strip(self, self->warnings->str, "dialog-warning-symbolic", make_all_button(self->warnings->str));
}

void ts_notices_follow(TsNotices *self, TsSession *session) {
  for (GtkWidget *strip; (strip = gtk_widget_get_first_child(GTK_WIDGET(self)));)
    remove_strip(strip);
  self->session = session;
  self->n_seen[0] = self->n_seen[1] = 0;
  collect_warnings(self);
}

static void clear(TsNotices *self) {
  pva_loader_unwatch(collect_warnings, self);
  g_string_free(self->warnings, TRUE);
}

TS_DEFINE_WIDGET(TsNotices, ts_notices, GTK_TYPE_BOX, clear)

TsNotices *ts_notices_new(void) {
  TsNotices *self = g_object_new(TS_TYPE_NOTICES, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->warnings = g_string_new("");
  pva_loader_watch(collect_warnings, self);
  return self;
}
