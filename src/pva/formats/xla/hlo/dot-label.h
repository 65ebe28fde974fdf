/* What XLA writes in the label and the tooltip of one node of a drawing. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* An operand that has no node of its own: a constant, or an element of the tuple that its edge comes from. */
typedef struct {
  guint32 slot;
  char *shape;
  char *value;  /* of a constant; else NULL */
  gint64 index; /* in the tuple */
} HloInlineOperand;

typedef struct {
  char *name; /* a parameter's is made up, until an edge gives the real one */
  char *opcode;
  char *shape;
  GPtrArray *attributes; /* keys and values in turn */
  GArray *operands;      /* HloInlineOperand */
  guint32 parameter;     /* its number, or PVA_NONE */
} HloLabel;

/* The lines of an HTML label, as plain text. */
GStrv hlo_label_lines(const char *html);
/* From a node's lines. A fusion's cluster has its name in the first. */
void hlo_label_parse(HloLabel *label, GStrv lines);
void hlo_label_clear(HloLabel *label);
/* Sets the op_name and the source of an instruction. `frames` remembers the stack frames added so far. */
void hlo_tooltip_apply(HloModule *module, HloInstruction *instruction, const char *tooltip, GHashTable *frames);
