#include "widgets/term-tooltips.h"

#include <glib/gi18n.h>

#include "widgets/settings.h"

static TsGlossary look_up;
static GtkWidget *last_widget; /* weak */
static char *last_term;

void ts_explain_set_glossary(TsGlossary glossary) {
  look_up = glossary;
}

gboolean ts_explain_in(GtkTooltip *tooltip, GtkWidget *widget, const char *term) {
  const char *meaning = look_up && term && g_settings_get_boolean(ts_settings(), "explanations") ? look_up(term) : NULL;
  if (!meaning)
    return FALSE;
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s</b>\n%s\n<small>%s</small>", term, meaning, _("Press F1 for more."));
  gtk_tooltip_set_markup(tooltip, markup);
  g_set_weak_pointer(&last_widget, widget);
  g_free(last_term);
  last_term = g_strdup(term);
  return TRUE;
}

static gboolean on_query(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip, const char *term) {
  return ts_explain_in(tooltip, widget, term);
}

void ts_explain(GtkWidget *widget, const char *term) {
  gtk_widget_set_has_tooltip(widget, TRUE);
  g_signal_connect_data(widget, "query-tooltip", G_CALLBACK(on_query), g_strdup(term),
                        (GClosureNotify)(GCallback)g_free, 0);
}

const char *ts_explained_term(void) {
  return last_widget && gtk_widget_get_state_flags(last_widget) & GTK_STATE_FLAG_PRELIGHT ? last_term : NULL;
}
