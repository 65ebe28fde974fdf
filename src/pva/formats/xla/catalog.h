/* Which modules and stages a folder holds, going by the names of its files. */
#pragma once

#include "pva/formats/xla/files.h"
#include "pva/io/folder.h"

typedef enum {
  XLA_BEFORE,
  XLA_PASS,
  XLA_FINAL,
  XLA_LATE,  /* a TPU's, around buffer assignment and code generation */
  XLA_LOOSE, /* not named as XLA names them */
} XlaStageKind;

typedef struct {
  XlaStageKind kind;
  char *module;   /* "module_0007.jit_step" */
  char *prefix;   /* what its files' names start with. It differs where a compilation spans two numbers */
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
/* Whether the nth stage stands for its module: it is the final graph, or else the last. */
gboolean xla_catalog_is_main(const GPtrArray *catalog, guint n);
/* The stage that has this file, or NULL. */
const XlaStage *xla_catalog_find(const GPtrArray *catalog, const char *path);
/* The main stage of the module that the name of another file refers to, or NULL. */
const XlaStage *xla_catalog_find_module(const GPtrArray *catalog, const char *name);
/* The stage that stands for a module of the catalog. */
const XlaStage *xla_catalog_main_stage(const GPtrArray *catalog, const char *module);
/* The path of the file of a stage's module that has this ending, or NULL. */
char *xla_catalog_find_companion(const GPtrArray *catalog, const PvaFolder *folder, const XlaStage *stage,
                                 const char *ending);
/* The name of the function that its files' names give: "jit_step". `id` gets the module's number, or missing. */
char *xla_stage_function(const XlaStage *stage, gint64 *id);
/* The number in a name such as "module_0007.jit_step.ll"; missing for any other name. */
gint64 xla_module_number(const char *name);
