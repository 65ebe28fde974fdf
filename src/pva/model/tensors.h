/* Variables as the user named them, across tiles, with entries such as `vertexCode` for everything else; and how
 * many bytes of each lie on each tile, by live class. Together they account for every allocated byte. */
#pragma once

#include "pva/io/cache/index-file.h"
#include "pva/model/liveness.h"

/* What a tensor is to the program's caller. */
typedef enum {
  PVA_TENSOR_INTERNAL,
  PVA_TENSOR_ARGUMENT,
  PVA_TENSOR_CONSTANT,
  PVA_TENSOR_RESULT,   /* its memory is set aside for the whole run */
  PVA_TENSOR_BORROWER, /* it uses a result's memory before that is live */
} PvaTensorKind;

typedef struct {
  const char *name; /* NULL for an id that the report skips; names repeat */
  guint32 context;  /* the debug context that made it, or 0 */
  gint64 bytes;     /* on all tiles; set by pva_tensors_finish() */
  /* A loop's variable is several tensors that take over one memory from each other, and can only change together. They
   * share a number above 0. */
  guint32 chain;
  guint8 kind;         /* PvaTensorKind */
  guint8 is_stack;     /* a step writes only a slice of it, as each round of a loop does */
  guint8 overwrites;   /* it is written over another that is still listed as live: */
  guint32 overwritten; /* its operand, or a donated argument */
  /* Where its layout pads it much; else 0 and NULL: */
  gint64 padding_bytes; /* on one tile */
  const char *padding;  /* a sentence that gives the cause */
} PvaTensor;

typedef struct {
  guint32 tensor;
  guint32 live_class;
  gint64 bytes;
} PvaHolding;

typedef struct PvaTensors {
  GArray *tensors; /* PvaTensor, by id */
  guint32 n_tiles;
  GArray **holdings; /* for readers: PvaHolding, per tile, and at index `n_tiles` for the whole model; may be NULL */
  guint32 profiler_buffer; /* the tensor that is PVA_PROFILER_BUFFER, or PVA_NONE */
  PvaStrings *strings;
  /* Per step, the bytes of each tile that two live tensors both hold, as when a result overwrites its operand. Both are
   * listed in full, and the curve of all tensors counts the bytes once. NULL where that cannot happen. */
  gint64 *shared_bytes;
  /* private: in place of `holdings` when they come from an index, as one allocation is far quicker than thousands */
  PvaHolding *joined;
  gsize *firsts;
} PvaTensors;

extern const PvaPart pva_tensors_part;
const PvaTensors *pva_report_tensors(PvaReport *report, GError **error);

/* NULL for an unknown id, or when `tensors` is NULL. */
const PvaTensor *pva_tensors_get(const PvaTensors *tensors, guint32 id);
/* Its name, or a stand-in when that is empty or unknown. */
const char *pva_tensors_title(const PvaTensors *tensors, guint32 id);
/* Whether it is the profiler's buffer or its counters. */
gboolean pva_tensor_is_profilers(const PvaTensors *tensors, guint32 id);
/* What one tile holds; with PVA_NONE, the whole model. Every `tensor` in it is below `tensors->tensors->len`. */
const PvaHolding *pva_tensors_holdings(const PvaTensors *tensors, guint32 tile, guint *n_holdings);

/* How many tiles, from this one on, share its very holdings, as the devices of one module do. At least 1. */
guint32 pva_tensors_count_alike(const PvaTensors *tensors, guint32 tile);

/* Below, `tiles` is NULL for the whole model, and a `step` or `tensor` of PVA_NONE stands for any. */

/* By how much the tensors that are live at `step` add up to more than the memory that they take. */
gint64 pva_tensors_shared_bytes(const PvaTensors *tensors, const PvaIdSet *tiles, guint32 step);
/* The not-always-live bytes at each step. `always_live`, unless NULL, gets the rest. */
gint64 *pva_tensors_curve(const PvaTensors *tensors, const PvaLiveness *liveness, const PvaIdSet *tiles, guint32 tensor,
                          gint64 *always_live);

typedef enum { PVA_ALWAYS_LIVE = 1, PVA_NOT_ALWAYS_LIVE = 2, PVA_ANY_LIVE = 3 } PvaLiveKind;

/* The bytes of each tensor that are live at `step`, by id. */
gint64 *pva_tensors_live_bytes(const PvaTensors *tensors, const PvaLiveness *liveness, const PvaIdSet *tiles,
                               guint32 step, PvaLiveKind kind);
/* The bytes of one tensor on each tile. */
gint64 *pva_tensors_spread(const PvaTensors *tensors, guint32 tensor);

/* For readers: name the tensors, add holdings (tile PVA_NONE for the whole model's), then finish. */
PvaTensors *pva_tensors_new(guint32 n_tensors, guint32 n_tiles);
/* Returns FALSE, and adds nothing, when the tile or tensor is out of range or the size is absurd. */
gboolean pva_tensors_hold(PvaTensors *tensors, guint32 tile, PvaHolding holding);
void pva_tensors_finish(PvaTensors *tensors);
/* See index.h. */
gpointer pva_tensors_serialize(PvaIndex *index, PvaReport *report, gpointer part);
void pva_tensors_free(PvaTensors *tensors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTensors, pva_tensors_free)
