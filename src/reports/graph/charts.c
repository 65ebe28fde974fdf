/* The page's one or two charts: what their clicks and keys do, and where their view goes. Both show the same drawing,
 * so an operation lies at the same place in each. */
#include "reports/graph/page.h"
#include "widgets/links.h"

/* In pixels for each unit of the drawing. */
/* Below this, the names of single operations are shortened. */
#define WHOLE_NAMES_SCALE 0.66
#define LEGIBLE_SCALE 0.25 /* for the names of groups */
#define READABLE_SCALE 0.7
#define COMFORTABLE_SCALE 0.9
/* Kept free around a box that is brought into view. */
#define MARGIN 40

static TsViewport *viewport_of(const TsGraphPage *page, guint side) {
  return ts_chart_get_viewport(page->charts.sides[side]);
}

static guint count_sides(const TsGraphPage *page) {
  return page->drawing ? page->drawing->diagram->merge->n_sides : 0;
}

static double scale_of(const TsFrame *frame) {
  return frame->area.width / (frame->view.x1 - frame->view.x0);
}

static gboolean shows_everything(TsViewport *viewport) {
  return !ts_zoom_get(ts_viewport_get_zoom(viewport), &(double){0}, &(double){0});
}

/* Slides a range of `span` that starts at `from` until it holds a box. Of one that is too long it takes the part at
 * `share` of the way. */
static double slide(double from, double span, double start, double length, double share) {
  double margin = CLAMP((span - length) / 2, 0, MARGIN);
  if (length > span)
    return start + (length - span) * share;
  if (start + length < from || start > from + span)
    return start + (length - span) / 2;
  return CLAMP(from, start + length + margin - span, start - margin);
}

static void reveal_in(TsViewport *viewport, const PvaDrawing *drawing, guint32 box) {
  PvaArea area = pva_drawing_box(drawing, box)->area;
  TsFrame frame;
  if (!ts_viewport_get_frame(viewport, &frame))
    return;
  double now = scale_of(&frame);
  double fitting = MIN(frame.area.width / (area.width + MARGIN), frame.area.height / (area.height + MARGIN));
  double scale = MIN(now < READABLE_SCALE ? COMFORTABLE_SCALE : now, MAX(fitting, READABLE_SCALE));
  double width = frame.area.width / scale;
  double height = frame.area.height / scale;
  gboolean is_horizontal = drawing->options.is_horizontal;
  double x = scale == now ? frame.view.x0 : area.x + (area.width - width) / 2;
  double y = scale == now ? frame.view.y0 : area.y + (area.height - height) / 2;
  x = slide(x, width, area.x, area.width, is_horizontal ? 0 : 0.5);
  y = slide(y, height, area.y, area.height, is_horizontal ? 0.5 : 0);
  ts_viewport_set_view(viewport, (TsView){x, x + width, y, y + height});
}

void ts_graph_charts_reveal(TsGraphPage *page, guint32 box) {
  gboolean is_locked = gtk_check_button_get_active(page->tools.lock);
  page->charts.awaited = gtk_widget_get_width(GTK_WIDGET(viewport_of(page, page->side))) > 0 ? 0 : box;
  for (guint side = 0; side < count_sides(page); side++)
    if (side == page->side || !is_locked)
      reveal_in(viewport_of(page, side), page->drawing, box);
}

static void follow(TsGraphPage *page, guint leader) {
  TsFrame frame;
  if (page->charts.is_following || count_sides(page) < 2 || !gtk_check_button_get_active(page->tools.lock))
    return;
  page->charts.is_following = TRUE;
  if (shows_everything(viewport_of(page, leader)))
    ts_viewport_reset(viewport_of(page, !leader));
  else if (ts_viewport_get_frame(viewport_of(page, leader), &frame))
    ts_viewport_set_view(viewport_of(page, !leader), frame.view);
  page->charts.is_following = FALSE;
}

/* A resized chart does not move the other, which has not been resized yet. */
static void on_view_changed(TsGraphPage *page, TsViewport *viewport) {
  guint side = viewport == viewport_of(page, 1);
  int size[] = {gtk_widget_get_width(GTK_WIDGET(viewport)), gtk_widget_get_height(GTK_WIDGET(viewport))};
  gboolean is_resized = memcmp(size, page->charts.sizes[side], sizeof size) != 0;
  memcpy(page->charts.sizes[side], size, sizeof size);
  if (!is_resized)
    follow(page, side);
  else if (page->charts.awaited && side + 1 == count_sides(page))
    ts_graph_charts_reveal(page, page->charts.awaited);
}

/* How far the top of the selected box, or of the closed box that it was in, has moved. */
static PvaPoint shift_of_selection(const TsGraphPage *page, const PvaDrawing *old) {
  guint32 before = page->target.part == TS_GRAPH_BOX ? old->box_of[page->request.selected] : 0;
  if (before == PVA_NONE)
    return (PvaPoint){0};
  PvaArea from = pva_drawing_box(old, before)->area;
  PvaArea to = pva_drawing_box(page->drawing, page->target.part == TS_GRAPH_BOX ? page->target.id : 0)->area;
  return (PvaPoint){to.x + to.width / 2 - from.x - from.width / 2, to.y - from.y};
}

/* A graph that is too large to read as a whole opens on the part around the selection. */
static void start_legibly(TsGraphPage *page) {
  gboolean has_box = page->target.part == TS_GRAPH_BOX;
  PvaArea area = pva_drawing_box(page->drawing, has_box ? page->target.id : 0)->area;
  for (guint side = 0; side < count_sides(page); side++) {
    TsFrame frame;
    gboolean is_group = pva_diagram_node(page->drawing->diagram, side, has_box ? page->request.selected : 0) == NULL;
    if (!ts_viewport_get_whole_frame(viewport_of(page, side), &frame) ||
        scale_of(&frame) >= (is_group ? LEGIBLE_SCALE : WHOLE_NAMES_SCALE))
      continue;
    double scale = is_group ? 2 * LEGIBLE_SCALE : READABLE_SCALE;
    double x = area.x + area.width / 2;
    double width = frame.area.width / scale;
    double height = frame.area.height / scale;
    ts_viewport_set_view(viewport_of(page, side),
                         (TsView){x - width / 2, x + width / 2, area.y - height / 2, area.y + height / 2});
  }
}

void ts_graph_charts_show(TsGraphPage *page, const PvaDrawing *old) {
  gboolean is_same = old && old->diagram == page->drawing->diagram;
  PvaPoint by = is_same ? shift_of_selection(page, old) : (PvaPoint){0};
  gboolean has_box = page->target.part == TS_GRAPH_BOX;
  page->charts.is_following = TRUE;
  page->charts.awaited = 0;
  gtk_widget_set_visible(GTK_WIDGET(page->charts.sides[1]), count_sides(page) == 2);
  for (guint side = 0; side < 2; side++) {
    TsViewport *viewport = viewport_of(page, side);
    TsFrame frame;
    gboolean stays = is_same && page->move != TS_MOVE_WHOLE && ts_viewport_get_frame(viewport, &frame) &&
                     !(page->move == TS_MOVE_STAY && shows_everything(viewport));
    ts_chart_set_painter(page->charts.sides[side],
                         side < count_sides(page) ? ts_graph_painter_new(page->drawing, side, page->shading) : NULL);
    if (stays)
      ts_viewport_set_view(viewport, ts_view_shift(frame.view, by.x, by.y));
    else
      ts_viewport_reset(viewport);
  }
  page->charts.is_following = FALSE;
  if (page->move == TS_MOVE_REVEAL && has_box)
    ts_graph_charts_reveal(page, page->target.id);
  else if (!is_same)
    start_legibly(page);
}

void ts_graph_charts_mark(TsGraphPage *page) {
  for (guint side = 0; side < count_sides(page); side++) {
    TsPainter *painter = ts_viewport_get_painter(viewport_of(page, side));
    gboolean is_reshaded = ts_graph_painter_shade(painter, page->shading);
    ts_graph_painter_select(painter, page->target);
    ts_graph_painter_set_matches(painter, page->panel.matches);
    ts_viewport_redraw(viewport_of(page, side), is_reshaded);
  }
}

void ts_graph_charts_arrange(TsGraphPage *page) {
  gboolean is_stacked = gtk_drop_down_get_selected(page->tools.arrangement) == 1;
  gtk_orientable_set_orientation(GTK_ORIENTABLE(page->charts.box),
                                 is_stacked ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  follow(page, page->side);
}

/* The first click of a double one on a plus or minus has already done the work. */
static void on_picked(TsGraphPage *page, const TsHit *hit, TsPickFlags flags, TsViewport *viewport) {
  TsGraphTarget target = ts_graph_target(hit);
  gboolean is_expander = target.part == TS_GRAPH_EXPANDER;
  gboolean is_double = (flags & TS_PICK_DOUBLE) != 0;
  gboolean was_selected = page->target.part == TS_GRAPH_BOX && page->target.id == target.id;
  if (is_double && page->charts.has_toggled)
    return;
  page->side = viewport == viewport_of(page, 1);
  page->charts.has_toggled = is_expander;
  target.part = is_expander ? TS_GRAPH_BOX : target.part;
  ts_graph_select(page, target);
  if (is_expander || (is_double && was_selected && target.part == TS_GRAPH_BOX &&
                      pva_nesting_can_open(page->drawing->diagram->nesting, page->request.selected)))
    ts_graph_toggle(page);
}

static void go_to_box(TsGraphPage *page, guint32 box) {
  if (box != PVA_NONE && box != 0)
    ts_graph_go_to(page, pva_drawing_box(page->drawing, box)->item);
}

static void on_stepped(TsGraphPage *page, int dx, int dy, TsPickFlags flags, TsViewport *viewport) {
  if (!page->drawing)
    return;
  page->side = viewport == viewport_of(page, 1);
  const PvaBox *box = page->target.part == TS_GRAPH_BOX ? pva_drawing_box(page->drawing, page->target.id) : NULL;
  guint32 from = box ? page->target.id : 0;
  go_to_box(page, !box || (box->is_open && dx + dy > 0)
                      ? pva_drawing_first_within(page->drawing, page->side, from)
                      : pva_drawing_neighbour(page->drawing, page->side, from, dx, dy));
}

static gboolean on_key(TsGraphPage *page, guint key, guint code, GdkModifierType state, GtkEventController *keys) {
  GtkWidget *viewport = gtk_event_controller_get_widget(keys);
  TsFrame frame;
  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK) || !ts_viewport_get_frame(TS_VIEWPORT(viewport), &frame))
    return FALSE;
  const PvaBox *box = page->target.part == TS_GRAPH_BOX ? pva_drawing_box(page->drawing, page->target.id) : NULL;
  key = gdk_keyval_to_lower(key);
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    ts_graph_toggle(page);
  else if (key == GDK_KEY_n)
    ts_graph_panel_step(page, state & GDK_SHIFT_MASK ? -1 : 1);
  else if (key == GDK_KEY_f && gtk_widget_get_sensitive(GTK_WIDGET(page->tools.focus)))
    gtk_toggle_button_set_active(page->tools.focus, !gtk_toggle_button_get_active(page->tools.focus));
  else if (key == GDK_KEY_BackSpace && box)
    go_to_box(page, box->parent);
  else if (key == GDK_KEY_Escape && page->target.part != TS_GRAPH_NOTHING)
    ts_graph_select(page, (TsGraphTarget){0});
  else if ((key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)) && box)
    ts_link_popup(viewport, ts_graph_link(page), NULL, CLAMP(ts_frame_x(&frame, box->area.x), 0, frame.width),
                  CLAMP(ts_frame_y(&frame, box->area.y), 0, frame.height));
  else
    return FALSE;
  return TRUE;
}

GtkWidget *ts_graph_charts_new(TsGraphPage *page) {
  page->charts.box = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 8, NULL);
  for (guint side = 0; side < 2; side++) {
    TsChart *chart = page->charts.sides[side] = ts_chart_new();
    TsViewport *viewport = ts_chart_get_viewport(chart);
    GtkEventController *keys = gtk_event_controller_key_new();
    ts_chart_set_decorations(chart, TRUE, FALSE);
    ts_chart_bind(chart, ts_session_get_state(page->session), "graph.chart", side);
    gtk_widget_set_visible(GTK_WIDGET(chart), side < ts_session_count_reports(page->session));
    gtk_accessible_update_property(GTK_ACCESSIBLE(viewport), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   _("The arrow keys select, Enter expands and collapses, F focuses on the selection, "
                                     "W and S zoom, and 0 shows everything."),
                                   -1);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), page);
    gtk_widget_add_controller(GTK_WIDGET(viewport), keys);
    g_object_connect(viewport, "swapped-signal::picked", on_picked, page, "swapped-signal::stepped", on_stepped, page,
                     NULL);
    gtk_box_append(GTK_BOX(page->charts.box), GTK_WIDGET(chart));
  }
  for (guint side = 0; side < 2; side++)
    g_signal_connect_swapped(viewport_of(page, side), "view-changed", G_CALLBACK(on_view_changed), page);
  return page->charts.box;
}
