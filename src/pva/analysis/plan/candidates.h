/* The changes that are worth trying on a report. */
#pragma once

#include "pva/analysis/plan/trial.h"

/* An array of PvaEffects, which it owns. Each frees something at the worst tile's peak, or at one that lies just below.
 * It leaves other changes in the trial. */
GPtrArray *pva_list_candidates(const PvaInventory *inventory, PvaTrial *trial);

/* The numbers of parts, from 2 up, that a batch can be divided into: an array of gint64. */
GArray *pva_list_divisions(gint64 batch);

/* In fit.c: adds to `changes`, an array of PvaEffects that owns them, those that make it fit at the least cost. If none
 * do, it adds those that come nearest and returns FALSE. */
struct PvaPricing;
gboolean pva_make_fit(const PvaInventory *inventory, PvaTrial *trial, const struct PvaPricing *pricing,
                      GPtrArray *changes, GCancellable *cancellable);
