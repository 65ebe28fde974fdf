/* The calls that led to a variable, an operation or a step, and its instruction, whichever format recorded them. */
#pragma once

#include "pva/analysis/query.h"

typedef struct {
  const char *file;     /* as the report spells it; NULL for no frame */
  const char *function; /* may be NULL */
  guint32 line;         /* from 1; 0 when not recorded */
} PvaFrame;

typedef struct {
  GArray *frames; /* PvaFrame, the innermost first; may be empty */
  guint own;      /* the frame that is the source line, or PVA_NONE */
  PvaStrings *strings;
} PvaStack;

/* For a link of any kind. It must not outlive the report. Blocks. */
PvaStack *pva_stack_new(PvaReport *report, PvaLink link);
void pva_stack_free(PvaStack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaStack, pva_stack_free)
static inline const PvaFrame *pva_stack_frame(const PvaStack *stack, guint n) {
  return &g_array_index(stack->frames, PvaFrame, n);
}
/* A row for each frame. The source line is marked. */
PvaTable *pva_stack_to_table(const PvaStack *stack);

/* The source line alone, which is quicker. Its texts belong to the report. Blocks. */
PvaFrame pva_link_source(PvaReport *report, PvaLink link);
/* The HLO text of the instruction that a link stands for, or that makes it; NULL where there is none. Blocks. */
char *pva_link_instruction(PvaReport *report, PvaLink link);
