/* What each tile's memory is used for. Overlapped variables count in full, so the sum can exceed the tile's total. */
#pragma once

#include "pva/base/per-tile.h"
#include "pva/model/report.h"

typedef enum { PVA_REGION_NON_INTERLEAVED, PVA_REGION_INTERLEAVED, PVA_REGION_OVERFLOWED, PVA_N_REGIONS } PvaRegion;

typedef struct {
  const char *name;
  const char *description;            /* may be NULL */
  PvaPerTile bytes[PVA_N_REGIONS][2]; /* the second index is whether the variables overlap others */
} PvaCategory;

typedef struct PvaCategories {
  guint n_categories;
  PvaCategory *categories; /* by id; an id that the report skips has an empty name */
  PvaStrings *strings;
} PvaCategories;

extern const PvaPart pva_categories_part;
const PvaCategories *pva_report_categories(PvaReport *report, GError **error);

/* In all regions, over `tiles`, or over all when that is NULL. */
gint64 pva_category_sum(const PvaCategory *category, const PvaIdSet *tiles);
/* Adds the category's bytes in all regions to `bytes`, per tile. */
void pva_category_add_to(const PvaCategory *category, gint64 *bytes, guint32 n_tiles);
/* NULL for an unknown id, or when `categories` is NULL. */
const char *pva_categories_name(const PvaCategories *categories, guint32 id);
/* The id, or PVA_NONE. */
guint32 pva_categories_find(const PvaCategories *categories, const char *name);

PvaCategories *pva_categories_new(guint n_categories);
void pva_categories_free(PvaCategories *categories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaCategories, pva_categories_free)
