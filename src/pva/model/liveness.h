/* When memory is in use. The steps are the program tree walked depth first, not the steps of an execution.
 * Variables that are live at the same steps share a class. */
#pragma once

#include "pva/model/report.h"

typedef struct {
  guint32 program; /* may be PVA_NONE or unknown to programs.h */
  guint32 parent;  /* an earlier step, or PVA_NONE */
} PvaLivenessStep;

typedef struct {
  gboolean is_always_live;
  guint32 first_range; /* in `ranges` */
  guint32 n_ranges;
} PvaLiveClass;

typedef struct {
  guint32 live_class;
  PvaRange steps;
} PvaLiveRange;

typedef struct {
  guint32 device; /* PVA_NONE for the same change on every device */
  guint32 step;
  gint64 bytes;
} PvaLivenessDelta;

typedef struct PvaLiveness {
  guint32 n_steps;
  PvaLivenessStep *steps;
  guint32 n_classes;
  PvaLiveClass *classes;
  GArray *ranges;          /* PvaLiveRange; once finished, by class and step, and not touching within a class */
  gint64 *not_always_live; /* per step, for the whole model, as the report states it */
  GArray *device_deltas; /* PvaLivenessDelta: the change from the step before on one device, as the report states it */
  guint32 peak_step;     /* the first at which `not_always_live` is highest */
  PvaRange profiler_steps; /* of the program with which the profiler sends its counters to the host; may be empty */
} PvaLiveness;

extern const PvaPart pva_liveness_part;
const PvaLiveness *pva_report_liveness(PvaReport *report, GError **error);

/* These take any id: an unknown class is never live. */
gboolean pva_liveness_is_always_live(const PvaLiveness *liveness, guint32 live_class);
gboolean pva_liveness_is_live(const PvaLiveness *liveness, guint32 live_class, guint32 step);
const PvaLiveRange *pva_liveness_ranges(const PvaLiveness *liveness, guint32 live_class, guint *n_ranges);
/* Whether there is a step at which both are live, so that their variables cannot share an address. */
gboolean pva_liveness_interferes(const PvaLiveness *liveness, guint32 a, guint32 b);
/* The not-always-live bytes of one device, per step. */
gint64 *pva_liveness_device_curve(const PvaLiveness *liveness, guint32 device);
/* The first step that runs this program, or PVA_NONE. */
guint32 pva_liveness_find_program(const PvaLiveness *liveness, guint32 program);
/* The first step at which a curve is highest, other than the profiler's steps. */
guint32 pva_liveness_model_peak(const PvaLiveness *liveness, const gint64 *curve);
/* The first position of the highest of `n` values. */
guint32 pva_peak_of(const gint64 *values, guint32 n);

/* For readers: fill the steps and the classes' `is_always_live`, append ranges and deltas in any order, then finish. */
PvaLiveness *pva_liveness_new(guint32 n_steps, guint32 n_classes);
void pva_liveness_finish(PvaLiveness *liveness);
void pva_liveness_free(PvaLiveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLiveness, pva_liveness_free)
