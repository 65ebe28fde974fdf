/* The tables of profile.pop in format 3.8. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name;
  const char *columns_sql;
} SynthTableDefinition;

/* Ends with a NULL name. */
extern const SynthTableDefinition synth_tables[];

extern const char synth_indexes_sql[];
