/* Keeps a costly part in the cache folder, so that a second open need not build it again.
 *
 * An index is used only for the very files, language and sources of src/pva that it was made with, so a changed layout
 * needs no version number. A part whose building warned is not kept, as the warning would be lost. */
#pragma once

#include "pva/io/cache/index-file.h"
#include "pva/io/file.h"
#include "pva/model/report.h"

typedef struct {
  const char *name; /* unique among the parts */
  gpointer (*build)(PvaReport *report, GError **error);
  /* Saves `part` and returns it; or, when that is NULL, loads a new one. It must be fit for `free` even if the index
   * yields zeros from some point on. */
  gpointer (*serialize)(PvaIndex *index, PvaReport *report, gpointer part);
  GDestroyNotify free;
} PvaIndexedPart;

/* For a part's `load`: from the index if there is a good one; otherwise built, and saved. */
gpointer pva_report_load_indexed(PvaReport *report, const PvaIndexedPart *part, GError **error);

/* For something that depends on more than the report's files. `variant` spells out on what; only the last is kept. */
gpointer pva_report_load_variant(PvaReport *report, const PvaIndexedPart *part, const char *variant, GError **error);
/* For a caller that loads and saves an index itself. NULL where there is no such index, or the report gets none. */
PvaIndex *pva_report_open_index(PvaReport *report, const char *name, const char *variant);
PvaIndex *pva_report_create_index(PvaReport *report, const char *name, const char *variant);

/* For readers, while opening: a file that parts are read from. A report without any has no indexes. */
void pva_report_add_source(PvaReport *report, PvaFile *file);
/* PvaFile */
const GPtrArray *pva_report_sources(const PvaReport *report);

/* Reports whose files total less than this are read afresh each time. Tests set it to 0. */
#define PVA_INDEX_DEFAULT_THRESHOLD ((gint64)16 << 20)
void pva_index_set_threshold(gint64 bytes);
/* Whether these PvaFile reach it. */
gboolean pva_files_deserve_index(const GPtrArray *files);
