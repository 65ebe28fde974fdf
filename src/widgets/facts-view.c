#include "widgets/facts-view.h"

#include "widgets/column-box.h"
#include "widgets/controls.h"
#include "widgets/links.h"
#include "widgets/paint/printable.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"
#include "widgets/term-tooltips.h"

#define MAX_FACTS 400
#define MAX_VALUE_BYTES 2000
#define SIDE_CHARS 10
/* A label that may wrap is laid out four times to be measured, so one this short does not. */
#define UNBROKEN_CHARS 14

struct _TsFactsView {
  AdwBin parent_instance;
  TsPending *pending;
  PvaFactsAsker asker;
  GtkWidget *sections;
  PvaFacts *facts;
  gboolean only_differences;
  gboolean is_pane; /* it scrolls, and may be too narrow to set two reports side by side */
};

static GtkWidget *make_label(const char *text, const char *css_class) {
  g_autofree char *start = ts_printable(text, MAX_VALUE_BYTES);
  GtkWidget *label =
      ts_paragraph_new(start, css_class, "yalign", 0.0, "wrap", g_utf8_strlen(start, -1) > UNBROKEN_CHARS, NULL);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(GTK_LABEL(label), attributes);
  return label;
}

/* A figure breaks only before the part in brackets. */
static void keep_whole(GtkWidget *label) {
  const char *text = gtk_label_get_text(GTK_LABEL(label));
  const char *bracket = strchrnul(text, '(');
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  const guint bounds[] = {0, bracket - text, strlen(text)};
  for (guint i = 0; i < 2; i++) {
    PangoAttribute *attribute = pango_attr_allow_breaks_new(FALSE);
    attribute->start_index = bounds[i];
    attribute->end_index = bounds[i + 1] - (i == 0 && *bracket && bracket > text);
    pango_attr_list_insert(attributes, attribute);
  }
  g_object_set(label, "attributes", attributes, "wrap", *bracket != '\0', "wrap-mode", PANGO_WRAP_WORD, NULL);
}

static gboolean on_link(GtkWidget *label, const char *uri, const PvaLink *link) {
  ts_link_follow(label, *link);
  return TRUE;
}

static void make_link(GtkWidget *label, PvaLink link) {
  g_autofree char *markup = g_markup_printf_escaped("<a href=\"#\">%s</a>", gtk_label_get_label(GTK_LABEL(label)));
  gtk_label_set_markup(GTK_LABEL(label), markup);
  g_signal_connect_data(label, "activate-link", G_CALLBACK(on_link), g_memdup2(&link, sizeof link),
                        (GClosureNotify)(GCallback)g_free, 0);
}

static const char *class_of_ink(PvaInk ink) {
  return ink == PVA_INK_WARNING ? "warning" : ink == PVA_INK_WORSE ? "error" : ink == PVA_INK_BETTER ? "success" : NULL;
}

static GtkWidget *make_value(const PvaFact *fact, PvaCell cell, guint side) {
  PvaText buffer;
  gboolean is_missing = !cell.text && cell.number == PVA_MISSING;
  GtkWidget *label = make_label(pva_fact_format(fact, cell, &buffer), is_missing ? "dim-label"
                                                                      : side     ? NULL
                                                                                 : class_of_ink(fact->ink));
  gtk_widget_set_hexpand(label, TRUE);
  if (!cell.text && !is_missing)
    keep_whole(label);
  if (fact->link.kind != PVA_LINK_NONE && fact->link.side == side && !is_missing)
    make_link(label, fact->link);
  return label;
}

static GtkWidget *make_name(const PvaFact *fact) {
  GtkWidget *label = make_label(fact->label, "dim-label");
  int length = g_utf8_strlen(fact->label, -1);
  if (length > UNBROKEN_CHARS)
    g_object_set(label, "width-chars", UNBROKEN_CHARS, "max-width-chars", 26, "wrap-mode",
                 length > 26 ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD, NULL);
  ts_explain(label, fact->label);
  if (fact->ink == PVA_INK_NONE || class_of_ink(fact->ink))
    return label;
  GtkWidget *box = ts_box_new(GTK_ORIENTATION_HORIZONTAL, 6, ts_swatch_new(fact->ink), label, NULL);
  gtk_widget_set_valign(box, GTK_ALIGN_START);
  return box;
}

/* NULL where the two cannot be subtracted. */
static GtkWidget *make_change(const PvaFact *fact, gboolean is_cost) {
  gint64 delta = pva_unit_is_quantity(fact->unit) ? pva_subtract(fact->other.number, fact->value.number) : PVA_MISSING;
  if (delta == PVA_MISSING)
    return NULL;
  /* Of a share, such as the balance of tiles, less need not be better. */
  const char *verdict = !is_cost || pva_unit_is_quotient(fact->unit) ? NULL : delta < 0 ? "success" : "error";
  GtkWidget *label = make_label(pva_signed(fact->unit, delta).text, verdict);
  keep_whole(label);
  return label;
}

/* A, B and the change, each in a column. These include capacities, of which more is no worse. */
static void add_side_by_side(GtkGrid *grid, int row, const PvaFact *fact, gboolean differs) {
  GtkWidget *change = differs ? make_change(fact, FALSE) : NULL;
  for (guint side = 0; side < 2; side++) {
    GtkWidget *value = make_value(fact, side ? fact->other : fact->value, side);
    g_object_set(value, "wrap", TRUE, "width-chars", SIDE_CHARS, "max-width-chars", SIDE_CHARS, NULL);
    if (side && differs)
      gtk_widget_add_css_class(value, "differs");
    gtk_grid_attach(grid, value, 1 + side, row, 1, 1);
  }
  if (change)
    gtk_grid_attach(grid, change, 3, row, 1, 1);
}

/* The same, each on a line. */
static void add_stacked(GtkGrid *grid, int row, const PvaFact *fact) {
  GtkGrid *lines = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "margin-bottom", 3, NULL);
  GtkWidget *change = make_change(fact, TRUE);
  for (guint side = 0; side < 2; side++) {
    gtk_grid_attach(lines, make_label(side ? _("B") : _("A"), "dim-label"), 0, side, 1, 1);
    gtk_grid_attach(lines, make_value(fact, side ? fact->other : fact->value, side), 1, side, 1, 1);
  }
  if (change)
    gtk_grid_attach(lines, change, 1, 2, 1, 1);
  gtk_grid_attach(grid, GTK_WIDGET(lines), 1, row, 3, 1);
}

/* In a pane, what is equal in a comparison stands once. */
static void add_fact(TsFactsView *self, GtkGrid *grid, int row, const PvaFact *fact) {
  gboolean differs = self->facts->is_comparison && pva_fact_differs(fact);
  if (!fact->label) {
    g_autofree char *both =
        differs && fact->other.text
            ? g_strdup_printf("%s%s%sB: %s", fact->value.text ? "A: " : "", fact->value.text ? fact->value.text : "",
                              fact->value.text ? "\n" : "", fact->other.text)
            : NULL;
    gtk_grid_attach(grid, make_value(fact, both ? PVA_TEXT(both) : fact->value, 0), 0, row, 4, 1);
    return;
  }
  gtk_grid_attach(grid, make_name(fact), 0, row, 1, 1);
  if (self->facts->is_comparison && !self->is_pane)
    add_side_by_side(grid, row, fact, differs);
  else if (differs)
    add_stacked(grid, row, fact);
  else
    gtk_grid_attach(grid, make_value(fact, fact->value, 0), 1, row, 3, 1);
}

static GtkGrid *add_section(TsFactsView *self, const PvaFact *heading) {
  gboolean has_sides = self->facts->is_comparison && !self->is_pane;
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 3, NULL);
  if (heading) {
    GtkWidget *title = make_label(heading->label, "heading");
    if (heading->link.kind != PVA_LINK_NONE)
      make_link(title, heading->link);
    gtk_grid_attach(grid, title, 0, 0, has_sides ? 1 : 4, 1);
  }
  for (int side = 0; has_sides && side < 2; side++)
    gtk_grid_attach(grid, make_label(side ? _("B") : _("A"), "heading"), side + 1, 0, 1, 1);
  gtk_widget_set_parent(GTK_WIDGET(grid), self->sections);
  return grid;
}

static void rebuild(TsFactsView *self) {
  const PvaFacts *facts = self->facts;
  const PvaFact *heading = NULL;
  GtkGrid *grid = NULL;
  ts_widget_unparent_children(self->sections);
  ts_column_box_set_width(TS_COLUMN_BOX(self->sections), facts->is_comparison && !self->is_pane ? 40 : 27);
  for (guint i = 0; i < MIN(facts->facts->len, MAX_FACTS); i++) {
    const PvaFact *fact = pva_facts_nth(facts, i);
    gboolean differs = facts->is_comparison && pva_fact_differs(fact);
    if (fact->is_heading) {
      heading = fact;
      grid = NULL;
    } else if (differs || !facts->is_comparison || !self->only_differences) {
      grid = grid ? grid : add_section(self, heading);
      add_fact(self, grid, i + 1, fact);
    }
  }
}

void ts_facts_view_show(TsFactsView *self, const PvaFacts *facts) {
  g_autoptr(PvaFacts) old = self->facts;
  self->facts = pva_facts_ref(facts);
  ts_pending_say(self->pending, NULL);
  rebuild(self);
}

typedef struct {
  PvaFactsFunc func;
  PvaQuestion *question;
  PvaFactsAsker asker;
} Request;

static void free_request(gpointer request) {
  pva_question_free(((Request *)request)->question);
  g_free(request);
}

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  return request->asker(request->question, request->func, cancellable, error);
}

static void deliver(gpointer self, gpointer request, gpointer facts, const GError *error) {
  ts_facts_view_show(self, facts);
  pva_facts_unref(facts);
}

void ts_facts_view_ask(TsFactsView *self, PvaFactsFunc func, PvaQuestion *question) {
  static const PvaJob job = {compute, deliver, free_request, (GDestroyNotify)pva_facts_unref};
  Request request = {func, question, self->asker ? self->asker : pva_question_facts};
  ts_pending_ask(self->pending, &job, g_memdup2(&request, sizeof request), self);
}

void ts_facts_view_set_asker(TsFactsView *self, PvaFactsAsker asker) {
  self->asker = asker;
}

void ts_facts_view_say(TsFactsView *self, const char *message) {
  ts_pending_say(self->pending, message);
}

const PvaFacts *ts_facts_view_get_facts(TsFactsView *self) {
  return self->facts;
}

void ts_facts_view_set_only_differences(TsFactsView *self, gboolean only) {
  self->only_differences = only;
  if (self->facts)
    rebuild(self);
}

static void clear(TsFactsView *self) {
  pva_facts_unref(self->facts);
}

TS_DEFINE_WIDGET(TsFactsView, ts_facts_view, ADW_TYPE_BIN, clear)

static TsFactsView *make_view(gboolean is_pane) {
  TsFactsView *self = g_object_new(TS_TYPE_FACTS_VIEW, "css-name", "factsview", "vexpand", is_pane, NULL);
  self->is_pane = is_pane;
  self->sections = g_object_new(TS_TYPE_COLUMN_BOX, NULL);
  self->pending = ts_pending_new(is_pane ? ts_scroller_new(self->sections, 0) : self->sections);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->pending));
  return self;
}

TsFactsView *ts_facts_view_new(void) {
  return make_view(TRUE);
}

TsFactsView *ts_facts_view_new_inline(void) {
  return make_view(FALSE);
}
