#include "app/help/shortcuts.h"

#include "pages/pages.h"

typedef struct {
  const char *title;
  const char *keys;          /* separated by spaces; NULL for a heading */
  const char *action;        /* NULL where a widget handles the keys */
  const char *unlisted_keys; /* which work too */
} Shortcut;

static const Shortcut page_shortcuts[] = {
    {N_("Pages")},
    {N_("Go to a page"), "<Alt>1...<Alt>9 <Alt>0 <Alt>P"},
    {N_("Search or filter"), "<Control>f"},
    {N_("Back"), "<Alt>Left", "report.back", "Back"},
    {N_("Forward"), "<Alt>Right", "report.forward", "Forward"},
    {N_("Leave full-window mode"), "Escape"},
    {N_("Charts")},
    {N_("Zoom in or out"), "w s"},
    {N_("Pan left or right"), "a d"},
    {N_("Zoom vertically"), "<Shift>w <Shift>s"},
    {N_("Scroll vertically"), "Page_Up Page_Down"},
    {N_("Show everything"), "0"},
    {N_("Move the selection"), "Left Right"},
    {N_("Add to the selection"), "<Shift>Left <Shift>Right"},
    {NULL},
};

static const Shortcut window_shortcuts[] = {
    {N_("Reports")},
    {N_("Open a file"), "<Control>o", "win.open"},
    {N_("Open a folder"), "<Control><Shift>o", "win.open-folder"},
    {N_("Open a typed or remote location"), "<Control>l", "win.open-location"},
    {N_("Compare two reports"), "<Control>d", "win.compare"},
    {N_("All reports of the folder"), "<Alt>Up", "win.all-reports"},
    {N_("Reload"), "F5 <Control>r", "win.reload"},
    {N_("Copy a screenshot"), "<Control><Shift>c", "win.copy-screenshot"},
    {N_("Save a screenshot"), "<Control><Shift>s", "win.save-screenshot"},
    {N_("Copy the page as Markdown"), "<Control><Shift>m", "win.copy-page"},
    {N_("General")},
    {N_("Help for this page"), "F1", "app.help"},
    {N_("Larger text"), "<Control>plus", "app.text-larger", "<Control>equal <Control>KP_Add"},
    {N_("Smaller text"), "<Control>minus", "app.text-smaller", "<Control>KP_Subtract"},
    {N_("Normal text size"), "<Control>0", "app.text-normal"},
    {N_("Preferences"), "<Control>comma", "app.preferences"},
    {N_("Keyboard shortcuts"), "<Control>question", "app.shortcuts"},
    {N_("Main menu"), "F10"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close the window"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
    {NULL},
};

static void install(GtkApplication *application, const Shortcut *shortcut) {
  for (; shortcut->title; shortcut++) {
    if (!shortcut->action)
      continue;
    g_autofree char *all = g_strjoin(" ", shortcut->keys, shortcut->unlisted_keys, NULL);
    g_auto(GStrv) keys = g_strsplit(all, " ", -1);
    gtk_application_set_accels_for_action(application, shortcut->action, (const char *const *)keys);
  }
}

void ts_shortcuts_install(GtkApplication *application) {
  install(application, page_shortcuts);
  install(application, window_shortcuts);
  for (guint i = 0; i < TS_N_PAGES; i++) {
    g_autofree char *action = g_strdup_printf("report.page::%s", ts_pages[i]->name);
    g_autofree char *key = g_strdup_printf("<Alt>%c", ts_page_key(ts_pages[i]));
    gtk_application_set_accels_for_action(application, action, (const char *[]){key, NULL});
  }
}

/* Before GTK 4.14, the parts of a GtkShortcutsWindow can be added only as GtkBuilder adds them. */
static void add_part(gpointer parent, gpointer child) {
  GTK_BUILDABLE_GET_IFACE(parent)->add_child(parent, NULL, child, NULL);
}

static gpointer make_section(const char *name, const char *title, const Shortcut *shortcut) {
  gpointer section =
      g_object_new(GTK_TYPE_SHORTCUTS_SECTION, "section-name", name, "title", title, "max-height", 12, NULL);
  while (shortcut->title) {
    gpointer group = g_object_new(GTK_TYPE_SHORTCUTS_GROUP, "title", _(shortcut->title), NULL);
    for (shortcut++; shortcut->keys; shortcut++)
      add_part(group, g_object_new(GTK_TYPE_SHORTCUTS_SHORTCUT, "title", _(shortcut->title), "accelerator",
                                   shortcut->keys, NULL));
    add_part(section, group);
  }
  return section;
}

void ts_shortcuts_show(GtkWindow *parent) {
  GtkWindow *window = g_object_new(GTK_TYPE_SHORTCUTS_WINDOW, "transient-for", parent, "modal", TRUE,
                                   "destroy-with-parent", TRUE, NULL);
  add_part(window, make_section("pages", _("Pages and Charts"), page_shortcuts));
  add_part(window, make_section("window", _("Reports and Windows"), window_shortcuts));
  gtk_window_present(window);
}
