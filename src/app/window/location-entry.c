#include "app/window/location-entry.h"

#include "pva/base/loader.h"
#include "pva/io/folder.h"
#include "pva/io/remote/host.h"
#include "pva/open/complete.h"
#include "widgets/controls.h"
#include "widgets/file-dialogs.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define MAX_LISTED 200
#define LIST_PIXELS 180

struct _TsLocationEntry {
  GtkBox parent_instance;
  GtkEditable *entry;
  GtkWidget *browser, *up;
  GtkCheckButton *newest_first;
  GArray *completions; /* those on screen; may be NULL */
  GtkListBox *list;
  GtkLabel *hint;
  PvaSlot completing;
  gboolean extends;   /* the open question was asked with Tab */
  gboolean tab_helps; /* until it is known that Tab could add nothing, and so should move the focus */
};

GtkEditable *ts_location_entry_get_editable(TsLocationEntry *self) {
  return self->entry;
}

static void set_text(TsLocationEntry *self, const char *text) {
  gtk_entry_grab_focus_without_selecting(GTK_ENTRY(self->entry));
  gtk_editable_set_text(self->entry, text);
  gtk_editable_set_position(self->entry, -1);
}

static void on_row_activated(TsLocationEntry *self, GtkListBoxRow *row) {
  g_autofree char *text = g_strdup(gtk_widget_get_name(GTK_WIDGET(row)));
  set_text(self, text);
}

static GtkWidget *make_row(const PvaCompletion *completion) {
  g_autofree char *date = pva_format_modified(completion->modified);
  GtkWidget *name = ts_label_new(completion->text + completion->name, NULL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, "margin-start", 6, NULL);
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 12, name,
                              ts_label_new(date, "dim-label numeric", "margin-end", 12, NULL), NULL);
  return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "name", completion->text, NULL);
}

static int by_time(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((*(PvaCompletion *const *)b)->modified, (*(PvaCompletion *const *)a)->modified);
}

static void fill_list(TsLocationEntry *self) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  for (guint i = 0; self->completions && i < self->completions->len; i++)
    g_ptr_array_add(sorted, &g_array_index(self->completions, PvaCompletion, i));
  if (gtk_check_button_get_active(self->newest_first))
    g_ptr_array_sort(sorted, by_time);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  for (guint i = 0; i < MIN(sorted->len, MAX_LISTED); i++)
    gtk_list_box_append(self->list, make_row(sorted->pdata[i]));
}

/* Either may be NULL. Takes `completions`. */
static void show(TsLocationEntry *self, GArray *completions, const char *hint) {
  guint n_left = completions && completions->len > MAX_LISTED ? completions->len - MAX_LISTED : 0;
  g_autofree char *text = n_left
                              ? g_strdup_printf(ngettext("%u more is not listed. Type the start of its name.",
                                                         "%u more are not listed. Type the start of a name.", n_left),
                                                n_left)
                              : g_utf8_make_valid(hint ? hint : "", -1);
  const char *typed = gtk_editable_get_text(self->entry);
  g_autofree char *parent = pva_complete_parent(typed);
  g_clear_pointer(&self->completions, g_array_unref);
  self->completions = completions;
  fill_list(self);
  /* An empty folder keeps the way back. */
  gtk_widget_set_visible(self->browser, completions && (completions->len > 0 || g_str_has_suffix(typed, "/")));
  gtk_widget_set_sensitive(self->up, parent != NULL);
  gtk_label_set_label(self->hint, text);
  gtk_widget_set_visible(GTK_WIDGET(self->hint), *text != '\0');
}

void ts_location_entry_hide_list(TsLocationEntry *self) {
  show(self, NULL, NULL);
}

static void go_up(TsLocationEntry *self) {
  g_autofree char *parent = pva_complete_parent(gtk_editable_get_text(self->entry));
  if (parent)
    set_text(self, parent);
}

static gpointer complete(gpointer typed, GCancellable *cancellable, GError **error) {
  return pva_complete(typed, error);
}

static void completed(gpointer receiver, gpointer typed, gpointer answer, const GError *error) {
  TsLocationEntry *self = receiver;
  g_autoptr(GArray) completions = answer;
  g_autofree char *common = completions ? pva_complete_common(completions) : NULL;
  self->tab_helps = common && !g_str_equal(common, typed);
  if (self->tab_helps && self->extends)
    set_text(self, common);
  else
    show(self, common && !self->tab_helps && completions->len == 1 ? NULL : g_steal_pointer(&completions),
         error ? error->message : NULL);
}

static void ask(TsLocationEntry *self, gboolean extends) {
  static const PvaJob job = {complete, completed, g_free, (GDestroyNotify)g_array_unref};
  const char *typed = gtk_editable_get_text(self->entry);
  g_autofree char *host = pva_complete_needs_host(typed) && !pva_host_is_connected(typed) ? pva_host_name(typed) : NULL;
  g_autofree char *hint =
      host ? g_strdup_printf(extends ? _("Connecting to %s…") : _("Press Tab to list the files on %s."), host) : NULL;
  pva_slot_drop(&self->completing);
  self->extends = extends;
  self->tab_helps = *typed != '\0';
  if (host || !*typed)
    show(self, NULL, hint);
  if (*typed && (!host || extends))
    pva_ask(&self->completing, &job, g_strdup(typed), self);
}

static void on_changed(TsLocationEntry *self) {
  if (gtk_widget_get_focus_child(GTK_WIDGET(self)))
    ask(self, FALSE);
}

static gboolean on_key(TsLocationEntry *self, guint key, guint code, GdkModifierType modifiers) {
  if (modifiers & gtk_accelerator_get_default_mod_mask())
    return FALSE;
  if (key == GDK_KEY_Down && gtk_list_box_get_row_at_index(self->list, 0))
    return gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, 0)));
  if (key != GDK_KEY_Tab)
    return FALSE;
  if (!self->tab_helps)
    show(self, NULL, NULL);
  else if (!self->extends || !self->completing.open)
    ask(self, TRUE);
  return self->tab_helps;
}

static void fill_in(GtkWidget *self, GFile *file, gpointer unused) {
  g_autofree char *location = ts_location_of(file);
  g_autofree char *text = g_utf8_validate(location, -1, NULL) ? g_strdup(location) : g_file_get_uri(file);
  set_text(TS_LOCATION_ENTRY(self), text);
}

/* The desktop's chooser does not know the hosts of ssh, so those are browsed in the list. */
static void browse(TsLocationEntry *self, gboolean is_folder) {
  if (!pva_complete_needs_host(gtk_editable_get_text(self->entry))) {
    ts_choose_report(GTK_WIDGET(self), is_folder, fill_in, NULL);
    return;
  }
  gtk_entry_grab_focus_without_selecting(GTK_ENTRY(self->entry));
  ask(self, TRUE);
}

static void browse_files(TsLocationEntry *self) {
  browse(self, FALSE);
}

static void browse_folders(TsLocationEntry *self) {
  browse(self, TRUE);
}

static void clear(TsLocationEntry *self) {
  g_clear_pointer(&self->completions, g_array_unref);
}

TS_DEFINE_WIDGET(TsLocationEntry, ts_location_entry, GTK_TYPE_BOX, clear)

static GtkWidget *make_browser(TsLocationEntry *self) {
  GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                                     GTK_POLICY_NEVER, "height-request", LIST_PIXELS, "has-frame", TRUE, NULL);
  self->up = ts_icon_button_new("go-up-symbolic", _("Parent Folder"), G_CALLBACK(go_up), self);
  self->newest_first = ts_option_new(_("Newest first"), FALSE, G_CALLBACK(fill_list), self);
  g_object_set(self->newest_first, "hexpand", TRUE, "halign", GTK_ALIGN_END, "focus-on-click", FALSE, NULL);
  GtkWidget *browser = ts_box_new(GTK_ORIENTATION_VERTICAL, 2, scroller,
                                  ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, self->up, self->newest_first, NULL), NULL);
  gtk_widget_set_visible(browser, FALSE);
  return browser;
}

TsLocationEntry *ts_location_entry_new(const char *name) {
  TsLocationEntry *self =
      g_object_new(TS_TYPE_LOCATION_ENTRY, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  GtkEventController *keys = g_object_new(GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  self->entry = g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 48, "activates-default", TRUE, NULL);
  self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  self->browser = make_browser(self);
  self->hint = ts_paragraph_new(NULL, "dim-label", "max-width-chars", 48, "visible", FALSE, NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(self->list), _("Completions"));
  GtkWidget *files = ts_icon_button_new("text-x-generic-symbolic", _("Choose a File"), G_CALLBACK(browse_files), self);
  GtkWidget *folders = ts_icon_button_new("folder-symbolic", _("Choose a Folder"), G_CALLBACK(browse_folders), self);
  ts_box_append(self, ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, self->entry, files, folders, NULL), self->browser,
                self->hint, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self->entry), keys);
  g_signal_connect_swapped(self, "unmap", G_CALLBACK(pva_slot_drop), &self->completing);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(self->entry, "changed", G_CALLBACK(on_changed), self);
  g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);
  gtk_entry_set_placeholder_text(GTK_ENTRY(self->entry), name);
  ts_widget_set_accessible_name(GTK_WIDGET(self->entry), name);
  return self;
}
