#include "widgets/status.h"

#include <glib/gi18n.h>

#include "pva/analysis/summary/recording.h"
#include "widgets/controls.h"
#include "widgets/messages.h"
#include "widgets/style.h"

#define MAX_TITLE_CHARS 70
/* The height from which it has an icon and large type. */
#define ROOMY_EMS 34

struct _TsStatus {
  GtkWidget parent_instance;
  GtkWidget *page;
  char *message;
  char *copied;
  const char *icon_name;
  guint tick;
};

G_DEFINE_FINAL_TYPE(TsStatus, ts_status, GTK_TYPE_WIDGET)

const char *ts_status_get_message(TsStatus *self) {
  return self->message;
}

static gboolean suit_height(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TsStatus *self = TS_STATUS(widget);
  gboolean is_roomy = gtk_widget_get_height(widget) >= ROOMY_EMS * ts_widget_theme(widget).em;
  self->tick = 0;
  adw_status_page_set_icon_name(ADW_STATUS_PAGE(self->page), is_roomy ? self->icon_name : NULL);
  (is_roomy ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(self->page, "compact");
  return G_SOURCE_REMOVE;
}

static GtkSizeRequestMode get_request_mode(GtkWidget *widget) {
  return gtk_widget_get_request_mode(TS_STATUS(widget)->page);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline) {
  gtk_widget_measure(TS_STATUS(widget)->page, orientation, for_size, minimum, natural, NULL, NULL);
}

/* No widget may be changed while it is laid out. */
static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  TsStatus *self = TS_STATUS(widget);
  gtk_widget_allocate(self->page, width, height, -1, NULL);
  if (!self->tick)
    self->tick = gtk_widget_add_tick_callback(widget, suit_height, NULL, NULL);
}

static void dispose(GObject *object) {
  ts_widget_unparent_children(GTK_WIDGET(object));
  g_clear_pointer(&TS_STATUS(object)->message, g_free);
  g_clear_pointer(&TS_STATUS(object)->copied, g_free);
  G_OBJECT_CLASS(ts_status_parent_class)->dispose(object);
}

static void ts_status_class_init(TsStatusClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  GTK_WIDGET_CLASS(klass)->get_request_mode = get_request_mode;
  GTK_WIDGET_CLASS(klass)->measure = measure;
  GTK_WIDGET_CLASS(klass)->size_allocate = size_allocate;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "status");
}

static void ts_status_init(TsStatus *self) {
  self->page = g_object_new(ADW_TYPE_STATUS_PAGE, "css-classes", (const char *[]){"compact", NULL}, NULL);
  gtk_widget_set_parent(self->page, GTK_WIDGET(self));
  g_object_set(self, "hexpand", TRUE, "vexpand", TRUE, NULL);
}

static void copy(TsStatus *self) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), self->copied);
  ts_toast(GTK_WIDGET(self), _("Copied"));
}

/* The first of several sentences is the title, if it is short. */
static void set_texts(TsStatus *self) {
  const char *stop = strstr(self->message, ". ");
  gboolean has_title = stop && g_utf8_pointer_to_offset(self->message, stop) <= MAX_TITLE_CHARS;
  g_autofree char *title = g_strndup(self->message, has_title ? stop - self->message : 0);
  g_autofree char *description = g_markup_escape_text(has_title ? stop + 2 : self->message, -1);
  g_object_set(self->page, "title", title, "description", description, NULL);
}

GtkWidget *ts_status_new(const char *message, gboolean is_failure) {
  TsStatus *self = g_object_new(TS_TYPE_STATUS, NULL);
  char *setting = pva_recording_setting(message);
  self->message = g_utf8_make_valid(message, -1);
  self->copied = setting || !is_failure ? setting : g_strdup(self->message);
  self->icon_name = is_failure ? "dialog-warning-symbolic" : "dialog-information-symbolic";
  set_texts(self);
  if (!self->copied)
    return GTK_WIDGET(self);
  GtkWidget *button = ts_button_new(setting ? _("Copy Setting") : _("Copy Message"), NULL, G_CALLBACK(copy), self);
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
  if (setting)
    gtk_box_append(box, ts_paragraph_new(setting, "setting", "selectable", TRUE, "can-focus", FALSE, "halign",
                                         GTK_ALIGN_CENTER, NULL));
  gtk_widget_set_halign(button, GTK_ALIGN_CENTER);
  gtk_box_append(box, button);
  adw_status_page_set_child(ADW_STATUS_PAGE(self->page), GTK_WIDGET(box));
  return GTK_WIDGET(self);
}
