#include "pva/analysis/source/place.h"

PvaPlace *pva_place_new(PvaQuestion *question, const PvaListing *listing, PvaLink subject, PvaFrame frame) {
  PvaPlace *place = g_new(PvaPlace, 1);
  PvaStrings *strings = pva_strings_new();
  *place = (PvaPlace){
      question,        listing ? pva_listing_ref(listing) : NULL,
      subject,         {pva_strings_keep(strings, frame.file), pva_strings_keep(strings, frame.function), frame.line},
      .row = PVA_NONE, .strings = strings};
  place->subject.side = subject.side && question->n_sides == 2;
  return place;
}

static void clear_answer(PvaPlace *place) {
  g_clear_pointer(&place->stack, pva_stack_free);
  g_clear_pointer(&place->instruction, g_free);
  g_clear_pointer(&place->source, pva_source_text_free);
  g_clear_error(&place->failure);
}

void pva_place_free(PvaPlace *place) {
  clear_answer(place);
  pva_listing_unref(place->listing);
  pva_question_free(place->question);
  g_free(place->chosen_folder);
  g_strfreev(place->known_folders);
  g_free(place->shown_files[0]);
  g_free(place->shown_files[1]);
  pva_strings_free(place->strings);
  g_free(place);
}

static void find_subject(PvaPlace *place) {
  guint side = place->subject.side;
  PvaReport *report = place->question->reports[side];
  g_autofree char *instruction = pva_link_instruction(report, place->subject);
  guint32 n_lines;
  clear_answer(place);
  place->stack = pva_stack_new(report, place->subject);
  place->instruction = instruction ? pva_source_printable(instruction, &n_lines) : NULL;
  if (!place->frame.file && place->stack->own != PVA_NONE)
    place->frame = *pva_stack_frame(place->stack, place->stack->own);
  place->row = !place->frame.file && place->listing->sides[side]
                   ? place->listing->row_of[side][PVA_LINE_OF_REST]
                   : pva_listing_find(place->listing, side, place->frame.file, place->frame.line);
  if (place->frame.file && g_strcmp0(place->frame.file, place->shown_files[side]) != 0)
    place->source = pva_source_text_new(
        report, place->frame, (PvaSourceFolders){place->chosen_folder, (const char *const *)place->known_folders},
        &place->failure);
}

static gboolean have_lines_moved(const PvaListing *listing, const char *file) {
  for (guint row = 0; row < listing->rows->len; row++) {
    const PvaLine *a = pva_listing_line(listing, row, 0);
    const PvaLine *b = pva_listing_line(listing, row, 1);
    if (a && b && a->at.line != b->at.line && g_strcmp0(a->at.file, file) == 0)
      return TRUE;
  }
  return FALSE;
}

/* The usual case when a file was edited between two runs: it is there only as B knew it. */
static const PvaLine *find_stand_in(const PvaPlace *place) {
  if (place->is_side_chosen || place->subject.side != 0 || place->row == PVA_NONE || !place->source ||
      !(place->source->is_newer || place->source->is_another) || !have_lines_moved(place->listing, place->frame.file))
    return NULL;
  return pva_listing_line(place->listing, place->row, 1);
}

gboolean pva_place_find(PvaPlace *place, GError **error) {
  if (!place->listing && !(place->listing = pva_listing_new(place->question, error)))
    return FALSE;
  if (place->subject.kind == PVA_LINK_NONE && !place->frame.file && !place->is_side_chosen)
    place->subject = place->listing->table->rows[0].link;
  find_subject(place);
  const PvaLine *stand_in = find_stand_in(place);
  if (stand_in) {
    place->subject = stand_in->link;
    place->subject.side = 1;
    place->frame = stand_in->at;
    find_subject(place);
  }
  if (place->subject.kind == PVA_LINK_SOURCE || place->subject.kind == PVA_LINK_STEP_SOURCE)
    place->subject.kind = place->subject.kind == PVA_LINK_SOURCE ? PVA_LINK_CONTEXT : PVA_LINK_TRACE_STEP;
  return !g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error);
}

PvaTable *pva_place_margin(const PvaPlace *place) {
  const PvaListing *listing = place->listing;
  guint last = listing->sides[1] != NULL;
  gboolean has_change = listing->sides[0] && listing->sides[1];
  PvaTable *table = pva_table_new(&(PvaColumn){"line", N_("Line"), PVA_UNIT_ID}, 1);
  for (const PvaColumn *column = listing->columns; column < listing->columns + PVA_N_LINE_FIGURES; column++) {
    if (!column->key)
      continue;
    g_autofree char *title = g_strconcat(column->title, place->question->n_sides == 1 ? "" : last ? " B" : " A", NULL);
    g_autofree char *key = g_strconcat(column->key, "_delta", NULL);
    pva_table_add_column(table, (PvaColumn){column->key, title, column->unit});
    if (has_change)
      pva_table_add_column(table, (PvaColumn){key, "Δ", column->unit, PVA_COLUMN_DELTA});
  }
  for (guint row = 0; place->frame.file && row < listing->rows->len; row++) {
    const PvaLine *line = pva_listing_line(listing, row, place->subject.side);
    if (!line || g_strcmp0(line->at.file, place->frame.file) != 0)
      continue;
    PVA_TABLE_ADD(table, line->link, 0, PVA_NUMBER(line->at.line));
    for (guint figure = 0, column = 1; figure < PVA_N_LINE_FIGURES; figure++)
      for (guint i = 0; listing->columns[figure].key && i <= (guint)has_change; i++)
        pva_table_set(table, table->n_rows - 1, column++,
                      PVA_NUMBER(pva_listing_row(listing, row)->figures[figure][i ? PVA_LISTED_CHANGE : last]));
  }
  return table;
}
