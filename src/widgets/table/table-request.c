#include "widgets/table/table-request.h"

void ts_table_request_clear(TsTableRequest *request) {
  g_clear_pointer(&request->question, pva_question_free);
  pva_table_unref(request->table);
  g_free((char *)request->view.filter);
  g_free(request->folded);
  g_free(request->sort_key);
  pva_table_unref(request->sort_table);
  *request = (TsTableRequest){.link = PVA_NO_LINK, .row = PVA_NONE};
}

TsTableRequest *ts_table_request_copy(const TsTableRequest *request) {
  TsTableRequest *copy = g_new(TsTableRequest, 1);
  *copy = (TsTableRequest){request->func, NULL,         request->table ? pva_table_ref(request->table) : NULL,
                           request->link, request->row, request->reveals};
  copy->asker = request->asker;
  copy->question = request->question ? pva_question_copy(request->question) : NULL;
  return copy;
}

void ts_table_request_free(TsTableRequest *request) {
  ts_table_request_clear(request);
  g_free(request);
}

static guint find_link(const PvaTable *table, PvaLink link) {
  for (guint row = 0; link.kind != PVA_LINK_NONE && row < table->n_rows; row++) {
    PvaLink candidate = table->rows[row].link;
    if (candidate.kind == link.kind && candidate.id == link.id &&
        (candidate.side == link.side || !table->is_comparison))
      return row;
  }
  return PVA_NONE;
}

static PvaTableOrder *make_order(TsTableRequest *request) {
  const PvaTable *table = request->table;
  const PvaTable *sort_table =
      request->sort_table && request->sort_table->n_rows == table->n_rows ? request->sort_table : table;
  PvaTableView *view = &request->view;
  view->sort_column = request->sort_key ? pva_table_find_column(sort_table, request->sort_key) : PVA_NONE;
  view->sorted = view->sort_column != PVA_NONE;
  view->sort_by = sort_table;
  view->folded = request->folded;
  view->only_marked &= table->is_comparison;
  return pva_table_order_new(table, view);
}

gpointer ts_table_request_compute(gpointer data, GCancellable *cancellable, GError **error) {
  TsTableRequest *request = data;
  if (!request->table && !(request->table = request->asker(request->question, request->func, cancellable, error)))
    return NULL;
  const PvaTable *table = request->table;
  if (!request->folded)
    request->folded = pva_table_first_folds(table);
  guint row = request->row != PVA_NONE ? request->row : find_link(table, request->link);
  if (request->reveals)
    pva_table_unfold_to(table, request->folded, row);
  PvaTableOrder *order = make_order(request);
  request->position = pva_table_order_find(order, row);
  return order;
}
