#include "widgets/source/margin.h"

#include <math.h>

#include "pva/base/key-map.h"
#include "widgets/style.h"

#define PADDING 6

struct _TsMargin {
  GtkSourceGutterRenderer parent_instance;
  PvaTable *figures;
  guint column;
  PvaKeyMap rows; /* by the number of a line */
  gint64 highest;
};

G_DEFINE_FINAL_TYPE(TsMargin, ts_margin, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static gboolean is_change(const TsMargin *self) {
  return (self->figures->columns[self->column].flags & PVA_COLUMN_DELTA) != 0;
}

static PangoLayout *lay_out(TsMargin *self, gint64 value) {
  PvaText text = (is_change(self) ? pva_short_signed : pva_short)(self->figures->columns[self->column].unit, value);
  return gtk_widget_create_pango_layout(GTK_WIDGET(self), text.text);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least, int *natural,
                    int *least_baseline, int *natural_baseline) {
  TsMargin *self = TS_MARGIN(widget);
  *least = 0;
  for (guint row = 0; orientation == GTK_ORIENTATION_HORIZONTAL && row < self->figures->n_rows; row++) {
    g_autoptr(PangoLayout) layout = lay_out(self, pva_table_number(self->figures, row, self->column));
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    *least = MAX(*least, width + 2 * PADDING);
  }
  *natural = *least;
}

static void snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot, GtkSourceGutterLines *lines,
                          guint line) {
  TsMargin *self = TS_MARGIN(renderer);
  guint32 row = pva_key_map_get(&self->rows, line + 1);
  gint64 value = row == PVA_NONE ? PVA_MISSING : pva_table_number(self->figures, row, self->column);
  if (value == PVA_MISSING || value == 0)
    return;
  TsTheme theme = ts_widget_theme(GTK_WIDGET(self));
  PvaInk ink = value < 0 ? PVA_INK_BETTER : PVA_INK_WORSE;
  GdkRGBA bar =
      ts_rgba(is_change(self) ? ts_color_fade(ts_theme_ink(&theme, ink), 0.16) : ts_color_fade(theme.accent, 0.28));
  GdkRGBA text = ts_rgba(is_change(self) ? ts_theme_text_ink(&theme, ink) : theme.text);
  g_autoptr(PangoLayout) layout = lay_out(self, value);
  int width = gtk_widget_get_width(GTK_WIDGET(self));
  int y;
  int height;
  int text_width;
  int text_height;
  gtk_source_gutter_lines_get_line_yrange(lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  pango_layout_get_pixel_size(layout, &text_width, &text_height);
  double length = ceil((width - 4) * fabs((double)value) / (double)self->highest);
  gtk_snapshot_append_color(snapshot, &bar, &GRAPHENE_RECT_INIT(width - 2 - length, y + 1, length, height - 2));
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot,
                         &GRAPHENE_POINT_INIT(width - PADDING - text_width, y + floor((height - text_height) / 2.0)));
  gtk_snapshot_append_layout(snapshot, layout, &text);
  gtk_snapshot_restore(snapshot);
}

static void finalize(GObject *object) {
  pva_table_unref(TS_MARGIN(object)->figures);
  pva_key_map_clear(&TS_MARGIN(object)->rows);
  G_OBJECT_CLASS(ts_margin_parent_class)->finalize(object);
}

static void ts_margin_class_init(TsMarginClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GTK_WIDGET_CLASS(klass)->measure = measure;
  GTK_SOURCE_GUTTER_RENDERER_CLASS(klass)->snapshot_line = snapshot_line;
}

static void ts_margin_init(TsMargin *self) {
  gtk_widget_add_css_class(GTK_WIDGET(self), "source-margin");
  ts_widget_follow_theme(GTK_WIDGET(self));
}

TsMargin *ts_margin_new(const PvaTable *figures, guint column) {
  TsMargin *self = g_object_new(TS_TYPE_MARGIN, NULL);
  self->figures = pva_table_ref(figures);
  self->column = column;
  for (guint row = 0; row < figures->n_rows; row++) {
    *pva_key_map_at(&self->rows, pva_table_number(figures, row, 0)) = row;
    self->highest = MAX(self->highest, ABS(pva_add(pva_table_number(figures, row, column), 0)));
  }
  return self;
}
