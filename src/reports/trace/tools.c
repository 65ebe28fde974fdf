#include "reports/trace/tools.h"

#include "pva/model/trace/compilation.h"
#include "pva/model/words.h"
#include "reports/ipu-order.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/style.h"

#define FOLDS_KEY "trace.folds"

enum { FOLD, BSP, TILE_COUNTS, SECONDS, ONLY_MATCHES, STACKED, LOCKED, N_OPTIONS };

static const struct {
  const char *label;
  const char *key;
  guint flag; /* 0 for how two reports are set out */
  gboolean is_on;
  const char *tooltip;
} options[N_OPTIONS] = {
    [FOLD] = {N_("Fold waits"), NULL, PVA_SCENE_FOLDED, FALSE, N_("Shorten the long stretches in which nothing works")},
    [BSP] = {N_("Tiles"), "trace.bsp", PVA_SCENE_BSP, TRUE, N_("Show each tile’s timeline (BSP)")},
    [TILE_COUNTS] = {N_("Tile counts per step"), "trace.tile-counts", PVA_SCENE_TILE_COUNTS, TRUE},
    [SECONDS] = {N_("Time in place of cycles"), "trace.seconds", PVA_SCENE_IN_SECONDS},
    [ONLY_MATCHES] = {N_("Hide what does not match the search"), "trace.only-matches", PVA_TRACE_ONLY_MATCHES},
    [STACKED] = {N_("One report above the other"), "trace.stacked"},
    [LOCKED] = {N_("Lock zoom"), "trace.locked", 0, TRUE, N_("Zoom and pan both reports together")},
};

struct _TsTraceTools {
  AdwBin parent_instance;
  TsSession *session;
  GtkDropDown *view;
  GtkDropDown *device;
  GtkWidget *order;
  GtkCheckButton *options[N_OPTIONS];
  GtkEditable *search;
  GtkEditable *lane_name;
  TsRowStepper *stepper;
  GtkWidget *menu;
  gboolean has_chosen_folds; /* until then they are folded if waits take most of the time */
  gboolean is_fitting;
};

G_DEFINE_FINAL_TYPE(TsTraceTools, ts_trace_tools, ADW_TYPE_BIN)

TsTraceView ts_trace_tools_get_view(TsTraceTools *self) {
  return gtk_drop_down_get_selected(self->view);
}

static gboolean is_on(TsTraceTools *self, guint option) {
  return gtk_check_button_get_active(self->options[option]);
}

gboolean ts_trace_tools_is_stacked(TsTraceTools *self) {
  return is_on(self, STACKED);
}

gboolean ts_trace_tools_is_locked(TsTraceTools *self) {
  return is_on(self, LOCKED);
}

TsRowStepper *ts_trace_tools_get_stepper(TsTraceTools *self) {
  return self->stepper;
}

void ts_trace_tools_describe(TsTraceTools *self, PvaQuery *query) {
  guint device = gtk_drop_down_get_selected(self->device);
  *query = (PvaQuery){.devices = device > 0 ? pva_id_set_new_one(device - 1) : NULL,
                      .text = g_strstrip(g_strdup(gtk_editable_get_text(self->search))),
                      .lane_name = g_strstrip(g_strdup(gtk_editable_get_text(self->lane_name))),
                      .ipu_order = g_strdup(ts_session_get_ipu_order(self->session))};
  query->flags = (ts_trace_tools_get_view(self) == TS_TRACE_FLAT ? PVA_TRACE_FLAT : 0) |
                 (self->has_chosen_folds ? 0 : PVA_SCENE_FOLDED_IF_IDLE);
  for (guint i = 0; i < N_OPTIONS; i++)
    query->flags |= is_on(self, i) ? options[i].flag : 0;
}

static guint32 count_devices(TsSession *session) {
  guint32 n_devices = 0;
  for (guint side = 0; side < ts_session_count_reports(session); side++)
    n_devices = MAX(n_devices, pva_report_target(ts_session_get_report(session, side))->n_devices);
  return n_devices;
}

void ts_trace_tools_fit(TsTraceTools *self, const PvaScene *scene) {
  TsTraceView view = ts_trace_tools_get_view(self);
  gboolean has_lanes = scene && view != TS_TRACE_NAMES;
  gboolean is_execution = has_lanes && view != TS_TRACE_COMPILER;
  gboolean has_tiles = is_execution && scene->layout->trace->has_tiles;
  gboolean is_comparison = has_lanes && ts_session_count_reports(self->session) > 1;
  gboolean has_devices = view != TS_TRACE_COMPILER && count_devices(self->session) > 1;
  /* The choice counts from 0, so it would misname devices that the profiler numbers otherwise. */
  for (guint32 device = 0; scene && device < count_devices(self->session); device++)
    has_devices &= pva_trace_device_number(scene->layout->trace, device) == device;
  const gboolean applies[N_OPTIONS] = {
      [FOLD] = is_execution,
      [BSP] = has_tiles,
      [TILE_COUNTS] = has_tiles,
      [SECONDS] = is_execution && scene->layout->trace->unit == PVA_UNIT_CYCLES &&
                  pva_report_target(scene->layout->report)->clock_hertz > 0,
      [ONLY_MATCHES] = TRUE,
      [STACKED] = is_comparison,
      [LOCKED] = is_comparison,
  };
  for (guint i = 0; i < N_OPTIONS; i++)
    gtk_widget_set_visible(GTK_WIDGET(self->options[i]), applies[i]);
  gtk_widget_set_visible(GTK_WIDGET(self->device), has_devices);
  gtk_widget_set_visible(self->order, has_devices && has_lanes &&
                                          pva_report_target(scene->layout->report)->device.kind == PVA_DEVICE_IPU);
  gtk_widget_set_visible(self->menu, has_lanes);
  gtk_widget_set_sensitive(GTK_WIDGET(self->search), scene || view == TS_TRACE_NAMES);
  self->is_fitting = TRUE;
  if (is_execution && !self->has_chosen_folds)
    gtk_check_button_set_active(self->options[FOLD], scene->folds != NULL);
  self->is_fitting = FALSE;
}

void ts_trace_tools_uncover(TsTraceTools *self, guint32 device) {
  if (ts_trace_tools_get_view(self) > TS_TRACE_FLAT)
    gtk_drop_down_set_selected(self->view, TS_TRACE_FLAME);
  if (device == PVA_NONE || gtk_drop_down_get_selected(self->device) != device + 1)
    gtk_drop_down_set_selected(self->device, 0);
  if (*gtk_editable_get_text(self->lane_name))
    gtk_editable_set_text(self->lane_name, "");
  if (*gtk_editable_get_text(self->search))
    gtk_check_button_set_active(self->options[ONLY_MATCHES], FALSE);
}

static void on_changed(TsTraceTools *self) {
  g_signal_emit_by_name(self, "changed");
}

static void on_toggled(TsTraceTools *self, GtkCheckButton *option) {
  if (self->is_fitting)
    return;
  self->has_chosen_folds |= option == self->options[FOLD];
  if (option == self->options[FOLD])
    ts_view_state_set(ts_session_get_state(self->session), FOLDS_KEY, g_variant_new_boolean(is_on(self, FOLD)));
  g_signal_emit_by_name(self,
                        option == self->options[STACKED] || option == self->options[LOCKED] ? "arranged" : "changed");
}

static void on_collapse(TsTraceTools *self, GtkWidget *button) {
  gtk_menu_button_popdown(GTK_MENU_BUTTON(self->menu));
  g_signal_emit_by_name(self, "collapsed", gtk_widget_get_prev_sibling(button) == NULL);
}

static GtkDropDown *make_view_choice(TsTraceTools *self) {
  const char *labels[] = {_("Flame Graph"), _("Flat"),
                          ts_session_count_reports(self->session) > 1 ? _("Change by Name") : _("By Name"),
                          _("Compiler"), NULL};
  if (!pva_report_times_compilation(ts_session_get_report(self->session, 0)))
    labels[TS_TRACE_COMPILER] = NULL;
  return ts_choice_new(_("View"), labels, G_CALLBACK(on_changed), self);
}

static GtkDropDown *make_device_choice(TsTraceTools *self) {
  const PvaReport *report = ts_session_get_report(self->session, 0);
  g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_ptr_array_add(labels, g_strdup(pva_word(report, PVA_WORD_ALL_DEVICES)));
  for (guint32 device = 0; device < count_devices(self->session); device++)
    g_ptr_array_add(labels, g_strdup(pva_word_numbered(report, PVA_WORD_DEVICE_NUMBERED, device).text));
  return ts_choice_new(pva_word(report, PVA_WORD_DEVICE), (const char *const *)labels->pdata, G_CALLBACK(on_changed),
                       self);
}

static void on_filtered(TsTraceTools *self) {
  gtk_menu_button_set_label(GTK_MENU_BUTTON(self->menu),
                            *gtk_editable_get_text(self->lane_name) ? _("Options (filtered)") : _("Options"));
  on_changed(self);
}

static void on_filter_left(TsTraceTools *self) {
  gtk_menu_button_popdown(GTK_MENU_BUTTON(self->menu));
}

static GtkWidget *make_menu(TsTraceTools *self) {
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
  GtkBox *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, "margin-top", 4, NULL);
  self->lane_name = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Filter the lanes by name"), NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(self->lane_name), _("Filter the lanes by name"));
  g_object_connect(self->lane_name, "swapped-signal::changed", on_filtered, self, "swapped-signal::stop-search",
                   on_filter_left, self, "swapped-signal::activate", on_filter_left, self, NULL);
  gtk_box_append(box, GTK_WIDGET(self->lane_name));
  for (guint i = TILE_COUNTS; i < LOCKED; i++)
    gtk_box_append(box, GTK_WIDGET(self->options[i]));
  for (guint i = 0; i < 2; i++) {
    GtkWidget *button = gtk_button_new_with_label(i == 0 ? _("Collapse Lanes") : _("Expand Lanes"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_collapse), self);
    gtk_box_append(buttons, button);
  }
  gtk_box_append(box, GTK_WIDGET(buttons));
  return g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Options"), "popover",
                      g_object_new(GTK_TYPE_POPOVER, "child", box, NULL), NULL);
}

static void ts_trace_tools_class_init(TsTraceToolsClass *klass) {
  g_signal_new("changed", TS_TYPE_TRACE_TOOLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("arranged", TS_TYPE_TRACE_TOOLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("collapsed", TS_TYPE_TRACE_TOOLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_BOOLEAN);
}

static void ts_trace_tools_init(TsTraceTools *self) {
  for (guint i = 0; i < N_OPTIONS; i++) {
    self->options[i] = ts_option_new(_(options[i].label), options[i].is_on, G_CALLBACK(on_toggled), self);
    ts_with_tooltip(self->options[i], options[i].tooltip ? _(options[i].tooltip) : NULL);
  }
  self->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search"), "hexpand", TRUE, "halign",
                              GTK_ALIGN_END, "width-chars", 6, "max-width-chars", 24, NULL);
  ts_widget_set_accessible_name(GTK_WIDGET(self->search), _("Search the names of the steps"));
  self->stepper = ts_row_stepper_new(TS_STEP_MATCHES);
  ts_row_stepper_follow_keys(self->stepper, GTK_SEARCH_ENTRY(self->search));
  g_signal_connect_swapped(self->search, "changed", G_CALLBACK(on_changed), self);
}

TsTraceTools *ts_trace_tools_new(TsSession *session) {
  TsTraceTools *self = g_object_new(TS_TYPE_TRACE_TOOLS, NULL);
  TsViewState *state = ts_session_get_state(session);
  GtkBox *row;
  adw_bin_set_child(ADW_BIN(self), ts_toolbar_new(&row));
  self->session = session;
  self->view = make_view_choice(self);
  self->device = make_device_choice(self);
  self->order = ts_ipu_order_new(session);
  self->menu = make_menu(self);
  gpointer controls[] = {self->view,         self->device,          self->order,  self->menu,   self->options[FOLD],
                         self->options[BSP], self->options[LOCKED], self->search, self->stepper};
  for (guint i = 0; i < G_N_ELEMENTS(controls); i++)
    gtk_box_append(row, controls[i]);
  for (guint i = 0; i < N_OPTIONS; i++)
    if (options[i].key)
      ts_bind_saved(state, self->options[i], options[i].key);
  ts_bind(state, self->view, "trace.view");
  ts_bind(state, self->device, "trace.ipu");
  ts_bind(state, self->search, "trace.search");
  ts_bind(state, self->lane_name, "trace.lane-name");
  g_autoptr(GVariant) folds = ts_view_state_get(state, FOLDS_KEY, G_VARIANT_TYPE_BOOLEAN);
  self->has_chosen_folds = folds != NULL;
  gtk_check_button_set_active(self->options[FOLD], folds && g_variant_get_boolean(folds));
  g_signal_connect_object(session, "ipu-order-changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  ts_trace_tools_fit(self, NULL);
  return self;
}
