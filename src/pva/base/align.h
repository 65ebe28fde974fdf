/* A diff of two sequences of keys; see names.h for making keys. */
#pragma once

#include "pva/base/basics.h"

/* Positions in the two sequences. `a` is PVA_NONE for what was added, and `b` for what was removed. */
typedef struct {
  guint32 a;
  guint32 b;
} PvaPair;

/* An array of PvaPair that lists every position of both sequences once, in order; removals come before additions.
 * It pairs as many keys as can be while there are up to about a thousand differences, and past that anchors on rare
 * keys, so a million keys take well under a second. An insertion stays in one piece where it can. Swapping the
 * sequences gives the same pairs. */
GArray *pva_align(const guint64 *a, guint32 n_a, const guint64 *b, guint32 n_b);

/* For pairing things whose order does not matter. */
typedef struct {
  guint64 key;
  guint32 index;
} PvaKeyed;

/* Sorts two arrays of PvaKeyed and pairs equal keys in the order of their indices: in_b[index in a] = index in b, and
 * the reverse. */
void pva_pair_equal_keys(GArray *a, GArray *b, guint32 *in_b, guint32 *in_a);
