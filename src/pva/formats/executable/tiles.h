/* The tiles' images in Poplar's executable. Its archive is streamed, and only one image is in memory at a time. */
#pragma once

#include "pva/formats/executable/description.h"
#include "pva/model/variables.h"

#define EXE_MAGIC "GC_EXE_"

typedef enum { EXE_CODE, EXE_DATA, EXE_STACK, EXE_N_USES } ExeUse;

typedef struct {
  GArray *sections;                /* PvaVariable, with addresses as offsets */
  GArray *of_tile;                 /* PvaRange in `sections` */
  gint64 low_address;              /* the lowest that any tile uses */
  gint64 stated_bytes[EXE_N_USES]; /* on all tiles; missing unless every image states it */
  PvaStrings *strings;
} ExeTiles;

/* Fails unless every tile has a sound image. The thread's current GCancellable interrupts it. */
ExeTiles *exe_tiles_read(const ExeDescription *description, GError **error);
void exe_tiles_free(ExeTiles *tiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExeTiles, exe_tiles_free)
