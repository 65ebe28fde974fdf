/* What a plan is asked to do. It is written as the flags of `tilescope-cli plan`, in the window too, so that the flags
 * of several pieces of advice can be put end to end. */
#pragma once

#include "pva/analysis/insights/advice.h"

typedef struct {
  /* Each entry is a list of scopes, divided by commas; see scope-set.h. All may be NULL. */
  GStrv recompute, half, split;
  GStrv offload; /* "optimiser" stands for the optimiser's state */
  GStrv spread;  /* names of tensors */
  GStrv roles;   /* "PATTERN=ROLE": corrects the role of the tensors whose names match */
  /* 0 where they are not given: */
  int micro_batches, pieces, shard, batch;
  int assumed_batch; /* corrects the batch of the report */
  gboolean donate, no_padding, no_profiler, fit;
  char *stages;    /* for pipeline/split.h, and not read here */
  gint64 capacity; /* in place of the report's, unless it is 0. It has no flag here */
} PvaPlanRequest;

void pva_plan_request_clear(PvaPlanRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaPlanRequest, pva_plan_request_clear)

/* The flags, which fill in `pva_plan_request_given`. */
extern const GOptionEntry pva_plan_options[];
extern PvaPlanRequest pva_plan_request_given;
/* Adds flags, quoted as for a shell, to a request that starts all zero. Takes NULL. */
gboolean pva_plan_request_parse(PvaPlanRequest *request, const char *flags, GError **error);

#define PVA_OPTIMISER "optimiser"

/* One change. Its text belongs to whoever made it. */
typedef struct {
  PvaAdviceKind kind;
  const char *subject; /* scopes, or the name of a tensor; NULL where the kind has none */
  gint64 number;       /* of micro-batches, pieces or devices, or the new batch */
} PvaPlanChange;

/* An array of PvaPlanChange, which borrow from the request. Fails for a number that is out of range. */
GArray *pva_plan_request_changes(const PvaPlanRequest *request, GError **error);
/* Appends a change's flags, after a space unless `flags` is empty. */
void pva_plan_change_append_flags(const PvaPlanChange *change, GString *flags);
/* The same for the request's corrections of the batch and the roles. */
void pva_plan_request_append_corrections(const PvaPlanRequest *request, GString *flags);
