/* What a report calls things: tile or device, variable or buffer. No other code chooses between these words. For
 * cycles or time, see pva_unit_title(). */
#pragma once

#include "pva/model/report.h"

typedef enum {
  PVA_WORD_DEVICE, /* "IPU" */
  PVA_WORD_DEVICE_IN_SENTENCE,
  PVA_WORD_DEVICES,
  PVA_WORD_ALL_DEVICES,
  PVA_WORD_BY_DEVICE,
  PVA_WORD_WHOLE_MODEL,
  PVA_WORD_DEVICE_NUMBERED, /* takes a guint */
  PVA_WORD_TILE,            /* what has a memory of its own: "Tile", or "Device" */
  PVA_WORD_TILE_NUMBERED,   /* takes a guint */
  PVA_WORD_TILE_IN_SENTENCE,
  PVA_WORD_TILES,
  PVA_WORD_ALL_TILES,
  PVA_WORD_VARIABLE,
  PVA_WORD_VARIABLES,
  PVA_WORD_ALL_VARIABLES,
  PVA_WORD_ADDRESS,
  PVA_WORD_MEMORY_PER_DEVICE,
  PVA_WORD_MEMORY_PER_TILE,
  PVA_N_WORDS,
} PvaWord;

/* Translated. */
const char *pva_word(const PvaReport *report, PvaWord word);
/* For a word that takes a number: "Tile 1204". */
PvaText pva_word_numbered(const PvaReport *report, PvaWord word, guint32 id);
