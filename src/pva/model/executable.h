/* A compiled executable: what it exchanges with the host, and the other entries of the cache that it is in. */
#pragma once

#include "pva/model/report.h"

typedef enum { PVA_HOST_INPUT, PVA_HOST_OUTPUT, PVA_HOST_WEIGHT } PvaHostRole;

typedef struct {
  PvaHostRole role;
  const char *name;
  const char *shape; /* "f32[8,128]" */
  gint64 bytes;      /* may be missing */
} PvaHostTensor;

typedef struct {
  const char *path;
  const char *hash;            /* the file's name without its ending */
  gint64 modified_nanoseconds; /* 0 when not known */
  gint64 bytes;                /* this and the counts may be missing */
  gint64 n_ipus;
  gint64 n_replicas;
  gboolean is_open;
} PvaCacheEntry;

typedef struct PvaExecutable {
  const char *hash;
  GArray *tensors; /* PvaHostTensor */
  GArray *entries; /* PvaCacheEntry, the newest first */
} PvaExecutable;

/* NULL for any other report. It belongs to the report. */
const PvaExecutable *pva_report_executable(const PvaReport *report);
/* "input", "output" or "weight". */
const char *pva_host_role_key(PvaHostRole role);
