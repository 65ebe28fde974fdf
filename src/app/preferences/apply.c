#include "app/preferences/apply.h"

#include <math.h>

#include "app/window/window.h"
#include "pva/base/loader.h"
#include "pva/io/cache/cache.h"
#include "widgets/messages.h"
#include "widgets/settings.h"

#define TEXT_STEP 0.1
#define MIN_TEXT_SCALE 0.5
#define MAX_TEXT_SCALE 3.0
#define USUAL_XFT_DPI (96 * 1024)

static void apply_theme(void) {
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     ts_settings_is("theme", "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                     : ts_settings_is("theme", "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                        : ADW_COLOR_SCHEME_DEFAULT);
}

/* Every font size follows the resolution, in charts too. */
static void apply_text_scale(void) {
  static gboolean is_scaled;
  GtkSettings *desktop = gtk_settings_get_default();
  double scale = g_settings_get_double(ts_settings(), "text-scale");
  int dpi;
  if (is_scaled)
    gtk_settings_reset_property(desktop, "gtk-xft-dpi");
  is_scaled = fabs(scale - 1) > TEXT_STEP / 10;
  g_object_get(desktop, "gtk-xft-dpi", &dpi, NULL);
  if (is_scaled)
    g_object_set(desktop, "gtk-xft-dpi", (int)round((dpi > 0 ? dpi : USUAL_XFT_DPI) * scale), NULL);
}

static void apply_units(void) {
  pva_set_byte_style(ts_settings_is("byte-units", "decimal") ? PVA_BYTES_DECIMAL
                     : ts_settings_is("byte-units", "bytes") ? PVA_BYTES_EXACT
                                                             : PVA_BYTES_BINARY);
}

/* Answers hold figures as text, so the pages are asked again. */
static void on_units_changed(GtkApplication *application) {
  apply_units();
  for (GList *window = gtk_application_get_windows(application); window; window = window->next)
    if (TS_IS_WINDOW(window->data))
      ts_window_refresh(window->data);
}

static void apply_cache_limit(void) {
  pva_cache_set_limit((gint64)g_settings_get_int(ts_settings(), "cache-megabytes") << 20);
}

static gpointer trim(gpointer unused, GCancellable *cancellable, GError **error) {
  pva_cache_trim();
  return GINT_TO_POINTER(TRUE);
}

static void on_cache_limit_changed(void) {
  static const PvaJob job = {trim};
  static PvaSlot slot;
  apply_cache_limit();
  pva_ask(&slot, &job, NULL, NULL);
}

static gpointer clear(gpointer unused, GCancellable *cancellable, GError **error) {
  return g_strdup_printf(_("Cache cleared: %s freed"), pva_short(PVA_UNIT_BYTES, pva_cache_clear()).text);
}

static void cleared(gpointer application, gpointer question, gpointer answer, const GError *error) {
  g_autofree char *message = answer;
  GtkWindow *window = gtk_application_get_active_window(application);
  if (message && window)
    ts_toast(GTK_WIDGET(window), message);
}

static void clear_cache(GSimpleAction *action, GVariant *unused, gpointer application) {
  static const PvaJob job = {clear, cleared, NULL, g_free};
  static PvaSlot slot;
  pva_ask(&slot, &job, NULL, application);
}

static void step_text_scale(GSimpleAction *action, GVariant *unused, gpointer application) {
  int n_steps = g_str_equal(g_action_get_name(G_ACTION(action)), "text-larger") ? 1 : -1;
  double scale = (round(g_settings_get_double(ts_settings(), "text-scale") / TEXT_STEP) + n_steps) * TEXT_STEP;
  g_settings_set_double(ts_settings(), "text-scale", CLAMP(scale, MIN_TEXT_SCALE, MAX_TEXT_SCALE));
}

static void text_normal(GSimpleAction *action, GVariant *unused, gpointer application) {
  g_settings_reset(ts_settings(), "text-scale");
}

void ts_preferences_apply(GtkApplication *application) {
  static const GActionEntry entries[] = {{"text-larger", step_text_scale},
                                         {"text-smaller", step_text_scale},
                                         {"text-normal", text_normal},
                                         {"clear-cache", clear_cache}};
  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries), application);
  g_signal_connect(ts_settings(), "changed::theme", G_CALLBACK(apply_theme), NULL);
  g_signal_connect(ts_settings(), "changed::text-scale", G_CALLBACK(apply_text_scale), NULL);
  g_signal_connect(ts_settings(), "changed::cache-megabytes", G_CALLBACK(on_cache_limit_changed), NULL);
  g_signal_connect_object(ts_settings(), "changed::byte-units", G_CALLBACK(on_units_changed), application,
                          G_CONNECT_SWAPPED);
  apply_theme();
  apply_text_scale();
  apply_cache_limit();
  apply_units();
}
