#include "widgets/table/table-request.h"

void ts_table_request_clear(TsTableRequest *request) {
  g_clear_pointer(&request->question, pva_question_free);
  pva_table_unref(request->table);
  g_free((char *)request->view.filter);
  g_free(request->folded);
  *request = (TsTableRequest){.link = PVA_NO_LINK, .row = PVA_NONE};
}

TsTableRequest *ts_table_request_copy(const TsTableRequest *request) {
  const PvaQuestion *question = request->question;
  TsTableRequest *copy = g_new(TsTableRequest, 1);
  *copy = (TsTableRequest){request->func, NULL,         request->table ? pva_table_ref(request->table) : NULL,
                           request->link, request->row, request->reveals};
  if (question)
    copy->question =
        pva_question_new(question->reports[0], &question->queries[0], question->reports[1], &question->queries[1]);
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

static void unfold_ancestors(const PvaTable *table, guint8 *folded, guint row) {
  for (guint depth = table->rows[row].depth; depth > 0 && row-- > 0;)
    if (table->rows[row].depth < depth) {
      depth = table->rows[row].depth;
      folded[row] = FALSE;
    }
}

gpointer ts_table_request_compute(gpointer data, GCancellable *cancellable, GError **error) {
  TsTableRequest *request = data;
  if (!request->table && !(request->table = request->asker(request->question, request->func, cancellable, error)))
    return NULL;
  const PvaTable *table = request->table;
  if (!request->folded) {
    request->folded = g_new0(guint8, table->n_rows + 1);
    for (guint row = 0; row < table->n_rows; row++)
      request->folded[row] = table->rows[row].folded;
  }
  guint row = request->row != PVA_NONE ? request->row : find_link(table, request->link);
  if (request->reveals && row < table->n_rows)
    unfold_ancestors(table, request->folded, row);
  request->view.folded = request->folded;
  request->view.only_marked &= table->is_comparison;
  PvaTableOrder *order = pva_table_order_new(table, &request->view);
  request->position = PVA_NONE;
  for (guint i = 0; row != PVA_NONE && request->position == PVA_NONE && i < order->n_rows; i++)
    if (order->rows[i] == row)
      request->position = i;
  return order;
}
