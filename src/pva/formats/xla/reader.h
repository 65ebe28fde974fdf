/* One stage of one module as a report. A device is an IPU of one tile, and all devices hold the same. An instruction
 * is a node; a scheduled one is also a program and a debug context. A buffer is a variable, a tensor and a live class.
 */
#pragma once

#include "pva/formats/xla/survey.h"
#include "pva/io/file.h"
#include "pva/model/reader.h"

/* Immutable once the report has been handed out. */
typedef struct {
  HloModule *module;
  HloAssignment *assignment; /* may be NULL */
  XlaCapture *capture;       /* may be NULL */
  guint32 *programs;         /* by instruction; PVA_NONE unless it is scheduled */
  GArray *scheduled;         /* guint32: the instruction of each of the first programs */
  GArray *stages;            /* PvaStage; the texts are the overview's */
  guint32 stage;
  XlaSurvey *survey;       /* NULL for a module that a profile holds */
  const XlaModule *chosen; /* among the survey's */
  PvaModules *(*load_modules)(PvaReport *report, GError **error);
  /* For joining it to the capture: */
  gint64 program_id;    /* may be missing */
  guint n_namesakes;    /* the modules of its name, itself included */
  const char *identity; /* differs between versions of its file; in the overview's strings */
} XlaDump;

/* Takes all three, of which the last two may be NULL. It reads no file, and leaves the overview and the fields from
 * `survey` on empty. */
PvaReport *xla_report_new(HloModule *module, HloAssignment *assignment, XlaCapture *capture);

static inline XlaDump *xla_dump(const PvaReport *report) {
  return pva_report_state(report);
}
/* These two take PVA_NONE. */
static inline guint32 xla_program(const XlaDump *dump, guint32 instruction) {
  return instruction == PVA_NONE ? PVA_NONE : dump->programs[instruction];
}
static inline guint32 xla_context(const XlaDump *dump, guint32 instruction) {
  return xla_program(dump, instruction) + 1;
}

/* The context of a buffer that has one of its own; see xla_buffer_needs_context(). */
static inline guint32 xla_buffer_context(const XlaDump *dump, guint32 buffer) {
  return dump->scheduled->len + 1 + buffer;
}

/* Fills in what the overview can say without knowing the files. */
gboolean xla_fill_overview(PvaReport *report, GError **error);

PvaModules *xla_load_modules(PvaReport *report, GError **error);
PvaGraph *xla_load_graph(PvaReport *report, GError **error);
PvaPrograms *xla_load_programs(PvaReport *report, GError **error);
PvaDebug *xla_load_debug(PvaReport *report, GError **error);
struct json_object *xla_read_context(PvaReport *report, guint32 context, GError **error);
char *xla_print_instruction(PvaReport *report, guint32 context);
PvaMemory *xla_load_memory(PvaReport *report, GError **error);
PvaCategories *xla_load_categories(PvaReport *report, GError **error);
PvaLiveness *xla_load_liveness(PvaReport *report, GError **error);
PvaTensors *xla_load_tensors(PvaReport *report, GError **error);
gboolean xla_read_variables(PvaReport *report, PvaVariables *variables, GError **error);
