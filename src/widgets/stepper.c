#include "widgets/stepper.h"

#include "pva/base/units.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define STEPS "ts-steps"

struct _TsRowStepper {
  GtkBox parent_instance;
  TsStepKind kind;
  GtkLabel *label;
  GArray *rows; /* NULL when they are all the numbers below `n_rows` */
  guint n_rows;
  guint current;
};

static guint32 row_at(TsRowStepper *self, guint index) {
  return self->rows ? g_array_index(self->rows, guint32, index) : index;
}

static guint count_before_current(TsRowStepper *self, gboolean *is_among) {
  guint low = 0;
  for (guint high = self->n_rows; low < high;) {
    guint middle = low + (high - low) / 2;
    if (row_at(self, middle) < self->current)
      low = middle + 1;
    else
      high = middle;
  }
  *is_among = low < self->n_rows && row_at(self, low) == self->current;
  return low;
}

static char *describe(TsRowStepper *self) {
  gboolean is_among;
  guint n = self->n_rows;
  PvaText position = pva_exact(PVA_UNIT_COUNT, count_before_current(self, &is_among) + 1);
  PvaText count = pva_exact(PVA_UNIT_COUNT, n);
  if (self->kind == TS_STEP_CHANGES)
    return is_among ? g_strdup_printf(_("Difference %s of %s"), position.text, count.text)
                    : g_strdup_printf(ngettext("%s difference", "%s differences", n), count.text);
  return is_among ? g_strdup_printf(_("%s of %s"), position.text, count.text)
                  : g_strdup_printf(ngettext("%s match", "%s matches", n), count.text);
}

static void update(TsRowStepper *self) {
  g_autofree char *text = describe(self);
  gtk_label_set_label(self->label, text);
}

static void replace_rows(TsRowStepper *self, GArray *rows, guint n_rows) {
  g_autoptr(GArray) old = self->rows;
  self->rows = rows ? g_array_ref(rows) : NULL;
  self->n_rows = n_rows == PVA_NONE ? 0 : n_rows;
  g_object_set(self, "visible", n_rows != PVA_NONE, "sensitive", self->n_rows > 0, NULL);
  update(self);
}

void ts_row_stepper_set_rows(TsRowStepper *self, GArray *rows) {
  replace_rows(self, rows, rows ? rows->len : PVA_NONE);
}

void ts_row_stepper_set_count(TsRowStepper *self, guint n_rows) {
  replace_rows(self, NULL, n_rows);
}

void ts_row_stepper_set_current(TsRowStepper *self, guint row) {
  self->current = row;
  update(self);
}

void ts_row_stepper_step(TsRowStepper *self, int steps) {
  if (self->n_rows == 0)
    return;
  gboolean is_among;
  gint64 n = self->n_rows;
  gint64 index = (gint64)count_before_current(self, &is_among) + steps;
  index -= steps > 0 && !is_among;
  g_signal_emit_by_name(self, "stepped", row_at(self, (index % n + n) % n));
}

static void step_on(TsRowStepper *self) {
  ts_row_stepper_step(self, 1);
}

static void step_back(TsRowStepper *self) {
  ts_row_stepper_step(self, -1);
}

static void clear_search(GtkEditable *entry) {
  gtk_editable_set_text(entry, "");
}

void ts_row_stepper_follow_keys(TsRowStepper *self, GtkSearchEntry *entry) {
  g_object_connect(entry, "swapped-object-signal::activate", step_on, self, "swapped-object-signal::next-match",
                   step_on, self, "swapped-object-signal::previous-match", step_back, self, "signal::stop-search",
                   clear_search, NULL, NULL);
}

static void on_clicked(TsRowStepper *self, GObject *button) {
  ts_row_stepper_step(self, GPOINTER_TO_INT(g_object_get_data(button, STEPS)));
}

static void add_button(TsRowStepper *self, int steps, const char *name) {
  GtkWidget *button =
      ts_icon_button_new(steps < 0 ? "go-up-symbolic" : "go-down-symbolic", name, G_CALLBACK(on_clicked), self);
  if (ABS(steps) > 1) {
    gtk_button_set_label(GTK_BUTTON(button), pva_signed(PVA_UNIT_COUNT, steps).text);
    gtk_widget_remove_css_class(button, "text-button");
    ts_widget_set_accessible_name(button, name);
  }
  g_object_set_data(G_OBJECT(button), STEPS, GINT_TO_POINTER(steps));
  gtk_box_append(GTK_BOX(self), button);
}

static void clear(TsRowStepper *self) {
  g_clear_pointer(&self->rows, g_array_unref);
}

TS_DEFINE_WIDGET(TsRowStepper, ts_row_stepper, GTK_TYPE_BOX, clear, {"stepped", {G_TYPE_UINT}})

TsRowStepper *ts_row_stepper_new(TsStepKind kind) {
  TsRowStepper *self = g_object_new(TS_TYPE_ROW_STEPPER, "visible", FALSE, NULL);
  self->label = ts_label_new(NULL, "numeric", "width-chars", 8, NULL);
  gboolean is_search = kind == TS_STEP_MATCHES;
  self->kind = kind;
  if (is_search)
    add_button(self, -10, _("Ten matches back"));
  add_button(self, -1, is_search ? _("Previous match") : _("Previous difference"));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
  add_button(self, 1, is_search ? _("Next match") : _("Next difference"));
  if (is_search)
    add_button(self, 10, _("Ten matches on"));
  return self;
}
