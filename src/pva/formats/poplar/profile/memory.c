/* memory_by_tile, var_categories and memory_by_category. */
#include "pva/model/memory.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/profile/replicas.h"
#include "pva/model/categories.h"

PvaMemory *pop_load_memory(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PvaMemory) memory = pva_memory_new(pva_report_target(report));
  /* In the order of PvaMemoryMeasure. */
  g_autoptr(PopRows) rows =
      pop_db_scan(db, report, "memory_by_tile",
                  "total,total_including_gaps,non_interleaved,non_interleaved_including_gaps,interleaved,"
                  "interleaved_including_gaps,overflowed,overflowed_including_gaps,always_live_bytes,"
                  "not_always_live_max_bytes,tile",
                  NULL, error);
  guint32 n_whole = 0;
  while (pop_rows_next(rows)) {
    guint32 tile = pop_rows_id(rows, PVA_N_MEMORY_MEASURES);
    for (int m = 0; tile < memory->n_tiles && m < PVA_N_MEMORY_MEASURES; m++)
      memory->bytes[m][tile] = pop_rows_size(rows, m);
    n_whole += tile < memory->n_tiles && memory->bytes[PVA_MEMORY_TOTAL][tile] != PVA_MISSING &&
               memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile] != PVA_MISSING;
  }
  if (!rows || !pop_rows_finish(rows, error))
    return NULL;
  pva_memory_finish(memory);
  if (memory->totals[PVA_MEMORY_TOTAL] == PVA_MISSING && memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS] == PVA_MISSING) {
    pop_db_fail_damaged(db, "memory_by_tile", error);
    return NULL;
  }
  if (n_whole < memory->n_tiles)
    pva_report_warn(report, _("The report gives the memory of only %s of its %s tiles. Totals leave the others out."),
                    pva_exact(PVA_UNIT_COUNT, n_whole).text, pva_exact(PVA_UNIT_COUNT, memory->n_tiles).text);
  return g_steal_pointer(&memory);
}

/* A category that var_categories does not list gets the next id. */
static PvaCategory *category_named(PvaCategories *categories, const char *name) {
  guint32 id = pva_categories_find(categories, name);
  if (id == PVA_NONE) {
    id = categories->n_categories++;
    categories->categories = g_renew(PvaCategory, categories->categories, categories->n_categories);
    categories->categories[id] = (PvaCategory){name};
  }
  return &categories->categories[id];
}

PvaCategories *pop_load_categories(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PvaCategories) categories = pva_categories_new(pop_db_id_limit(db, "var_categories", "id"));
  g_autoptr(PopRows) names = pop_db_select(db, "var_categories", "id,name,description", NULL, NULL);
  while (pop_rows_next(names))
    if (pop_rows_id(names, 0) < categories->n_categories && pop_rows_text(names, 1))
      categories->categories[pop_rows_id(names, 0)] =
          (PvaCategory){pva_strings_keep(categories->strings, pop_rows_text(names, 1)),
                        pva_strings_keep(categories->strings, pop_rows_text(names, 2))};

  g_autoptr(PopRows) rows =
      pop_db_scan(db, report, "memory_by_category",
                  "non_interleaved_non_overlapped,non_interleaved_overlapped,interleaved_non_overlapped,"
                  "interleaved_overlapped,overflowed_non_overlapped,overflowed_overlapped,category_id",
                  "LIMIT 1024", error);
  while (pop_rows_next(rows)) {
    const char *name = pva_strings_keep(categories->strings, pop_rows_text(rows, PVA_N_REGIONS * 2));
    PvaCategory *category = name ? category_named(categories, name) : NULL;
    for (int n = 0; n < PVA_N_REGIONS * 2; n++) {
      PvaPerTile *bytes = category ? &category->bytes[n / 2][n % 2] : NULL;
      if (!bytes || bytes->n_spans || !pop_decode_for_replicas(report, pop_rows_blob(rows, n), POP_PLAIN, bytes)) {
        pop_db_fail_damaged(db, "memory_by_category", error);
        return NULL;
      }
    }
  }
  return rows && pop_rows_finish(rows, error) && pop_rows_finish(names, error) ? g_steal_pointer(&categories) : NULL;
}
