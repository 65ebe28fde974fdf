/* What a sweep keeps of one report, once that is closed again. */
#pragma once

#include "pva/analysis/insights/verdict.h"
#include "pva/open/open.h"

typedef struct {
  gint64 capacity; /* of the devices that are no IPUs, in place of what their reports say; may be missing */
  guint32 run;     /* see pva_report_choose_run() */
} PvaSweepSettings;

typedef struct {
  const char *name;
  const char *value;
} PvaSweepOption;

/* A text is NULL, and a figure missing, where the report has none. */
typedef struct {
  gboolean is_read;
  const char *error;
  GPtrArray *warnings; /* of texts */
  /* Of the engine or module that the path opens, as `summary` gives them: */
  const char *kind;
  const char *module; /* or TensorFlow's cluster */
  gboolean is_synthetic;
  gboolean is_of_ipus;
  gint64 n_devices;
  gint64 run_cycles;
  gint64 run_nanoseconds;
  GArray *options; /* PvaSweepOption */
  /* Over all those at the path, as `check` judges them: */
  PvaFit fit;
  gint64 bytes; /* of the fullest tile or device, with gaps */
  gint64 capacity;
  gint64 n_tiles_over;
  const char *fullest_name; /* these two are NULL where that is the one that the path opens */
  const char *fullest_path;
} PvaSweepRow;

PvaSweepRow pva_sweep_row_unread(void);
/* Has one engine or module open at a time. The row's texts are kept in `texts`, so equal ones are one. A report that
 * cannot be read gets an `error`; this fails only on cancellation and when the connection is lost. */
gboolean pva_sweep_row_read(PvaSweepRow *row, const char *path, PvaSweepSettings settings, GStringChunk *texts,
                            GError **error);
void pva_sweep_row_clear(PvaSweepRow *row);
