/* Reads one stage of a dump, with the files that go with it. */
#pragma once

#include "pva/formats/xla/catalog.h"
#include "pva/model/report.h"

typedef struct {
  const PvaFolder *folder;
  const GPtrArray *catalog;
  const XlaStage *stage;
  const char *path;   /* the stage's file; NULL to take the first that is sound */
  const char *trace;  /* NULL for none */
  gboolean is_picked; /* the user named no module */
  const char *named;  /* a companion that the user named, and that must then be readable; or NULL */
} XlaChoice;

PvaReport *xla_dump_open(XlaChoice choice, GError **error);
