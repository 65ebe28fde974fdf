/* The controls above the graph. The second row is for the compiler's passes and for comparisons. */
#include "reports/graph/page.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/style.h"

static const float spacings[] = {0.6F, 1, 1.8F};
static const guint reaches[] = {1, 2, 3, 5, G_MAXINT};

static gboolean is_listening(const TsGraphPage *page) {
  return page->pending && !page->tools.is_updating;
}

static void read_options(TsGraphPage *page) {
  const TsGraphTools *tools = &page->tools;
  PvaDrawingOptions *options = &page->request.options;
  PvaNestingRule grouping = gtk_drop_down_get_selected(tools->grouping);
  page->request.is_new_choice |= grouping != page->request.choice.grouping;
  page->request.choice.grouping = grouping;
  options->is_horizontal = gtk_drop_down_get_selected(tools->direction) == 1;
  options->spacing = spacings[gtk_drop_down_get_selected(tools->spacing)];
  options->reach = reaches[gtk_drop_down_get_selected(tools->reach)];
  options->hides_constants = !gtk_check_button_get_active(tools->constants);
  options->hides_parameters = !gtk_check_button_get_active(tools->parameters);
  options->hides_shapes = !gtk_check_button_get_active(tools->shapes);
  options->folds = gtk_check_button_get_active(tools->folds);
}

static void on_option_changed(TsGraphPage *page) {
  if (!is_listening(page))
    return;
  gboolean was_horizontal = page->request.options.is_horizontal;
  read_options(page);
  gboolean starts_over = was_horizontal != page->request.options.is_horizontal || page->request.options.focus;
  ts_graph_ask(page, starts_over ? TS_MOVE_WHOLE : TS_MOVE_STAY);
}

static void update_pass_buttons(TsGraphTools *tools) {
  guint pass = gtk_drop_down_get_selected(tools->pass);
  gtk_widget_set_sensitive(tools->earlier, pass > 0);
  gtk_widget_set_sensitive(tools->later, pass + 1 < g_list_model_get_n_items(gtk_drop_down_get_model(tools->pass)));
}

static void on_graph_chosen(TsGraphPage *page) {
  if (!is_listening(page))
    return;
  const PvaDiagram *diagram = page->drawing->diagram;
  int source = -1;
  for (guint i = 0; i <= gtk_drop_down_get_selected(page->tools.source); i++)
    source = g_bit_nth_lsf(diagram->sources, source);
  page->request.choice.source = source;
  page->request.choice.pass = diagram->stages ? gtk_drop_down_get_selected(page->tools.pass) : 0;
  page->request.is_new_choice = TRUE;
  update_pass_buttons(&page->tools);
  ts_graph_ask(page, TS_MOVE_WHOLE);
}

static void on_pass_stepped(TsGraphPage *page, GtkWidget *button) {
  guint pass = gtk_drop_down_get_selected(page->tools.pass);
  gtk_drop_down_set_selected(page->tools.pass, button == page->tools.later ? pass + 1 : pass - 1);
}

static const char *shading_key(const PvaDiagram *diagram) {
  return diagram->merge->n_sides == 2 ? "graph.compared-colour" : "graph.colour";
}

static void on_shading_chosen(TsGraphPage *page) {
  if (!is_listening(page))
    return;
  page->shading = page->tools.shadings[gtk_drop_down_get_selected(page->tools.shading)];
  ts_view_state_save(ts_session_get_state(page->session), shading_key(page->drawing->diagram),
                     g_variant_new("(uu)", page->shading.kind, page->shading.metric));
  ts_graph_charts_mark(page);
  ts_graph_panel_list(page);
}

static void on_focus_toggled(TsGraphPage *page) {
  if (!is_listening(page))
    return;
  gboolean focuses = gtk_toggle_button_get_active(page->tools.focus) && page->request.selected != PVA_NONE;
  page->request.options.focus = focuses ? page->request.selected : 0;
  ts_graph_ask(page, focuses ? TS_MOVE_WHOLE : TS_MOVE_REVEAL);
}

static void on_arranged(TsGraphPage *page) {
  if (is_listening(page))
    ts_graph_charts_arrange(page);
}

static void step_on(TsGraphPage *page) {
  ts_graph_panel_step(page, 1);
}

static void step_back(TsGraphPage *page) {
  ts_graph_panel_step(page, -1);
}

static void stop_search(TsGraphPage *page) {
  gtk_editable_set_text(GTK_EDITABLE(page->tools.search), "");
  gtk_widget_grab_focus(GTK_WIDGET(ts_chart_get_viewport(page->charts.sides[page->side])));
}

/* Takes `labels`. The list is left alone if it is the same, so that it can be in use. */
static void fill(GtkDropDown *choice, GStrvBuilder *labels, guint selected) {
  GtkStringList *list = GTK_STRING_LIST(gtk_drop_down_get_model(choice));
  g_auto(GStrv) texts = g_strv_builder_end(labels);
  guint n_old = g_list_model_get_n_items(G_LIST_MODEL(list));
  guint n_same = 0;
  g_strv_builder_unref(labels);
  while (texts[n_same] && g_strcmp0(texts[n_same], gtk_string_list_get_string(list, n_same)) == 0)
    n_same++;
  if (texts[n_same] || n_same < n_old)
    gtk_string_list_splice(list, 0, n_old, (const char *const *)texts);
  gtk_drop_down_set_selected(choice, selected);
}

static void offer_sources(TsGraphTools *tools, const PvaDiagram *diagram) {
  GStrvBuilder *labels = g_strv_builder_new();
  guint selected = 0;
  for (guint source = 0; source < PVA_N_GRAPH_SOURCES; source++)
    if (diagram->sources >> source & 1) {
      g_strv_builder_add(labels, pva_graph_source_title(source));
      selected += source < diagram->source;
    }
  fill(tools->source, labels, selected);
  gtk_widget_set_visible(GTK_WIDGET(tools->source), diagram->sources != 1U << diagram->source);
}

static void offer_shadings(TsGraphPage *page, const PvaDiagram *diagram) {
  PvaShading *shadings = page->tools.shadings;
  GStrvBuilder *labels = g_strv_builder_new();
  g_autoptr(GVariant) stored =
      ts_view_state_get(ts_session_get_state(page->session), shading_key(diagram), G_VARIANT_TYPE("(uu)"));
  guint kind = PVA_NONE;
  guint metric = PVA_NONE;
  guint selected = 0;
  guint count = pva_shadings_list(diagram, shadings);
  if (stored)
    g_variant_get(stored, "(uu)", &kind, &metric);
  for (guint i = 0; i < count; i++) {
    g_strv_builder_add(labels, pva_shading_title(diagram, shadings[i]));
    if (shadings[i].kind == kind && (kind < PVA_SHADE_COST || shadings[i].metric == metric))
      selected = i;
  }
  fill(page->tools.shading, labels, selected);
  page->shading = shadings[selected];
}

static void offer_passes(TsGraphPage *page, const PvaDiagram *diagram) {
  GStrvBuilder *labels = g_strv_builder_new();
  g_strv_builder_add(labels, _("The open graph"));
  for (guint i = 0; diagram->stages && i < diagram->stages->len; i++) {
    g_autofree char *label = g_strdup_printf(_("%u of %u: %s"), i + 1, diagram->stages->len,
                                             g_array_index(diagram->stages, PvaStage, i).title);
    g_strv_builder_add(labels, label);
  }
  fill(page->tools.pass, labels, diagram->stages ? page->request.choice.pass : 0);
  update_pass_buttons(&page->tools);
  gtk_widget_set_visible(page->tools.passes, diagram->stages != NULL);
}

void ts_graph_tools_offer(TsGraphPage *page) {
  TsGraphTools *tools = &page->tools;
  const PvaDiagram *diagram = page->drawing->diagram;
  gboolean has_two = diagram->merge->n_sides == 2;
  g_autofree char *changes = has_two ? pva_item_changes(diagram, 0) : g_strdup(diagram->note);
  tools->is_updating = TRUE;
  offer_sources(tools, diagram);
  offer_shadings(page, diagram);
  offer_passes(page, diagram);
  tools->is_updating = FALSE;
  gtk_label_set_text(GTK_LABEL(tools->changes), changes);
  gtk_widget_set_visible(GTK_WIDGET(tools->arrangement), has_two);
  gtk_widget_set_visible(GTK_WIDGET(tools->lock), has_two);
  gtk_widget_set_visible(tools->comparison_bar, changes || diagram->stages);
  gtk_widget_set_visible(tools->bar, TRUE);
}

void ts_graph_tools_update(TsGraphPage *page) {
  TsGraphTools *tools = &page->tools;
  const TsGraphPanel *panel = &page->panel;
  gboolean focuses = page->request.options.focus != 0;
  tools->is_updating = TRUE;
  gtk_toggle_button_set_active(tools->focus, focuses);
  tools->is_updating = FALSE;
  gtk_widget_set_sensitive(GTK_WIDGET(tools->focus), focuses || page->target.part == TS_GRAPH_BOX);
  gtk_widget_set_visible(GTK_WIDGET(tools->reach), focuses);
  if (!panel->listed)
    return;
  guint count = panel->listed->n_rows;
  PvaText all = pva_exact(PVA_UNIT_COUNT, count);
  g_autofree char *text =
      panel->position != PVA_NONE
          ? g_strdup_printf(_("%s of %s"), pva_exact(PVA_UNIT_COUNT, panel->position + 1).text, all.text)
          : g_strdup_printf(panel->matches ? ngettext("%s match", "%s matches", count)
                                           : ngettext("%s change", "%s changes", count),
                            all.text);
  gtk_label_set_text(GTK_LABEL(tools->count), text);
  gtk_widget_set_visible(tools->steps, panel->matches || (page->drawing->diagram->merge->n_sides == 2 && count > 0));
}

static gpointer add(gpointer box, gpointer child) {
  gtk_box_append(box, child);
  return child;
}

static void on_expand(GSimpleAction *action, GVariant *expansion, gpointer page) {
  ts_graph_expand(page, g_variant_get_int32(expansion));
}

static GtkWidget *make_expand_menu(TsGraphPage *page) {
  static const struct {
    const char *label;
    PvaExpansion expansion;
  } items[] = {
      {N_("_Overview"), PVA_EXPAND_OVERVIEW},
      {N_("Expand All _Scopes"), PVA_EXPAND_SCOPES},
      {N_("Expand _Everything"), PVA_EXPAND_ALL},
      {N_("_Collapse Everything"), PVA_EXPAND_NOTHING},
  };
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  for (guint i = 0; i < G_N_ELEMENTS(items); i++) {
    g_autofree char *action = g_strdup_printf("graph.expand(%d)", items[i].expansion);
    g_menu_append(menu, _(items[i].label), action);
  }
  g_action_map_add_action_entries(G_ACTION_MAP(actions), &(GActionEntry){"expand", on_expand, "i"}, 1, page);
  GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Expand"), "menu-model", menu, NULL);
  gtk_widget_insert_action_group(button, "graph", G_ACTION_GROUP(actions));
  return button;
}

static GtkDropDown *add_choice(TsGraphPage *page, gpointer box, const char *name, const char *key, guint usual,
                               const char *const *labels) {
  GtkDropDown *choice = add(box, ts_choice_new(name, labels, G_CALLBACK(on_option_changed), page));
  gtk_drop_down_set_selected(choice, usual);
  ts_bind_saved(ts_session_get_state(page->session), choice, key);
  return choice;
}

static GtkCheckButton *add_option(TsGraphPage *page, gpointer box, const char *label, const char *key, gboolean usual) {
  GtkCheckButton *option = add(box, ts_option_new(label, usual, G_CALLBACK(on_option_changed), page));
  ts_bind_saved(ts_session_get_state(page->session), option, key);
  return option;
}

static GtkWidget *make_layout_menu(TsGraphPage *page) {
  TsGraphTools *tools = &page->tools;
  const PvaDrawingOptions *usual = &page->request.options;
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  tools->grouping =
      add_choice(page, box, _("Grouping"), "graph.grouping", 0,
                 (const char *[]){_("Group by scope and direction"), _("Group by scope"), _("Do not group"), NULL});
  tools->direction = add_choice(page, box, _("Direction"), "graph.direction", 0,
                                (const char *[]){_("Top to bottom"), _("Left to right"), NULL});
  tools->spacing = add_choice(page, box, _("Spacing"), "graph.spacing", 1,
                              (const char *[]){_("Tight spacing"), _("Normal spacing"), _("Wide spacing"), NULL});
  tools->constants = add_option(page, box, _("Show constants"), "graph.constants", !usual->hides_constants);
  tools->parameters = add_option(page, box, _("Show parameters"), "graph.parameters", !usual->hides_parameters);
  tools->shapes = add_option(page, box, _("Show shapes on edges"), "graph.shapes", !usual->hides_shapes);
  tools->folds = add_option(page, box, _("Backward pass beside the forward pass"), "graph.folds", usual->folds);
  return g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Layout"), "popover", ts_popover_new(box), NULL);
}

static void add_search(TsGraphPage *page, GtkBox *row) {
  TsGraphTools *tools = &page->tools;
  tools->search = add(row, g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Name, type or shape"), "hexpand",
                                        TRUE, "halign", GTK_ALIGN_END, "max-width-chars", 24, NULL));
  ts_widget_set_accessible_name(tools->search, _("Search the graph"));
  g_object_connect(tools->search, "swapped-signal::changed", ts_graph_panel_list, page, "swapped-signal::activate",
                   step_on, page, "swapped-signal::next-match", step_on, page, "swapped-signal::previous-match",
                   step_back, page, "swapped-signal::stop-search", stop_search, page, NULL);
  tools->steps = add(row, g_object_new(GTK_TYPE_BOX, "visible", FALSE, NULL));
  tools->count = add(tools->steps, g_object_new(GTK_TYPE_LABEL, "margin-end", 4, NULL));
  add(tools->steps, ts_icon_button_new("pan-up-symbolic", _("Previous (Shift+N)"), G_CALLBACK(step_back), page));
  add(tools->steps, ts_icon_button_new("pan-down-symbolic", _("Next (N)"), G_CALLBACK(step_on), page));
}

static GtkWidget *make_bar(TsGraphPage *page) {
  TsGraphTools *tools = &page->tools;
  const char *const nothing[] = {NULL};
  GtkBox *row;
  GtkWidget *bar = ts_toolbar_new(&row);
  tools->source = add(row, ts_choice_new(_("Source of the graph"), nothing, G_CALLBACK(on_graph_chosen), page));
  tools->shading = add(row, ts_choice_new(_("Colour by"), nothing, G_CALLBACK(on_shading_chosen), page));
  add(row, make_expand_menu(page));
  add(row, make_layout_menu(page));
  tools->focus = add(row, ts_with_tooltip(g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Focus"), NULL),
                                          _("Show only the selection and its neighbourhood (F)")));
  g_signal_connect_swapped(tools->focus, "toggled", G_CALLBACK(on_focus_toggled), page);
  tools->reach =
      add_choice(page, row, _("How far the neighbourhood reaches"), "graph.reach", 1,
                 (const char *[]){_("1 edge"), _("2 edges"), _("3 edges"), _("5 edges"), _("All the way"), NULL});
  add_search(page, row);
  tools->details = add(row, g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Details"), "active", TRUE, NULL));
  ts_bind_saved(ts_session_get_state(page->session), tools->details, "graph.details");
  return bar;
}

static GtkWidget *make_comparison_bar(TsGraphPage *page) {
  TsGraphTools *tools = &page->tools;
  GtkBox *row;
  GtkWidget *bar = ts_toolbar_new(&row);
  tools->passes = add(row, gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4));
  add(tools->passes, gtk_label_new(_("Compiler pass")));
  tools->earlier = add(tools->passes,
                       ts_icon_button_new("pan-start-symbolic", _("Earlier pass"), G_CALLBACK(on_pass_stepped), page));
  tools->later =
      add(tools->passes, ts_icon_button_new("pan-end-symbolic", _("Later pass"), G_CALLBACK(on_pass_stepped), page));
  tools->pass =
      add(tools->passes, ts_choice_new(_("Compiler pass"), (const char *[]){NULL}, G_CALLBACK(on_graph_chosen), page));
  tools->changes = add(row, g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, NULL));
  tools->arrangement = add(row, ts_choice_new(_("Arrangement"), (const char *[]){_("Side by side"), _("Stacked"), NULL},
                                              G_CALLBACK(on_arranged), page));
  tools->lock = add(row, ts_option_new(_("Lock zoom"), TRUE, G_CALLBACK(on_arranged), page));
  ts_bind_saved(ts_session_get_state(page->session), tools->arrangement, "graph.arrangement");
  ts_bind_saved(ts_session_get_state(page->session), tools->lock, "graph.lock");
  return bar;
}

GtkWidget *ts_graph_tools_new(TsGraphPage *page) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  page->tools.bar = add(box, make_bar(page));
  page->tools.comparison_bar = add(box, make_comparison_bar(page));
  gtk_widget_set_visible(page->tools.bar, FALSE);
  gtk_widget_set_visible(page->tools.comparison_bar, FALSE);
  TsViewState *state = ts_session_get_state(page->session);
  ts_bind(state, page->tools.source, "graph.source");
  ts_bind(state, page->tools.pass, "graph.pass");
  ts_bind(state, page->tools.focus, "graph.focus");
  ts_bind(state, page->tools.search, "graph.search");
  read_options(page);
  ts_graph_charts_arrange(page);
  return box;
}
