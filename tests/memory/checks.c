#include "checks.h"

#include "pva/model/tensors.h"

const char *folder_of(const char *source) {
  return strchr(source, '=') ? test_synthetic(source) : test_sample(source);
}

const char *profile_in(const char *folder) {
  return test_path(folder, "profile.pop");
}

const char *archive_alone(const char *folder) {
  const char *alone = test_folder();
  test_copy(test_path(folder, "archive.a"), alone, "archive.a");
  return alone;
}

void add_for_each(const char *path, GTestDataFunc test, const char *const *sources) {
  for (; *sources; sources++) {
    g_autofree char *name = g_strconcat(path, "/", *sources, NULL);
    g_test_add_data_func(g_strdelimit(name, " =", '-'), *sources, test);
  }
}

static gpointer keep(gpointer result, GDestroyNotify release, const GError *error) {
  g_assert_no_error(error);
  g_assert_nonnull(result);
  g_test_queue_destroy(release, result);
  return result;
}

PvaIdSet *ids_of(const char *list) {
  return keep(pva_id_set_parse(list, G_MAXINT32, "id", NULL), (GDestroyNotify)pva_id_set_unref, NULL);
}

PvaIdSet *one_id(guint32 id) {
  return keep(pva_id_set_new_one(id), (GDestroyNotify)pva_id_set_unref, NULL);
}

guint32 tensor_named(PvaReport *report, const char *name) {
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  guint32 id = 0;
  while (!g_str_equal(pva_tensors_title(tensors, id), name))
    g_assert_cmpuint(++id, <, tensors->tensors->len);
  return id;
}

const PvaQuestion *question_of(PvaReport *a, PvaReport *b, const PvaQuery *query) {
  return keep(pva_question_new(a, query, b, NULL), (GDestroyNotify)pva_question_free, NULL);
}

const PvaTable *table_of(PvaTableFunc func, PvaReport *report, const PvaQuery *query) {
  GError *error = NULL;
  PvaTable *table = func(report, query, NULL, &error);
  return keep(table, (GDestroyNotify)pva_table_unref, error);
}

const PvaPlot *plot_of(PvaPlotFunc func, PvaReport *report, const PvaQuery *query) {
  GError *error = NULL;
  PvaPlot *plot = func(report, query, NULL, &error);
  return keep(plot, (GDestroyNotify)pva_plot_unref, error);
}

const PvaFacts *facts_of(PvaFactsFunc func, PvaReport *report, const PvaQuery *query) {
  GError *error = NULL;
  PvaFacts *facts = func(report, query, NULL, &error);
  return keep(facts, (GDestroyNotify)pva_facts_unref, error);
}

gint64 column_sum(const PvaTable *table, const char *key) {
  gint64 sum = 0;
  for (guint row = 0; row < table->n_rows; row++)
    sum = pva_add(sum, test_table_number(table, row, key));
  return sum;
}

gint64 row_bytes(const PvaTable *table, const char *name) {
  return pva_table_number(table, test_table_row(table, name), 1);
}

const gint64 *series_named(const PvaPlot *plot, const char *name) {
  for (guint s = 0; s < plot->series->len; s++)
    if (g_str_equal(pva_plot_series(plot, s)->name, name))
      return pva_plot_series(plot, s)->values;
  g_error("“%s” has no series “%s”", plot->title, name);
}

gint64 height_at(const PvaPlot *plot, guint32 position) {
  gint64 height = PVA_MISSING;
  for (guint s = 0; s < plot->series->len; s++)
    height = pva_add(height, pva_plot_series(plot, s)->values[position]);
  return height;
}

gint64 plot_limit(const PvaPlot *plot) {
  return plot->limits->len ? g_array_index(plot->limits, PvaLimit, 0).value : PVA_MISSING;
}

const PvaFact *fact_named(const PvaFacts *facts, const char *label) {
  const PvaFact *fact = test_find_fact(facts, label);
  if (!fact)
    g_error("there is no fact “%s”", label);
  return fact;
}
