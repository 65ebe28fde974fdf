#include "pva/model/categories.h"

#include "pva/model/reader.h"

PVA_DEFINE_READER_PART(PvaCategories, categories, PVA_HAS_CATEGORIES, N_("Reading memory categories"))

PvaCategories *pva_categories_new(guint n_categories) {
  PvaCategories *categories = g_new(PvaCategories, 1);
  *categories = (PvaCategories){n_categories, g_new0(PvaCategory, n_categories + 1), pva_strings_new()};
  for (guint i = 0; i < n_categories; i++)
    categories->categories[i].name = "";
  return categories;
}

void pva_categories_free(PvaCategories *categories) {
  for (guint i = 0; i < categories->n_categories; i++)
    for (guint n = 0; n < PVA_N_REGIONS * 2; n++)
      pva_per_tile_clear(&categories->categories[i].bytes[n / 2][n % 2]);
  g_free(categories->categories);
  pva_strings_free(categories->strings);
  g_free(categories);
}

gint64 pva_category_sum(const PvaCategory *category, const PvaIdSet *tiles) {
  gint64 sum = 0;
  for (guint n = 0; n < PVA_N_REGIONS * 2; n++)
    sum = pva_add(sum, pva_per_tile_sum(&category->bytes[n / 2][n % 2], tiles));
  return sum;
}

void pva_category_add_to(const PvaCategory *category, gint64 *bytes, guint32 n_tiles) {
  for (guint n = 0; n < PVA_N_REGIONS * 2; n++)
    pva_per_tile_add_to(&category->bytes[n / 2][n % 2], 1, bytes, n_tiles);
}

const char *pva_categories_name(const PvaCategories *categories, guint32 id) {
  return categories && id < categories->n_categories ? categories->categories[id].name : NULL;
}

guint32 pva_categories_find(const PvaCategories *categories, const char *name) {
  for (guint id = 0; categories && id < categories->n_categories; id++)
    if (g_strcmp0(categories->categories[id].name, name) == 0)
      return id;
  return PVA_NONE;
}
