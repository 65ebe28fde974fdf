/* The fuzz targets, which test-fuzz.c runs briefly and libfuzzer.c for as long as scripts/fuzz asks. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  const char *name;
  /* Lays out the files that stay the same in `folder`, which is empty, and adds GBytes to `seeds`. */
  void (*prepare)(const char *folder, GPtrArray *seeds);
  /* Aborts on a finding. Returns whether the input was accepted, which shows that a target reaches its parser. */
  gboolean (*run)(const char *folder, const guint8 *data, gsize length);
} FuzzTarget;

/* Each ends with a NULL name. */
extern const FuzzTarget fuzz_value_targets[], fuzz_file_targets[], fuzz_database_targets[], fuzz_xla_targets[],
    fuzz_executable_targets[];
/* All of them; NULL after the last. */
const FuzzTarget *fuzz_target(guint n);

void fuzz_write(const char *folder, const char *name, const void *data, gsize length);
GBytes *fuzz_read(const char *folder, const char *name);
void fuzz_synthesize(const char *folder, const char *settings);
void fuzz_add_text(GPtrArray *seeds, const char *text);
/* Opens a file of the folder and asks the report for everything. Returns whether all of `features` loaded. */
gboolean fuzz_visit(const char *folder, const char *name, guint features);
