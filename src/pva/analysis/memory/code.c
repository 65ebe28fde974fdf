#include "pva/analysis/memory/code.h"

#include "pva/analysis/memory/selected-tiles.h"
#include "pva/analysis/memory/source-columns.h"
#include "pva/model/programs.h"

const PvaCodePart pva_code_parts[] = {
    {"code_bytes", N_("Code"), PVA_N_FIGURES, PVA_FIGURE_VERTEX_CODE_BYTES},
    {"vertex_data_bytes", N_("Vertex data"), PVA_FIGURE_SET_VERTEX_DATA_BYTES, PVA_FIGURE_VERTEX_DATA_BYTES},
    {"edge_pointer_bytes", N_("Edge pointers"), PVA_FIGURE_SET_EDGE_POINTER_BYTES,
     PVA_FIGURE_VERTEX_EDGE_POINTER_BYTES},
    {"copy_pointer_bytes", N_("Copy pointers"), PVA_FIGURE_SET_COPY_POINTER_BYTES,
     PVA_FIGURE_VERTEX_COPY_POINTER_BYTES},
    {"descriptor_bytes", N_("Descriptors"), PVA_FIGURE_SET_DESCRIPTOR_BYTES, PVA_FIGURE_VERTEX_DESCRIPTOR_BYTES},
    {"padding_bytes", N_("Padding"), PVA_FIGURE_SET_PADDING_BYTES, PVA_FIGURE_VERTEX_PADDING_BYTES},
};

typedef struct {
  PvaReport *report;
  const PvaPrograms *programs;
  PvaSelectedTiles selected;
  PvaTable *table;
  PvaPerTile scratch;
  gint64 sums[PVA_MAX_SELECTION_COLUMNS + 1]; /* of the row being made */
  GError *failure;                            /* the first other than PVA_ERROR_NOT_RECORDED */
} Listing;

static void listing_clear(Listing *listing) {
  pva_selected_tiles_clear(&listing->selected);
  pva_table_unref(listing->table);
  pva_per_tile_clear(&listing->scratch);
  g_clear_error(&listing->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

static gboolean listing_init(Listing *listing, PvaReport *report, const PvaQuery *query, const char *title,
                             GError **error) {
  listing->report = report;
  listing->programs = pva_report_programs(report, error);
  if (!listing->programs || !pva_selected_tiles_init(&listing->selected, report, query, error))
    return FALSE;
  listing->table = pva_table_new(&(PvaColumn){"name", title, PVA_UNIT_TEXT, PVA_COLUMN_WIDE}, 1);
  pva_selected_tiles_add_columns(&listing->selected, listing->table, PVA_COLUMN_SUM);
  return TRUE;
}

static void start_row(Listing *listing) {
  for (guint i = 0; i < listing->selected.n_columns; i++)
    listing->sums[i] = PVA_MISSING;
}

/* The figure over the whole selection. If `is_counted`, it is added to the row's bytes. */
static gint64 read_figure(Listing *listing, PvaFigure figure, guint32 id, gboolean is_counted) {
  g_autoptr(GError) error = NULL;
  if (!pva_report_read_figure(listing->report, figure, id, &listing->scratch, &error)) {
    if (!listing->failure && !g_error_matches(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
      listing->failure = g_steal_pointer(&error);
    return PVA_MISSING;
  }
  for (guint i = 0; is_counted && i < listing->selected.n_columns; i++)
    listing->sums[i] =
        pva_add(listing->sums[i], pva_per_tile_sum(&listing->scratch, listing->selected.columns[i].tiles));
  return pva_per_tile_sum(&listing->scratch, listing->selected.columns[0].tiles);
}

/* `more` are the cells after those of the selection. */
static PvaRow *add_row(Listing *listing, PvaLink link, const char *name, const PvaCell *more, guint n_more) {
  PvaTable *table = listing->table;
  link.tile = pva_selected_tiles_only_tile(&listing->selected, listing->report);
  PvaRow *row = PVA_TABLE_ADD(table, link, 0, PVA_TEXT(*name ? name : _("(unnamed)")));
  pva_selected_tiles_fill_row(&listing->selected, table, 1, listing->sums);
  for (guint i = 0; i < n_more; i++)
    pva_table_set(table, table->n_rows - 1, 1 + listing->selected.n_columns + i, more[i]);
  return row;
}

static PvaTable *finish(Listing *listing, const char *when_empty, GCancellable *cancellable, GError **error) {
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (listing->failure &&
      (listing->table->n_rows == 0 || !g_error_matches(listing->failure, PVA_ERROR, PVA_ERROR_DAMAGED))) {
    g_propagate_error(error, g_steal_pointer(&listing->failure));
    return NULL;
  }
  if (listing->failure || listing->table->n_rows == 0)
    pva_table_set_note(listing->table, "%s", listing->failure ? listing->failure->message : when_empty);
  pva_table_sort(listing->table, 1, TRUE);
  return g_steal_pointer(&listing->table);
}

static void add_part_columns(Listing *listing, guint first) {
  for (guint p = first; p < PVA_N_CODE_PARTS; p++)
    pva_table_add_column(listing->table, (PvaColumn){pva_code_parts[p].key, _(pva_code_parts[p].title), PVA_UNIT_BYTES,
                                                     PVA_COLUMN_SUM | (p > 1 ? PVA_COLUMN_OPTIONAL : 0)});
}

static gint64 count_vertices(Listing *listing, const PvaComputeSet *set) {
  gint64 count = PVA_MISSING;
  for (guint32 group = set->first_group; group < set->first_group + set->n_groups; group++)
    count = pva_add(count, listing->selected.n_selected
                               ? read_figure(listing, PVA_FIGURE_VERTEX_INSTANCES, group, FALSE)
                               : g_array_index(listing->programs->vertex_groups, PvaVertexGroup, group).count);
  return count;
}

PvaTable *pva_compute_set_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(Listing) listing = {0};
  if (!listing_init(&listing, report, query, N_("Compute set"), error))
    return NULL;
  pva_table_add_column(listing.table, (PvaColumn){"vertices", _("Vertices"), PVA_UNIT_COUNT, PVA_COLUMN_SUM});
  add_part_columns(&listing, 1);
  PvaSourceColumns source_columns = pva_source_columns_add(listing.table, report, FALSE);
  for (guint32 id = 0; id < listing.programs->n_compute_sets && !g_cancellable_is_cancelled(cancellable); id++) {
    const PvaComputeSet *set = &listing.programs->compute_sets[id];
    PvaCell cells[PVA_N_CODE_PARTS] = {PVA_NUMBER(count_vertices(&listing, set))};
    if (cells[0].number == 0)
      continue;
    start_row(&listing);
    for (guint p = 1; p < PVA_N_CODE_PARTS; p++)
      cells[p] = PVA_NUMBER(read_figure(&listing, pva_code_parts[p].of_set, id, TRUE));
    if (listing.sums[0] <= 0 && cells[0].number <= 0)
      continue;
    add_row(&listing, PVA_LINK(COMPUTE_SET, id), pva_strings_get(listing.programs->strings, set->name), cells,
            G_N_ELEMENTS(cells));
    pva_source_columns_fill_row(&source_columns, set->context);
  }
  return finish(&listing, _("No compute set has vertices here."), cancellable, error);
}

PvaTable *pva_vertex_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(Listing) listing = {0};
  if (!listing_init(&listing, report, query, N_("Vertex type"), error))
    return NULL;
  pva_table_add_column(listing.table, (PvaColumn){"language", _("Written in"), PVA_UNIT_TEXT});
  add_part_columns(&listing, 0);
  for (guint32 id = 0; id < listing.programs->n_vertex_types && !g_cancellable_is_cancelled(cancellable); id++) {
    const PvaVertexType *type = &listing.programs->vertex_types[id];
    PvaCell cells[PVA_N_CODE_PARTS + 1] = {PVA_TEXT(type->source)};
    start_row(&listing);
    for (guint p = 0; p < PVA_N_CODE_PARTS; p++)
      cells[p + 1] = PVA_NUMBER(read_figure(&listing, pva_code_parts[p].of_vertex, id, TRUE));
    if (listing.sums[0] > 0)
      add_row(&listing, PVA_LINK(VERTEX_TYPE, id), type->name ? type->name : "", cells, G_N_ELEMENTS(cells));
  }
  return finish(&listing, _("No vertex takes memory here."), cancellable, error);
}

PvaTable *pva_exchange_memory(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_auto(Listing) listing = {0};
  if (!listing_init(&listing, report, query, N_("Code of exchange"), error))
    return NULL;
  pva_table_add_column(listing.table, (PvaColumn){"kind", _("Kind"), PVA_UNIT_TEXT});
  pva_table_add_column(listing.table, (PvaColumn){"bytes_sent", _("Sent"), PVA_UNIT_BYTES, PVA_COLUMN_SUM});
  pva_table_add_column(listing.table, (PvaColumn){"bytes_received", _("Received"), PVA_UNIT_BYTES, PVA_COLUMN_SUM});
  PvaSourceColumns source_columns = pva_source_columns_add(listing.table, report, FALSE);
  for (guint32 id = 0; id < listing.programs->n_programs && !g_cancellable_is_cancelled(cancellable); id++) {
    const PvaProgram *program = &listing.programs->programs[id];
    if (!pva_program_moves_data(program))
      continue;
    start_row(&listing);
    read_figure(&listing, PVA_FIGURE_EXCHANGE_CODE_BYTES, id, TRUE);
    PvaCell cells[] = {PVA_TEXT(pva_programs_type_name(listing.programs, id)),
                       PVA_NUMBER(read_figure(&listing, PVA_FIGURE_BYTES_SENT, id, FALSE)),
                       PVA_NUMBER(read_figure(&listing, PVA_FIGURE_BYTES_RECEIVED, id, FALSE))};
    if (listing.sums[0] <= 0 && cells[1].number <= 0 && cells[2].number <= 0)
      continue;
    add_row(&listing, PVA_LINK(PROGRAM, id), pva_programs_title(listing.programs, id), cells, G_N_ELEMENTS(cells))
        ->ink = pva_program_ink(program);
    pva_source_columns_fill_row(&source_columns, program->context);
  }
  return finish(&listing, _("No exchange has code or moves data here."), cancellable, error);
}
