/* What takes the most memory: the tables below the verdict. Each is a PvaTableFunc, ranked. */
#pragma once

#include "pva/analysis/query.h"

/* How many tiles count as "the worst" for the variables at their peaks. */
#define PVA_N_WORST_TILES 5

typedef struct {
  const char *key;   /* for JSON */
  const char *title; /* marked with N_() */
  PvaTableFunc func;
  guint concerns;     /* the features without which it means nothing */
  gboolean is_scoped; /* it reads `tiles`; the others read nothing */
} PvaRanking;

#define PVA_N_RANKINGS 7
extern const PvaRanking pva_rankings[PVA_N_RANKINGS];

gboolean pva_ranking_applies(const PvaRanking *ranking, PvaReport *report);
/* The row of `pva_rankings` with this key, or NULL. */
const PvaRanking *pva_ranking_find(const char *key);

/* The tiles to offer a scoped ranking for, each a PvaIdSet: the worst tiles, each IPU, and NULL for the whole model.
 * Blocks. */
GPtrArray *pva_ranking_scopes(PvaReport *report, GError **error);
/* "Tile 18", "IPU 2", "Whole model". */
char *pva_ranking_scope_title(PvaReport *report, const PvaIdSet *tiles);
