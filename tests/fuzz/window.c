/* Uses the real window at random, through the X server's own pointer and keyboard, and then quits it with Ctrl+Q.
 * A crash, a GLib warning or a window that no longer takes input ends it with a failure. Run it with scripts/fuzz,
 * which gives it a display, a home folder and a PATH without programs.
 *
 * Usage: fuzz-window SEED SECONDS FOLDER      FOLDER holds one folder for each report, and gets what is saved. */
#include <X11/extensions/XTest.h>
#include <gdk/x11/gdkx.h>
#include <unistd.h>

#include "app/application.h"
#include "app/display.h"
#include "app/window/window.h"
#include "pages/pages.h"
#include "pva/base/language.h"
#include "widgets/settings.h"

/* SIGALRM ends a step, or the quitting, that takes longer. */
#define TIMEOUT_SECONDS 60
#define STEPS_PER_CHECK 100
#define MAX_TRIES 20

#define PICK(array) (array)[below(G_N_ELEMENTS(array))]

static struct {
  GtkApplication *application;
  Display *display;
  GRand *random;
  const char *folder;
  GPtrArray *reports;
  gint64 end;
  guint n_steps;
  guint n_tries;    /* of the check that is going on, or 0 */
  guint n_arrivals; /* of its click and its key */
  gboolean is_dragging;
  gboolean is_choosing_run;
} fuzz;

static guint below(guint limit) {
  return g_rand_int_range(fuzz.random, 0, MAX(limit, 1));
}

static const char *any_report(void) {
  return fuzz.reports->pdata[below(fuzz.reports->len)];
}

static TsWindow *main_window(void) {
  for (GList *window = gtk_application_get_windows(fuzz.application); window; window = window->next)
    if (TS_IS_WINDOW(window->data))
      return window->data;
  g_error("the window is gone");
}

/* The newest one on screen: a dialog, the help, or the main window. */
static GtkWindow *top_window(void) {
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
    g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
    if (gtk_widget_get_mapped(GTK_WIDGET(window)))
      return window;
  }
  return GTK_WINDOW(main_window());
}

static Window xid_of(gpointer native) {
  return gdk_x11_surface_get_xid(gtk_native_get_surface(native));
}

/* The file dialog would list the user's folders, so the linker sends it here. It is answered a moment later. */
void __wrap_gtk_native_dialog_show(GtkNativeDialog *dialog);
GFile *__wrap_gtk_file_chooser_get_file(GtkFileChooser *dialog);

static void answer_chooser(gpointer dialog) {
  g_signal_emit_by_name(dialog, "response", below(4) ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
}

void __wrap_gtk_native_dialog_show(GtkNativeDialog *dialog) {
  g_timeout_add_once(below(1000), answer_chooser, dialog);
}

GFile *__wrap_gtk_file_chooser_get_file(GtkFileChooser *dialog) {
  static const char *const names[] = {"saved.png", "saved.svg", "saved.pdf", "saved", "absent/saved"};
  return gtk_file_chooser_get_action(dialog) == GTK_FILE_CHOOSER_ACTION_SAVE
             ? g_file_new_build_filename(fuzz.folder, PICK(names), NULL)
             : g_file_new_for_path(any_report());
}

static void set_keys(const char *chord, gboolean is_down) {
  g_auto(GStrv) names = g_strsplit(chord, "+", -1);
  for (GStrv name = names; *name; name++)
    XTestFakeKeyEvent(fuzz.display, XKeysymToKeycode(fuzz.display, XStringToKeysym(*name)), is_down, CurrentTime);
}

static void press(const char *chord) {
  g_print("key %s\n", chord);
  set_keys(chord, TRUE);
  set_keys(chord, FALSE);
}

static void click(guint button) {
  g_print("click %u\n", button);
  fuzz.is_dragging &= button != 1;
  XTestFakeButtonEvent(fuzz.display, button, TRUE, CurrentTime);
  XTestFakeButtonEvent(fuzz.display, button, FALSE, CurrentTime);
}

/* `across` and `down` are fractions of the widget. */
static void point_at(GtkWidget *widget, double across, double down) {
  GtkNative *native = gtk_widget_get_native(widget);
  double x;
  double y;
  double left;
  double top;
  int screen_x;
  int screen_y;
  Window child;
  gtk_native_get_surface_transform(native, &left, &top);
  gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), across * gtk_widget_get_width(widget),
                                   down * gtk_widget_get_height(widget), &x, &y);
  XTranslateCoordinates(fuzz.display, xid_of(native), DefaultRootWindow(fuzz.display), (int)(left + x), (int)(top + y),
                        &screen_x, &screen_y, &child);
  g_print("point at %s %d %d\n", G_OBJECT_TYPE_NAME(widget), screen_x, screen_y);
  XTestFakeMotionEvent(fuzz.display, -1, screen_x, screen_y, CurrentTime);
}

/* Those that react to input. Inside an open menu, they are listed in `in_menu` too. */
static void collect_targets(GtkWidget *widget, GPtrArray *all, GPtrArray *in_menu) {
  if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget))
    return;
  gboolean is_own = g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Ts");
  if (gtk_widget_get_focusable(widget) || is_own || g_str_equal(gtk_widget_get_css_name(widget), "tab") ||
      g_str_equal(gtk_widget_get_css_name(widget), "separator")) {
    for (guint n = is_own && gtk_widget_get_focusable(widget) ? 8 : 1; n > 0; n--)
      g_ptr_array_add(all, widget);
    if (GTK_IS_POPOVER(gtk_widget_get_native(widget)))
      g_ptr_array_add(in_menu, widget);
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    collect_targets(child, all, in_menu);
}

static void point_anywhere(void) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GPtrArray) in_menu = g_ptr_array_new();
  collect_targets(GTK_WIDGET(top_window()), all, in_menu);
  GPtrArray *targets = in_menu->len && below(3) ? in_menu : all;
  GtkWidget *target = targets->len ? targets->pdata[below(targets->len)] : NULL;
  double across = g_rand_double_range(fuzz.random, 0.1, 0.9);
  if (target && !GTK_IS_WINDOW(target))
    point_at(target, across, g_rand_double_range(fuzz.random, 0.1, 0.9));
}

static void use_button(void) {
  static const guint buttons[] = {1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 8, 9};
  const char *modifier = below(8) ? "" : below(2) ? "Control_L" : "Shift_L";
  guint button = PICK(buttons);
  point_anywhere();
  set_keys(modifier, TRUE);
  for (guint n = below(8) ? 1 : 2; n > 0; n--)
    click(button);
  set_keys(modifier, FALSE);
}

static void use_wheel(void) {
  guint button = 4 + below(below(4) ? 2 : 4);
  point_anywhere();
  for (guint n = 1 + below(12); n > 0; n--)
    click(button);
}

static void set_dragging(gboolean is_dragging) {
  g_print("drag %d\n", is_dragging);
  fuzz.is_dragging = is_dragging;
  XTestFakeButtonEvent(fuzz.display, 1, is_dragging, CurrentTime);
}

/* The button stays down during the steps that follow. */
static void drag(void) {
  const char *modifier = below(3) ? "" : "Shift_L";
  point_anywhere();
  set_keys(modifier, TRUE);
  set_dragging(!fuzz.is_dragging);
  set_keys(modifier, FALSE);
  XTestFakeRelativeMotionEvent(fuzz.display, (int)below(200) - 100, (int)below(200) - 100, CurrentTime);
}

static void use_key(void) {
  static const char *const plain[] = {"Left", "Right", "Up",   "Down", "Tab",    "Return",    "space", "Escape", "Home",
                                      "End",  "Prior", "Next", "Menu", "Delete", "BackSpace", "w",     "s",      "a",
                                      "d",    "e",     "f",    "0",    "1",      "7",         "minus", "comma",  "F10"};
  g_autofree char *chord = g_strconcat(below(6) ? "" : "Shift_L+", PICK(plain), NULL);
  press(chord);
}

static void use_shortcut(void) {
  static const char *const chords[] = {"Alt_L+Left",          "Alt_L+Right",         "Control_L+c", "Control_L+c",
                                       "Control_L+Shift_L+c", "Control_L+Shift_L+s", "Control_L+f", "Control_L+a",
                                       "Control_L+o",         "Control_L+d",         "Control_L+l", "Control_L+equal",
                                       "Control_L+minus",     "Control_L+0",         "Control_L+0", "Control_L+comma"};
  press(PICK(chords));
}

static void turn_page(void) {
  g_autofree char *chord = g_strdup_printf("Alt_L+%c", g_ascii_tolower(ts_page_key(ts_pages[below(TS_N_PAGES)])));
  press(chord);
}

static void reload(void) {
  press("F5");
}

/* Opens the title bar's list of runs, or if that is open, chooses from it. */
static void choose_run(void) {
  g_print("choose a run\n");
  GtkWidget *chooser =
      adw_bin_get_child(ADW_BIN(gtk_widget_get_template_child(GTK_WIDGET(main_window()), TS_TYPE_WINDOW, "run")));
  if (!chooser || !gtk_widget_get_mapped(chooser))
    return;
  GtkWidget *list = GTK_WIDGET(gtk_menu_button_get_popover(GTK_MENU_BUTTON(chooser)));
  fuzz.is_choosing_run = !list || !gtk_widget_get_mapped(list);
  double across = g_rand_double_range(fuzz.random, 0.1, 0.9);
  point_at(fuzz.is_choosing_run ? chooser : list, across, g_rand_double_range(fuzz.random, 0.05, 0.5));
  click(1);
}

static void resize(void) {
  int width = 640 + (int)below(1000);
  int height = 400 + (int)below(600);
  g_print("resize %d %d\n", width, height);
  gtk_window_set_default_size(GTK_WINDOW(main_window()), width, height);
}

/* As if the reports had been chosen a while ago and only now were open, whatever is going on in the window. */
static void change_reports(void) {
  static const char *const units[] = {"binary", "decimal", "bytes"};
  GtkWidget *window = GTK_WIDGET(main_window());
  const char *report = any_report();
  guint choice = below(9);
  g_print("change %u %s\n", choice, report);
  if (choice < 3)
    gtk_widget_activate_action(window, "win.open-pair", "(^ay^ay)", report, choice ? "" : any_report());
  else if (choice < 6)
    gtk_widget_activate_action(window, "win.open-side", "(u^ay)", 1, report);
  else if (choice < 7)
    gtk_widget_activate_action(window, "win.swap", NULL);
  else if (choice < 8)
    gtk_widget_activate_action(window, "win.close-side", "u", below(2));
  else
    g_settings_set_string(ts_settings(), "byte-units", PICK(units));
}

static void fill_entries(GtkWidget *widget) {
  if (GTK_IS_ENTRY(widget))
    gtk_editable_set_text(GTK_EDITABLE(widget), any_report());
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    fill_entries(child);
}

/* Random typing could name any folder or host here, so a location is always one of the reports. */
static void answer_dialog(GtkWindow *dialog) {
  g_print("answer a dialog\n");
  fill_entries(GTK_WIDGET(dialog));
  press(below(3) ? "Return" : "Escape");
}

static void act(void) {
  static const struct {
    guint weight;
    void (*run)(void);
  } actions[] = {{37, use_button}, {6, use_wheel}, {6, drag},   {22, use_key},       {8, use_shortcut},
                 {8, turn_page},   {4, reload},    {2, resize}, {4, change_reports}, {3, choose_run}};
  GtkWindow *top = top_window();
  if (ADW_IS_MESSAGE_DIALOG(top)) {
    answer_dialog(top);
  } else if (top != GTK_WINDOW(main_window()) && !below(6)) {
    g_print("close %s\n", G_OBJECT_TYPE_NAME(top));
    gtk_window_close(top);
  } else if (fuzz.is_choosing_run && below(4)) {
    fuzz.is_choosing_run = FALSE;
    choose_run();
  } else {
    guint n = 0;
    for (guint lot = below(100); lot >= actions[n].weight; n++)
      lot -= actions[n].weight;
    actions[n].run();
  }
}

static gboolean count_arrival(GtkEventController *controller, GdkEvent *event, gpointer unused) {
  gboolean is_ours =
      gdk_event_get_event_type(event) == GDK_KEY_PRESS
          ? gdk_key_event_get_keyval(event) == GDK_KEY_Pause
          : gdk_event_get_event_type(event) == GDK_BUTTON_PRESS && gdk_button_event_get_button(event) == 2;
  if (is_ours && gdk_event_get_surface(event) == gtk_native_get_surface(GTK_NATIVE(main_window())))
    fuzz.n_arrivals |= gdk_event_get_event_type(event) == GDK_KEY_PRESS ? 1 : 2;
  return is_ours;
}

/* Closes what is open as a user would, until both a key and a click reach the main window. */
static void check_input(void) {
  GtkWidget *window = GTK_WIDGET(main_window());
  if (fuzz.n_tries++ == MAX_TRIES)
    g_error("the window takes no input");
  if (!g_object_get_data(G_OBJECT(window), "fuzz-counter")) {
    GtkEventController *counter =
        g_object_new(GTK_TYPE_EVENT_CONTROLLER_LEGACY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect(counter, "event", G_CALLBACK(count_arrival), NULL);
    gtk_widget_add_controller(window, counter);
    g_object_set_data(G_OBJECT(window), "fuzz-counter", counter);
  }
  fuzz.n_arrivals = 0;
  set_dragging(FALSE);
  if (top_window() != GTK_WINDOW(window)) {
    gtk_window_close(top_window());
    return;
  }
  press("Escape");
  point_at(window, 0.01, 0.5);
  click(2);
  press("Pause");
}

static gboolean step(gpointer unused) {
  static const guint pauses_in_milliseconds[] = {0, 0, 0, 5, 10, 20, 20, 40, 80, 300};
  gboolean is_over = g_get_monotonic_time() > fuzz.end;
  alarm(TIMEOUT_SECONDS);
  /* There is no window manager to give the focus, or to keep a window that is dragged on the screen. */
  gdk_x11_display_error_trap_push(gdk_display_get_default());
  XMoveWindow(fuzz.display, xid_of(top_window()), 0, 0);
  XSetInputFocus(fuzz.display, xid_of(top_window()), RevertToPointerRoot, CurrentTime);
  gdk_x11_display_error_trap_pop_ignored(gdk_display_get_default());
  if (fuzz.n_tries && fuzz.n_arrivals == 3) {
    fuzz.n_tries = 0;
    if (is_over) {
      press("Control_L+q");
      XSync(fuzz.display, FALSE);
      return G_SOURCE_REMOVE;
    }
  } else if (fuzz.n_tries || is_over || ++fuzz.n_steps % STEPS_PER_CHECK == 0) {
    check_input();
  } else {
    act();
  }
  XSync(fuzz.display, FALSE);
  /* After the input and the frame that it causes. */
  g_timeout_add_full(GDK_PRIORITY_REDRAW + 1, fuzz.n_tries ? 100 : PICK(pauses_in_milliseconds), step, NULL, NULL);
  return G_SOURCE_REMOVE;
}

/* Only Ctrl+Q ends a run, and not the title bar's menu. */
static gboolean keep_window(GtkWindow *window) {
  return TRUE;
}

static void activate(GtkApplication *application) {
  TsWindow *window = ts_application_new_window(application, TRUE);
  ts_window_open(window, any_report(), NULL, ts_pages[below(TS_N_PAGES)]->name);
  g_signal_connect(window, "close-request", G_CALLBACK(keep_window), NULL);
  gtk_window_present(GTK_WINDOW(window));
  g_idle_add(step, NULL);
}

/* Every critical and warning is fatal, but for one that GTK gives by itself when two buttons are down at once. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer unused) {
  g_autofree char *text = g_log_writer_format_fields(level, fields, n_fields, FALSE);
  if (!(level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) ||
      strstr(text, "Broken accounting of active state"))
    return G_LOG_WRITER_HANDLED;
  g_printerr("%s\n", text);
  abort();
}

static int compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int main(int argc, char **argv) {
  g_autoptr(GDir) folder = argc == 4 ? g_dir_open(argv[3], 0, NULL) : NULL;
  pva_language_init();
  if (!folder || !ts_open_display()) {
    g_printerr("Usage: %s SEED SECONDS FOLDER, on an X display of its own\n", argv[0]);
    return 2;
  }
  fuzz.random = g_rand_new_with_seed(g_ascii_strtoull(argv[1], NULL, 10));
  fuzz.end = g_get_monotonic_time() + g_ascii_strtoll(argv[2], NULL, 10) * G_USEC_PER_SEC;
  fuzz.folder = argv[3];
  fuzz.reports = g_ptr_array_new();
  for (const char *name; (name = g_dir_read_name(folder));)
    g_ptr_array_add(fuzz.reports, g_build_filename(fuzz.folder, name, NULL));
  g_ptr_array_sort(fuzz.reports, compare_paths);
  fuzz.display = gdk_x11_display_get_xdisplay(gdk_display_get_default());
  fuzz.application = GTK_APPLICATION(ts_application_new());
  g_log_set_writer_func(write_log, NULL, NULL);
  g_signal_connect(fuzz.application, "activate", G_CALLBACK(activate), NULL);
  g_application_run(G_APPLICATION(fuzz.application), 0, NULL);
  g_print("steps: %u\n", fuzz.n_steps);
  return 0;
}
