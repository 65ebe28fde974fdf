#include "app/display.h"

#include <glob.h>
#include <gtk/gtk.h>

#ifdef GDK_WINDOWING_X11
#include <X11/Xlib.h>
#endif

static gboolean has_gpu(void) {
  glob_t nodes;
  gboolean found = glob("/dev/dri/renderD*", 0, NULL, &nodes) == 0;
  globfree(&nodes);
  return found || g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS);
}

static gboolean display_reaches_gpu(void) {
  if (g_getenv("WAYLAND_DISPLAY"))
    return TRUE;
  gboolean is_direct = FALSE;
#ifdef GDK_WINDOWING_X11
  const char *name = g_getenv("DISPLAY");
  Display *display = name && *name == ':' ? XOpenDisplay(name) : NULL;
  int unused;
  if (display) {
    is_direct = XQueryExtension(display, "DRI3", &unused, &unused, &unused) ||
                XQueryExtension(display, "NV-GLX", &unused, &unused, &unused);
    XCloseDisplay(display);
  }
#endif
  return is_direct;
}

/* Without a session bus, as over `ssh -X`, dconf would drop every change of a preference. */
static void choose_settings_store(void) {
  const char *runtime = g_getenv("XDG_RUNTIME_DIR");
  g_autofree char *socket = runtime ? g_build_filename(runtime, "bus", NULL) : NULL;
  if (!g_getenv("DBUS_SESSION_BUS_ADDRESS") && !(socket && g_file_test(socket, G_FILE_TEST_EXISTS)))
    g_setenv("GSETTINGS_BACKEND", "keyfile", FALSE);
}

gboolean ts_open_display(void) {
  choose_settings_store();
  if (!g_getenv("GSK_RENDERER") && (g_getenv("LIBGL_ALWAYS_SOFTWARE") || !has_gpu() || !display_reaches_gpu())) {
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    /* Otherwise GDK loads the emulator anyway, to choose a visual. */
    if (gtk_get_minor_version() < 16)
      g_setenv("GDK_DEBUG", "gl-disable", FALSE);
    else
      g_setenv("GDK_DISABLE", "gl", FALSE);
  }
  gtk_disable_setlocale();
  return gtk_init_check();
}
