/* tilescope: reads the command line and opens the first window. */
#include <math.h>
#include <stdio.h>

#include "app/application.h"
#include "app/display.h"
#include "app/remote/prompt.h"
#include "app/window/screenshot.h"
#include "pva/base/language.h"
#include "pva/base/loader.h"
#include "pva/base/table-text.h"
#include "pva/io/remote/askpass.h"
#include "widgets/idle.h"
#include "widgets/paint/figure.h"

#define STATUS_FAILED 2

static struct {
  GStrv paths;
  char *page;
  char *screenshot;
  char *size;
  double scale;
  gboolean dark;
  gboolean demo;
  gboolean version;
  int width;
  int height;
  int status;
} launch = {.scale = 1};

static int fail(const char *message) {
  g_autoptr(GString) line = g_string_new("");
  pva_append_printable(line, message);
  fprintf(stderr, "tilescope: %s\n", line->str);
  return launch.status = STATUS_FAILED;
}

static gboolean parse(GStrv *argv, GError **error) {
  const GOptionEntry entries[] = {
      {"page", 0, 0, G_OPTION_ARG_STRING, &launch.page, N_("Start on this page"), "PAGE"},
      {"screenshot", 0, 0, G_OPTION_ARG_FILENAME, &launch.screenshot,
       N_("Save the window once the page has loaded, and exit"), "FILE.png"},
      {"size", 0, 0, G_OPTION_ARG_STRING, &launch.size, N_("The size of the window"), "WxH"},
      {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &launch.scale, N_("Pixels of the screenshot to each of the window’s"), "N"},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &launch.dark, N_("Use the dark theme")},
      {"demo", 0, 0, G_OPTION_ARG_NONE, &launch.demo, N_("Open the demo, a synthetic report")},
      {"version", 0, 0, G_OPTION_ARG_NONE, &launch.version, N_("Print the version")},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &launch.paths},
      {NULL}};
  g_autoptr(GOptionContext) context = g_option_context_new("[REPORT [OTHER]]");
  g_autofree char *help = ts_pages_describe();
  g_option_context_set_summary(context, _("Analyse a Poplar report, an XLA dump or a profile, or compare two."));
  g_option_context_set_description(context, help);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv(context, argv, error))
    return FALSE;
  if (launch.paths && g_strv_length(launch.paths) > (launch.demo ? 0 : 2))
    return pva_fail(error, PVA_ERROR_USAGE, _("Give one report, or two to compare, or --demo."));
  if (launch.page && !ts_page_find(launch.page))
    return pva_fail(error, PVA_ERROR_USAGE, _("There is no page “%s”. %s"), launch.page, help);
  return ts_figure_check_scale(launch.scale, error) &&
         (!launch.size || ts_figure_parse_size(launch.size, &launch.width, &launch.height, error));
}

static void on_failed(GtkWindow *window, const char *message) {
  fail(message);
  g_application_quit(G_APPLICATION(gtk_window_get_application(window)));
}

/* Gives the window's content the screenshot's size. Where it needs more, it gets more in the same proportions, and
 * the screenshot is scaled down. Returns whether it was that size already. */
static gboolean fit_content(GtkWidget *window) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  int width;
  int height;
  gtk_widget_get_size_request(content, &width, &height);
  if (width == gtk_widget_get_width(content) && height == gtk_widget_get_height(content))
    return TRUE;
  double factor =
      MAX((double)gtk_widget_get_width(content) / launch.width, (double)gtk_widget_get_height(content) / launch.height);
  gtk_widget_set_size_request(content, ceil(launch.width * MAX(factor, 1)), ceil(launch.height * MAX(factor, 1)));
  return FALSE;
}

static void take_screenshot(GtkWidget *window, gpointer unused) {
  TsSession *session = ts_window_get_session(TS_WINDOW(window));
  g_autoptr(GFile) file = g_file_new_for_path(launch.screenshot);
  g_autoptr(GError) error = NULL;
  if (launch.status != 0)
    return;
  if (!fit_content(window)) {
    ts_when_idle(window, pva_loader_is_busy, take_screenshot, NULL);
    return;
  }
  g_autoptr(GdkTexture) picture = NULL;
  if (session && launch.page && !g_str_equal(launch.page, ts_session_get_page(session)))
    pva_fail(&error, PVA_ERROR_USAGE, _("This kind of report has no page “%s”."), launch.page);
  else
    picture =
        ts_screenshot_take(window, round(launch.width * launch.scale), round(launch.height * launch.scale), &error);
  if (picture)
    ts_screenshot_save(picture, file, &error);
  if (error)
    fail(error->message);
  g_application_quit(G_APPLICATION(gtk_window_get_application(GTK_WINDOW(window))));
}

static void activate(TsApplication *application) {
  TsWindow *window = ts_application_new_window(GTK_APPLICATION(application), !launch.screenshot);
  if (launch.screenshot)
    ts_view_state_ignore_settings();
  else
    ts_prompt_in_dialogs();
  if (launch.dark)
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_FORCE_DARK);
  if (launch.size)
    g_object_set(window, "default-width", launch.width, "default-height", launch.height, "maximized", FALSE, NULL);
  if (launch.demo)
    ts_window_open_demo(window, launch.page);
  else if (launch.paths)
    ts_window_open(window, launch.paths[0], launch.paths[1], launch.page);
  if (launch.screenshot) {
    g_signal_connect(window, "failed", G_CALLBACK(on_failed), NULL);
    /* Not resizable, so that no window manager fits it to the screen. */
    g_object_set(window, "decorated", FALSE, "resizable", FALSE, NULL);
    gtk_window_get_default_size(GTK_WINDOW(window), &launch.width, &launch.height);
    fit_content(GTK_WIDGET(window));
    ts_when_idle(GTK_WIDGET(window), pva_loader_is_busy, take_screenshot, NULL);
  }
  gtk_window_present(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  pva_askpass_intercept(argc, argv);
  pva_language_init();
  g_set_prgname("tilescope");
  g_auto(GStrv) arguments = g_strdupv(argv);
  g_autoptr(GError) error = NULL;
  if (!parse(&arguments, &error))
    return fail(error->message);
  if (launch.version) {
    printf("tilescope %s\n", PACKAGE_VERSION);
    return 0;
  }
  if (!ts_open_display())
    return fail(_("Cannot open a display. Without one, use tilescope-cli, or run this under xvfb-run."));
  g_autoptr(TsApplication) application = ts_application_new();
  g_signal_connect(application, "activate", G_CALLBACK(activate), NULL);
  g_application_run(G_APPLICATION(application), 0, NULL);
  return launch.status;
}
