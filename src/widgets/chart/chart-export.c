#include "widgets/chart/chart-export.h"

#include "pva/io/output.h"
#include "widgets/file-dialogs.h"
#include "widgets/messages.h"
#include "widgets/style.h"

#define PNG_SCALE 2
#define BELOW "ts-exported-below"

GBytes *ts_chart_export(TsViewport *viewport, TsFigureFormat format, GError **error) {
  TsFrame frame;
  if (!ts_viewport_get_frame(viewport, &frame)) {
    pva_fail(error, PVA_ERROR_USAGE, _("This chart is empty."));
    return NULL;
  }
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(viewport)));
  TsViewport *below = g_object_get_data(G_OBJECT(viewport), BELOW);
  TsFrame second;
  TsPanel panels[2] = {{ts_viewport_get_painter(viewport), &frame.view, frame.height}};
  TsFigure figure = {frame.theme, gtk_window_get_title(window), frame.width, PNG_SCALE, panels, 1};
  if (below && ts_viewport_get_frame(below, &second))
    panels[figure.n_panels++] = (TsPanel){ts_viewport_get_painter(below), &second.view, second.height};
  return ts_figure_render(&figure, format, error);
}

/* The ending that the user typed decides; `suggested` is for a name that has none of ours. */
static void save_chosen(GtkWidget *viewport, GFile *file, gpointer suggested) {
  g_autofree char *name = g_file_get_basename(file);
  g_autoptr(GError) error = NULL;
  TsFigureFormat format;
  if (!ts_figure_format_of(name, &format))
    ts_figure_format_of(suggested, &format);
  g_autoptr(GBytes) contents = ts_chart_export(TS_VIEWPORT(viewport), format, &error);
  if (contents && pva_write_bytes(file, contents, &error))
    ts_toast(viewport, _("Chart saved"));
  else
    ts_alert(viewport, _("Cannot Save the Chart"), error->message);
}

static void save(GSimpleAction *action, GVariant *ending, gpointer viewport) {
  const TsPainter *painter = ts_viewport_get_painter(viewport);
  char *name =
      g_strconcat(painter && painter->title ? painter->title : _("Chart"), g_variant_get_string(ending, NULL), NULL);
  ts_choose_output(viewport, _("Save Chart"), name, save_chosen, name, g_free);
}

static void copy(GSimpleAction *action, GVariant *unused, gpointer viewport) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) png = ts_chart_export(viewport, TS_FIGURE_PNG, &error);
  g_autoptr(GdkTexture) texture = png ? gdk_texture_new_from_bytes(png, &error) : NULL;
  if (texture)
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(viewport), texture);
  ts_toast(viewport, texture ? _("Chart copied") : error->message);
}

GtkWidget *ts_chart_export_button_new(TsViewport *viewport) {
  static const GActionEntry entries[] = {{"save", save, "s"}, {"copy", copy}};
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GMenu) menu = g_menu_new();
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), viewport);
  g_menu_append(menu, _("_Copy Chart"), "chart.copy");
  g_menu_append(menu, _("Save as _SVG…"), "chart.save::.svg");
  g_menu_append(menu, _("Save as P_DF…"), "chart.save::.pdf");
  g_menu_append(menu, _("Save as _PNG…"), "chart.save::.png");
  GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "ts-save-symbolic", "has-frame", FALSE, "valign",
                                   GTK_ALIGN_CENTER, "tooltip-text", _("Save or copy this chart"), NULL);
  ts_widget_set_accessible_name(button, _("Save or copy this chart"));
  gtk_widget_insert_action_group(button, "chart", G_ACTION_GROUP(actions));
  gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(button), G_MENU_MODEL(menu));
  return button;
}

void ts_chart_export_with(TsViewport *viewport, TsViewport *below) {
  g_object_set_data(G_OBJECT(viewport), BELOW, below);
}

GtkWidget *ts_chart_export_corner_new(GtkWidget *child, TsViewport *viewport) {
  GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", child, NULL);
  GtkWidget *corner = g_object_new(GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END, "margin-end", 6,
                                   "css-classes", (const char *[]){"zoom-controls", NULL}, NULL);
  gtk_box_append(GTK_BOX(corner), ts_chart_export_button_new(viewport));
  gtk_overlay_add_overlay(GTK_OVERLAY(overlay), corner);
  return overlay;
}
