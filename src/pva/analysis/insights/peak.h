/* What is live on one tile at every step, and at its peak. */
#pragma once

#include "pva/model/tensors.h"

typedef struct {
  const PvaTensors *tensors;
  const PvaLiveness *liveness;
  guint32 tile;
  const PvaHolding *holdings;
  guint n_holdings;
  gint64 *live;       /* per step, with what is always live */
  gint64 always_live; /* bytes */
  guint32 step;       /* the first at which `live` is highest, of the steps that count */
  gint64 bytes;       /* live at that step */
  gint64 *by_tensor;  /* live at that step, by tensor id */
  GArray *largest;    /* guint32: the tensors that are live at that step, largest first */
} PvaPeak;

/* These block, and are valid for the life of the report. The first is the peak as compiled. The second is the model's
 * own: it leaves out the profiler's steps, and its `bytes`, `by_tensor` and `largest` the profiler's variables. */
PvaPeak *pva_peak_new(PvaReport *report, guint32 tile, GError **error);
PvaPeak *pva_model_peak_new(PvaReport *report, guint32 tile, GError **error);
void pva_peak_free(PvaPeak *peak);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPeak, pva_peak_free)

/* The name of the program at the peak step, or NULL. Blocks. */
char *pva_peak_describe_step(PvaReport *report, const PvaPeak *peak);

/* 0 for a tensor that has none, or is not known. */
static inline guint32 pva_tensor_context(const PvaTensors *tensors, guint32 id) {
  const PvaTensor *tensor = pva_tensors_get(tensors, id);
  return tensor ? tensor->context : 0;
}
/* Whether the entry is a tensor of the user's, and not the profiler's or one that gathers code, messages or the like.
 */
gboolean pva_tensor_is_users(PvaReport *report, const PvaTensors *tensors, guint32 tensor);
/* Whether an element type, as any layer spells it, is a 32-bit float. Takes NULL. */
gboolean pva_type_is_float32(const char *element_type);
