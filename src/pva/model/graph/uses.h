/* Which tensors each step of a compiled program uses. The report lists their pieces on each tile; here they are joined.
 */
#pragma once

#include "pva/model/report.h"

typedef enum { PVA_USE_UNKNOWN, PVA_USE_SOURCE, PVA_USE_DESTINATION } PvaUseRole;

/* The pieces of a tensor that are live at the same steps. */
typedef struct {
  guint32 tensor; /* may be unknown to tensors.h */
  guint32 live_class;
  guint32 name; /* in `strings`: of its first piece */
  guint8 is_constant;
  guint8 is_temporary; /* a message or a rearrangement, which the compiler made from the tensor */
} PvaPieces;

typedef struct {
  guint32 pieces;
  guint32 stream; /* in `strings`; 0 for none */
  PvaUseRole role;
} PvaUse;

typedef struct PvaUses {
  GArray *pieces;       /* PvaPieces */
  GArray *uses;         /* PvaUse */
  PvaRange *of_program; /* in `uses` */
  guint32 dispatcher;   /* the switch whose branches are the user's programs, or PVA_NONE */
  PvaStrings *strings;
} PvaUses;

/* Reads all variables, so it is slow. Needs PVA_HAS_PROGRAMS, PVA_HAS_VARIABLES and a reader with `read_uses`. */
PvaUses *pva_report_read_uses(PvaReport *report, GError **error);
void pva_uses_free(PvaUses *uses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaUses, pva_uses_free)
