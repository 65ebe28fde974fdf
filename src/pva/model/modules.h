/* The compiled functions at a report's location, of which the report is one. */
#pragma once

#include "pva/model/report.h"

typedef struct {
  const char *name;     /* several may have the same */
  gint64 id;            /* this and the figures may be missing */
  const char *location; /* opens it */
  gint64 bytes;         /* of one device's main memory */
  gint64 nanoseconds;   /* of all its runs in the trace */
  gint64 n_runs;
  gboolean is_open;
} PvaModule;

typedef struct PvaModules {
  GArray *modules; /* PvaModule, in the order in which they were compiled */
  PvaStrings *strings;
} PvaModules;

/* Reads a part of each module, and the trace. Fails with PVA_ERROR_NOT_RECORDED unless the overview names a module. */
extern const PvaPart pva_modules_part;
const PvaModules *pva_report_modules(PvaReport *report, GError **error);

static inline PvaModule *pva_modules_nth(const PvaModules *modules, guint n) {
  return &g_array_index(modules->modules, PvaModule, n);
}

/* For readers. */
PvaModules *pva_modules_new(void);
