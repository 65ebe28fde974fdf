/* A change in the user's words, with what to write in their framework. */
#pragma once

#include "pva/analysis/plan/trial.h"

/* Fills in all but the saving and the outcome. `at_peak` is what the worst tile holds at its peak, by item. */
PvaAdvice pva_describe_change(const PvaInventory *inventory, const PvaEffects *effects, const gint64 *at_peak,
                              PvaStrings *strings);
/* "Still 12 tiles over": for the whole model. */
char *pva_describe_outcome(const PvaInventory *inventory, PvaOutcome outcome);

/* "The largest batch that fits is about 37.", and what that takes. */
char *pva_describe_largest_batch(const PvaInventory *inventory, gint64 batch);
/* Where the batch was read from; NULL if it was not. */
char *pva_describe_batch(const PvaInventory *inventory);

/* In code.c: a few lines of source, or NULL where there is nothing to write. `arguments` names those that are donated.
 * To shard over no number of replicas is to divide the weights.
 */
char *pva_write_change(const PvaInventory *inventory, const PvaPlanChange *change, const char *arguments);
