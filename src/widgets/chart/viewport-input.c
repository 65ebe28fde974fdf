#include "widgets/chart/viewport-input.h"

#include <math.h>

#include "widgets/links.h"
#include "widgets/settings.h"

#define ZOOM_PER_NOTCH 1.3
#define PIXELS_PER_NOTCH 60
#define DRAG_THRESHOLD 4

typedef struct {
  TsViewport *viewport;
  double x; /* the pointer; NAN when it is elsewhere */
  double y;
  double dragged_x; /* how much of the drag has been applied */
  double dragged_y;
  gboolean is_dragging;
  gboolean is_banding;
  double pinch_scale;
} Input;

static gboolean has_listener(Input *input, const char *signal) {
  return g_signal_has_handler_pending(input->viewport, g_signal_lookup(signal, TS_TYPE_VIEWPORT), 0, FALSE);
}

static gboolean holds(gpointer controller, GdkModifierType modifier) {
  return (gtk_event_controller_get_current_event_state(controller) & modifier) != 0;
}

static TsYMode y_mode(Input *input) {
  TsPainter *painter = ts_viewport_get_painter(input->viewport);
  return painter ? painter->y_mode : TS_Y_FIXED;
}

static void on_motion(GtkEventController *controller, double x, double y, Input *input) {
  input->x = x;
  input->y = y;
  ts_viewport_hover(input->viewport, input->is_dragging ? NAN : x, y);
}

static void on_leave(GtkEventController *controller, Input *input) {
  on_motion(controller, NAN, NAN, input);
}

static void zoom_at_pointer(Input *input, double x_factor, double y_factor) {
  if (isnan(input->x))
    ts_viewport_zoom_by(input->viewport, x_factor, y_factor);
  else
    ts_viewport_zoom_at(input->viewport, x_factor, y_factor, input->x, input->y);
}

/* The wheel zooms or scrolls, as the user prefers, and with Ctrl does the other. With Shift, or over the left margin,
 * it works on the vertical axis. */
static gboolean on_scroll(GtkEventControllerScroll *controller, double dx, double dy, Input *input) {
  TsFrame frame;
  if (!ts_viewport_get_frame(input->viewport, &frame))
    return FALSE;
  if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE) {
    dx /= PIXELS_PER_NOTCH / 2.0;
    dy /= PIXELS_PER_NOTCH / 2.0;
  }
  TsYMode mode = y_mode(input);
  gboolean is_vertical =
      holds(controller, GDK_SHIFT_MASK) || (input->x < frame.area.x && (mode == TS_Y_ZOOM || mode == TS_Y_SCROLL));
  gboolean scrolls = holds(controller, GDK_CONTROL_MASK) != ts_settings_is("wheel", "scroll");
  double factor = pow(ZOOM_PER_NOTCH, -dy);
  if (fabs(dx) > fabs(dy))
    ts_viewport_pan(input->viewport, -dx * PIXELS_PER_NOTCH, 0);
  else if (is_vertical && mode == TS_Y_ZOOM && !scrolls)
    zoom_at_pointer(input, 1, factor);
  else if (is_vertical || scrolls)
    ts_viewport_pan(input->viewport, mode == TS_Y_FIXED ? -dy * PIXELS_PER_NOTCH : 0, -dy * PIXELS_PER_NOTCH);
  else
    zoom_at_pointer(input, factor, 1);
  return TRUE;
}

static void on_drag_begin(GtkGestureDrag *drag, double x, double y, Input *input) {
  input->dragged_x = input->dragged_y = 0;
  input->is_dragging = FALSE;
  input->is_banding = holds(drag, GDK_SHIFT_MASK);
  gtk_widget_grab_focus(GTK_WIDGET(input->viewport));
}

static TsRect band_of(GtkGestureDrag *drag, Input *input, const TsFrame *frame, double dx, double dy) {
  double x;
  double y;
  gtk_gesture_drag_get_start_point(drag, &x, &y);
  TsRect band = {MIN(x, x + dx), MIN(y, y + dy), MAX(fabs(dx), 1), fabs(dy)};
  if (y_mode(input) == TS_Y_FIXED || y_mode(input) == TS_Y_SCROLL || band.height < DRAG_THRESHOLD * 2) {
    band.y = frame->area.y;
    band.height = frame->area.height;
  }
  return band;
}

static void on_drag_update(GtkGestureDrag *drag, double dx, double dy, Input *input) {
  TsFrame frame;
  input->is_dragging |= hypot(dx, dy) > DRAG_THRESHOLD;
  if (!input->is_dragging || !ts_viewport_get_frame(input->viewport, &frame))
    return;
  gtk_gesture_set_state(GTK_GESTURE(drag), GTK_EVENT_SEQUENCE_CLAIMED);
  if (input->is_banding) {
    TsRect band = band_of(drag, input, &frame, dx, dy);
    ts_viewport_set_band(input->viewport, &band);
    return;
  }
  gtk_widget_set_cursor_from_name(GTK_WIDGET(input->viewport), "grabbing");
  ts_viewport_pan(input->viewport, dx - input->dragged_x, dy - input->dragged_y);
  input->dragged_x = dx;
  input->dragged_y = dy;
}

static void on_drag_end(GtkGestureDrag *drag, double dx, double dy, Input *input) {
  TsFrame frame;
  gboolean made_band = input->is_dragging && input->is_banding;
  input->is_dragging = FALSE;
  gtk_widget_set_cursor(GTK_WIDGET(input->viewport), NULL);
  ts_viewport_set_band(input->viewport, NULL);
  if (!made_band || !ts_viewport_get_frame(input->viewport, &frame))
    return;
  TsRect band = band_of(drag, input, &frame, dx, dy);
  double top = ts_frame_data_y(&frame, band.y);
  double bottom = ts_frame_data_y(&frame, band.y + band.height);
  TsView range = {ts_frame_data_x(&frame, band.x), ts_frame_data_x(&frame, band.x + band.width), MIN(top, bottom),
                  MAX(top, bottom)};
  if (has_listener(input, "range-picked"))
    g_signal_emit_by_name(input->viewport, "range-picked", &range);
  else
    ts_viewport_set_view(input->viewport, range);
}

static void on_released(GtkGestureClick *click, int n_presses, double x, double y, Input *input) {
  TsFrame frame;
  guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click));
  if (button > GDK_BUTTON_SECONDARY || !ts_viewport_get_frame(input->viewport, &frame))
    return;
  g_auto(TsHit) hit = {0};
  gboolean found = ts_painter_hit(ts_viewport_get_painter(input->viewport), &frame, x, y, &hit);
  guint flags = (holds(click, GDK_CONTROL_MASK) ? TS_PICK_EXTEND : 0) | (n_presses == 2 ? TS_PICK_DOUBLE : 0);
  g_signal_emit_by_name(input->viewport, "picked", found ? &hit : NULL, flags);
  if (found && button == GDK_BUTTON_SECONDARY)
    ts_link_popup(GTK_WIDGET(input->viewport), hit.link, NULL, x, y);
}

static void on_pinch_begin(GtkGesture *pinch, GdkEventSequence *sequence, Input *input) {
  input->pinch_scale = 1;
  gtk_gesture_set_state(pinch, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_pinch(GtkGesture *pinch, double scale, Input *input) {
  if (scale <= 0)
    return;
  double x;
  double y;
  if (gtk_gesture_get_bounding_box_center(pinch, &x, &y))
    ts_viewport_zoom_at(input->viewport, scale / input->pinch_scale, 1, x, y);
  else
    zoom_at_pointer(input, scale / input->pinch_scale, 1);
  input->pinch_scale = scale;
}

static void step(Input *input, int dx, int dy, GdkModifierType state) {
  if (has_listener(input, "stepped"))
    g_signal_emit_by_name(input->viewport, "stepped", dx, dy,
                          state & (GDK_SHIFT_MASK | GDK_CONTROL_MASK) ? TS_PICK_EXTEND : 0);
  else
    ts_viewport_pan(input->viewport, -dx * PIXELS_PER_NOTCH, -dy * PIXELS_PER_NOTCH);
}

static gboolean on_key(GtkEventController *controller, guint key, guint code, GdkModifierType state, Input *input) {
  key = gdk_keyval_to_lower(key);
  gboolean is_arrow = key >= GDK_KEY_Left && key <= GDK_KEY_Down;
  if (state & GDK_ALT_MASK || (state & GDK_CONTROL_MASK && !is_arrow))
    return FALSE;
  gboolean is_vertical = state & GDK_SHIFT_MASK && key >= GDK_KEY_a && key <= GDK_KEY_z;
  double stride = gtk_widget_get_width(GTK_WIDGET(input->viewport)) / 8.0;
  double page = gtk_widget_get_height(GTK_WIDGET(input->viewport)) / 2.0;
  if (is_arrow) {
    step(input, (key == GDK_KEY_Right) - (key == GDK_KEY_Left), (key == GDK_KEY_Down) - (key == GDK_KEY_Up), state);
  } else if (key == GDK_KEY_w || key == GDK_KEY_s || key == GDK_KEY_plus || key == GDK_KEY_equal ||
             key == GDK_KEY_minus) {
    double factor = key == GDK_KEY_s || key == GDK_KEY_minus ? 1 / ZOOM_PER_NOTCH : ZOOM_PER_NOTCH;
    zoom_at_pointer(input, is_vertical ? 1 : factor, is_vertical ? factor : 1);
  } else if (key == GDK_KEY_a || key == GDK_KEY_d) {
    double sign = key == GDK_KEY_a ? 1 : -1;
    ts_viewport_pan(input->viewport, is_vertical ? 0 : sign * stride, is_vertical ? sign * page / 2 : 0);
  } else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down) {
    ts_viewport_pan(input->viewport, 0, key == GDK_KEY_Page_Up ? page : -page);
  } else if (key == GDK_KEY_0 || key == GDK_KEY_Home) {
    ts_viewport_reset(input->viewport);
  } else {
    return FALSE;
  }
  return TRUE;
}

static gpointer attach(Input *input, gpointer controller) {
  gtk_widget_add_controller(GTK_WIDGET(input->viewport), controller);
  return controller;
}

void ts_viewport_add_input(TsViewport *viewport) {
  Input *input = g_new(Input, 1);
  *input = (Input){viewport, NAN, NAN, .pinch_scale = 1};
  g_object_set_data_full(G_OBJECT(viewport), "ts-input", input, g_free);
  g_object_connect(attach(input, gtk_event_controller_motion_new()), "signal::enter", on_motion, input,
                   "signal::motion", on_motion, input, "signal::leave", on_leave, input, NULL);
  g_object_connect(attach(input, gtk_gesture_drag_new()), "signal::drag-begin", on_drag_begin, input,
                   "signal::drag-update", on_drag_update, input, "signal::drag-end", on_drag_end, input, NULL);
  g_object_connect(attach(input, gtk_gesture_zoom_new()), "signal::begin", on_pinch_begin, input,
                   "signal::scale-changed", on_pinch, input, NULL);
  g_signal_connect(attach(input, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)), "scroll",
                   G_CALLBACK(on_scroll), input);
  g_signal_connect(attach(input, gtk_event_controller_key_new()), "key-pressed", G_CALLBACK(on_key), input);
  GtkGestureSingle *click = attach(input, gtk_gesture_click_new());
  gtk_gesture_single_set_button(click, 0);
  g_signal_connect(click, "released", G_CALLBACK(on_released), input);
}
