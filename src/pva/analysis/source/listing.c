#include "pva/analysis/source/listing.h"

#include "pva/model/debug/describe.h"

PvaColumn pva_line_column(PvaReport *report, PvaLineFigure figure) {
  PvaUnit time = pva_report_target(report)->time_unit;
  const PvaColumn columns[PVA_N_LINE_FIGURES] = {
      {"peak_bytes", _("At the peak"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {pva_unit_key(time), _(pva_unit_title(time)), time, PVA_COLUMN_SUM},
      {"estimated_cycles", _("Estimated cycles"), PVA_UNIT_CYCLES, PVA_COLUMN_SUM},
      {"flops", _("FLOPs"), PVA_UNIT_FLOPS, PVA_COLUMN_SUM},
  };
  return columns[figure];
}

const PvaLine *pva_listing_line(const PvaListing *listing, guint row, guint side) {
  guint32 line = pva_listing_row(listing, row)->lines[side];
  return line == PVA_NONE ? NULL : pva_lines_nth(listing->sides[side], line);
}

guint pva_listing_find(const PvaListing *listing, guint side, const char *file, guint32 number) {
  guint32 line = listing->sides[side] ? pva_lines_find(listing->sides[side], file, number) : PVA_NONE;
  return line == PVA_NONE ? PVA_NONE : listing->row_of[side][line];
}

static PvaListedLine *row_at(PvaListing *listing, guint row) {
  return &g_array_index(listing->rows, PvaListedLine, row);
}

static void index_rows(PvaListing *listing) {
  for (guint row = 0; row < listing->rows->len; row++)
    for (guint side = 0; side < 2; side++)
      if (row_at(listing, row)->lines[side] != PVA_NONE)
        listing->row_of[side][row_at(listing, row)->lines[side]] = row;
}

static void add_rows(PvaListing *listing) {
  const PvaLines *const *sides = listing->sides;
  g_autofree guint32 *partners = sides[0] && sides[1] ? pva_lines_match(sides[0], sides[1]) : NULL;
  for (guint side = 0; side < 2; side++)
    listing->row_of[side] = pva_nones_new(sides[side] ? sides[side]->lines->len : 0);
  for (guint side = 0; side < 2; side++) {
    for (guint32 line = 0; sides[side] && line < sides[side]->lines->len; line++) {
      PvaListedLine row = {{side ? PVA_NONE : line, side ? line : partners ? partners[line] : PVA_NONE}};
      for (guint figure = 0; figure < PVA_N_LINE_FIGURES; figure++)
        for (guint s = 0; s <= PVA_LISTED_CHANGE; s++)
          row.figures[figure][s] =
              s < 2 && row.lines[s] != PVA_NONE ? pva_lines_nth(sides[s], row.lines[s])->figures[figure] : PVA_MISSING;
      if (listing->row_of[side][line] == PVA_NONE)
        g_array_append_val(listing->rows, row);
    }
    index_rows(listing);
  }
}

static void add_bytes(PvaListing *listing, guint side, GString *note) {
  const PvaQuestion *question = listing->question;
  const GArray *of_tensor = listing->sides[side]->of_tensor;
  g_autofree char *peak = NULL;
  g_autofree gint64 *bytes = pva_lines_peak_bytes(question->reports[side], &question->queries[side], &peak);
  for (guint32 id = 0; bytes && id < of_tensor->len; id++) {
    gint64 *sum =
        &row_at(listing, listing->row_of[side][g_array_index(of_tensor, guint32, id)])->figures[PVA_LINE_BYTES][side];
    *sum = pva_add(*sum, bytes[id]);
  }
  if (peak)
    g_string_append_printf(note, "%s%s ", question->n_sides == 1 ? "" : side ? "B: " : "A: ", peak);
}

static gboolean is_recorded(const PvaListing *listing, PvaLineFigure figure, guint side) {
  for (guint row = 0; row < listing->rows->len; row++)
    if (pva_listing_row(listing, row)->figures[figure][side] != PVA_MISSING)
      return TRUE;
  return FALSE;
}

/* A line that made no variable has no bytes, and one that a report lacks has nothing. Any other gap is not known. */
static gint64 term_of(const PvaListedLine *row, PvaLineFigure figure, guint side) {
  gint64 value = row->figures[figure][side];
  return value == PVA_MISSING && (figure == PVA_LINE_BYTES || row->lines[side] == PVA_NONE) ? 0 : value;
}

/* Estimates stand in for a time that not every report has measured. */
static void choose_figures(PvaListing *listing) {
  gboolean is_pair = listing->question->n_sides == 2;
  gboolean all_measured = is_recorded(listing, PVA_LINE_TIME, 0) && is_recorded(listing, PVA_LINE_TIME, is_pair);
  for (PvaLineFigure figure = 0; figure < PVA_N_LINE_FIGURES; figure++) {
    guint n_recorded = is_recorded(listing, figure, 0) + is_recorded(listing, figure, 1);
    if (n_recorded > 0 && !(figure == PVA_LINE_ESTIMATED && all_measured))
      listing->columns[figure] = pva_line_column(listing->question->reports[0], figure);
    for (guint n = 0; n_recorded == 2 && n < listing->rows->len; n++) {
      PvaListedLine *row = row_at(listing, n);
      if (row->figures[figure][0] != PVA_MISSING || row->figures[figure][1] != PVA_MISSING)
        row->figures[figure][PVA_LISTED_CHANGE] = pva_subtract(term_of(row, figure, 1), term_of(row, figure, 0));
    }
  }
}

static gboolean is_rest(const PvaListedLine *row) {
  return row->lines[0] == PVA_LINE_OF_REST || row->lines[1] == PVA_LINE_OF_REST;
}

static int costliest_first(gconstpointer first, gconstpointer second) {
  const PvaListedLine *a = first;
  const PvaListedLine *b = second;
  if (is_rest(a) != is_rest(b))
    return is_rest(a) - is_rest(b);
  for (guint column = PVA_LISTED_CHANGE + 1; column-- > 0;)
    for (guint figure = 0; figure < PVA_N_LINE_FIGURES; figure++) {
      gint64 x = ABS(pva_add(a->figures[figure][column], 0));
      gint64 y = ABS(pva_add(b->figures[figure][column], 0));
      if (x != y)
        return PVA_COMPARE(y, x);
    }
  return 0;
}

static void add_columns(const PvaListing *listing, PvaTable *table) {
  static const char *const suffixes[][2] = {{"a", "A"}, {"b", "B"}, {"delta", "Δ"}};
  for (const PvaColumn *column = listing->columns; column < listing->columns + PVA_N_LINE_FIGURES; column++) {
    if (column->key && !table->is_comparison)
      pva_table_add_column(table, *column);
    for (guint i = 0; column->key && table->is_comparison && i < G_N_ELEMENTS(suffixes); i++) {
      g_autofree char *key = g_strjoin("_", column->key, suffixes[i][0], NULL);
      g_autofree char *title = g_strjoin(" ", column->title, suffixes[i][1], NULL);
      guint flags = i == PVA_LISTED_CHANGE ? PVA_COLUMN_DELTA : i == 0 ? PVA_COLUMN_OPTIONAL : 0;
      pva_table_add_column(table, (PvaColumn){key, title, column->unit, column->flags | flags});
    }
  }
  pva_table_add_column(table, (PvaColumn){"function", _("Function"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE});
  pva_table_add_column(table, (PvaColumn){"file", _("File"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL});
  pva_table_add_column(table, (PvaColumn){"line", _("Line"), PVA_UNIT_ID, PVA_COLUMN_OPTIONAL});
}

static void add_table_row(const PvaListing *listing, PvaTable *table, guint n) {
  const PvaListedLine *listed = pva_listing_row(listing, n);
  const PvaLine *a = pva_listing_line(listing, n, 0);
  const PvaLine *b = pva_listing_line(listing, n, 1);
  const PvaLine *line = b ? b : a;
  PvaText buffer;
  g_autoptr(GString) name =
      g_string_new(line->at.file ? pva_source_text(line->at.file, line->at.line, &buffer) : _("(no source line)"));
  if (a && b && a->at.line != b->at.line)
    g_string_append_printf(name, _(" (was %u)"), a->at.line);
  PvaRow *row = PVA_TABLE_ADD(table, line->link, 0, PVA_TEXT(name->str));
  row->link.side = b != NULL;
  row->change = !listing->sides[0] || !listing->sides[1] || (a && b) ? PVA_UNCHANGED : b ? PVA_ADDED : PVA_REMOVED;
  row->marked = row->change != PVA_UNCHANGED;
  guint column = 1;
  for (guint figure = 0; figure < PVA_N_LINE_FIGURES; figure++) {
    if (!listing->columns[figure].key)
      continue;
    row->marked |= pva_add(listed->figures[figure][PVA_LISTED_CHANGE], 0) != 0;
    for (guint i = 0; i <= (table->is_comparison ? PVA_LISTED_CHANGE : 0); i++)
      pva_table_set(table, n, column++, PVA_NUMBER(listed->figures[figure][i]));
  }
  pva_table_set(table, n, column++, PVA_TEXT(line->at.function));
  pva_table_set(table, n, column++, PVA_TEXT(line->at.file));
  pva_table_set(table, n, column, PVA_NUMBER(line->at.line ? (gint64)line->at.line : PVA_MISSING));
}

static PvaTable *tabulate(const PvaListing *listing, GString *note) {
  PvaTable *table = pva_table_new(&(PvaColumn){"source", N_("Source line"), PVA_UNIT_TEXT}, 1);
  table->is_comparison = listing->question->n_sides == 2;
  add_columns(listing, table);
  for (guint row = 0; row < listing->rows->len; row++)
    add_table_row(listing, table, row);
  PvaReport *report = listing->question->reports[0];
  if (listing->columns[PVA_LINE_TIME].key && !pva_report_chosen_run(report))
    g_string_append_printf(note, "%s ",
                           listing->columns[PVA_LINE_FLOPS].key && pva_report_has(report, PVA_HAS_PROGRAMS)
                               ? _("Time is of the whole trace, and FLOPs are of one run.")
                               : _("Time is of the whole trace."));
  if (listing->sides[listing->sides[0] == NULL]->names_functions)
    g_string_append(note, _("PyTorch records the first line of each function, which stands for all of it."));
  if (note->len)
    pva_table_set_note(table, "%s", g_strchomp(note->str));
  return table;
}

PvaListing *pva_listing_new(const PvaQuestion *question, GError **error) {
  g_autoptr(PvaListing) listing = g_atomic_rc_box_new0(PvaListing);
  g_autoptr(GString) note = g_string_new("");
  listing->question = pva_question_copy(question);
  listing->rows = g_array_new(FALSE, FALSE, sizeof(PvaListedLine));
  for (guint side = 0; side < question->n_sides; side++) {
    g_autoptr(GError) failure = NULL;
    listing->sides[side] = pva_report_lines(question->reports[side], &failure);
    if (failure && (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
                    (side + 1 == question->n_sides && !listing->sides[0]))) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
    if (failure)
      g_string_append_printf(note, "%s: %s ", side ? "B" : "A", failure->message);
  }
  add_rows(listing);
  for (guint side = 0; side < 2; side++)
    if (listing->sides[side])
      add_bytes(listing, side, note);
  choose_figures(listing);
  g_array_sort(listing->rows, costliest_first);
  index_rows(listing);
  listing->table = tabulate(listing, note);
  return g_steal_pointer(&listing);
}

PvaListing *pva_listing_ref(const PvaListing *listing) {
  return g_atomic_rc_box_acquire((PvaListing *)listing);
}

static void clear(gpointer data) {
  PvaListing *listing = data;
  pva_question_free(listing->question);
  g_array_unref(listing->rows);
  g_free(listing->row_of[0]);
  g_free(listing->row_of[1]);
  pva_table_unref(listing->table);
}

void pva_listing_unref(PvaListing *listing) {
  if (listing)
    g_atomic_rc_box_release_full(listing, clear);
}

PvaTable *pva_ask_lines(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaListing) listing = pva_listing_new(question, error);
  if (listing && listing->rows->len == 1)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, "%s", pva_explain_no_lines());
  return listing && listing->rows->len > 1 ? pva_table_ref(listing->table) : NULL;
}

const char *pva_explain_no_lines(void) {
  return _("The report names no line of your source.");
}
