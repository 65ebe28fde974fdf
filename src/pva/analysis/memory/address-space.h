/* One tile's variables with their addresses and lifetimes, and the constraints on a variable's address.
 * Built on one thread, then immutable. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/model/categories.h"
#include "pva/model/tensors.h"
#include "pva/model/variables.h"

/* How a variable constrains the address of the subject. */
typedef enum {
  PVA_RELATION_SELF = 1 << 0,
  PVA_RELATION_INTERFERES = 1 << 1, /* live at the same time, so no shared address */
  PVA_RELATION_BANK = 1 << 2,       /* may not share its memory bank */
  PVA_RELATION_REGION = 1 << 3,     /* may not share its region */
} PvaRelation;

typedef struct {
  gint64 from;
  gint64 to;
} PvaGap;

typedef struct {
  PvaReport *report;
  PvaVariables *variables;
  const PvaLiveness *liveness; /* NULL where the report has none, like the next two */
  const PvaCategories *categories;
  const PvaTensors *tensors;
  gint64 end;        /* of the highest variable */
  GArray *gaps;      /* PvaGap: the offsets below `end` that no variable ever holds, ascending */
  guint32 subject;   /* an index in `variables`, or PVA_NONE */
  guint8 *relations; /* PvaRelation, per variable; all 0 without a subject */
} PvaAddressSpace;

/* Of the fullest tile among `tiles` or `devices`. `subject` may be a variable, whose tile is then used instead. */
PvaAddressSpace *pva_address_space_new(PvaReport *report, const PvaQuery *query, GError **error);
void pva_address_space_free(PvaAddressSpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaAddressSpace, pva_address_space_free)

/* "Always live", "Steps 3–17, 20"; NULL where liveness is not known. The result points into `buffer`. */
const char *pva_lifetime_text(const PvaLiveness *liveness, guint32 live_class, PvaText *buffer);
/* The address of an offset; the offset itself where the report gives no base. */
gint64 pva_address_of(PvaReport *report, gint64 offset);
/* The memory bank that holds an offset, or PVA_NONE. */
guint32 pva_bank_of(PvaReport *report, gint64 offset);
/* The debug context of the tensor that a variable came from, or 0. */
guint32 pva_variable_context(const PvaTensors *tensors, const PvaVariable *variable);
/* The tensor under which liveness lists a linked variable, such as `vertexCode` for a piece of code; or PVA_NONE. */
guint32 pva_tensor_holding(PvaReport *report, PvaLink link);
/* Marks, per variable of the tile, those that make up a tensor there. */
guint8 *pva_find_pieces(PvaReport *report, const PvaVariables *variables, guint32 tensor);
