/* Finds what a serialized graph's tensors and compute sets became in the profile beside it. */
#pragma once

#include "pva/model/graph/serialized.h"

typedef struct {
  gboolean is_same_program; /* FALSE without a profile too; then nothing is matched */
  guint8 *has_tensor;       /* by tensor: the profile has it, under the same id */
  guint32 *programs;        /* by set: the program that runs it, or PVA_NONE */
} PvaSerializedMatch;

/* Warns if the two are of different programs. */
const PvaSerializedMatch *pva_report_serialized_match(PvaReport *report, GError **error);
