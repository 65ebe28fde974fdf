/* Which modules and stages a folder holds, going by the names of its files. */
#pragma once

#include "pva/formats/xla/files.h"
#include "pva/io/folder.h"

typedef enum { XLA_BEFORE, XLA_PASS, XLA_FINAL, XLA_LOOSE } XlaStageKind; /* loose: not named as XLA names them */

typedef struct {
  XlaStageKind kind;
  char *module;   /* what the names of all its module's files start with: "module_0007.jit_step" */
  char *stem;     /* the name of its files without their extension */
  char *title;    /* "0006 algsimp" */
  char *back_end; /* "cpu", "sm_8.0_gpu"; may be empty */
  char *paths[XLA_N_FORMATS];
} XlaStage;

/* An array of XlaStage by module, each module's in the compiler's order. Where a file is there both plain and
 * compressed, the one that is `named` (which may be NULL) is taken, or else the plain one. */
GPtrArray *xla_catalog_new(const PvaFolder *folder, const char *named);
/* Adds a file that has turned out to hold a module. */
const XlaStage *xla_catalog_add_loose(GPtrArray *catalog, const char *path);

/* Whether the name alone says that the file holds a module. */
gboolean xla_names_module(const char *name);
/* Whether it is the name of another file that XLA writes for a module. */
gboolean xla_names_companion(const char *name);
const char *xla_stage_path(const XlaStage *stage);
/* Whether the nth stage is the last of its module. */
gboolean xla_catalog_is_last(const GPtrArray *catalog, guint n);
/* The stage that has this file, or NULL. */
const XlaStage *xla_catalog_find(const GPtrArray *catalog, const char *path);
/* The last stage of the module that the name of another file refers to, or NULL. */
const XlaStage *xla_catalog_find_module(const GPtrArray *catalog, const char *name);
/* The last stage of the largest module; a loose file only where there is nothing else. NULL when it is empty. */
const XlaStage *xla_catalog_pick(const GPtrArray *catalog);

gboolean xla_names_trace(const char *name);
/* The newest trace in a dump's folder or its plugins/profile, or NULL. */
char *xla_find_trace(const PvaFolder *folder);
