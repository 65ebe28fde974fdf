/* The modules of a dump's folder or of one file: what each needs and took, and which of them to open. */
#pragma once

#include "pva/formats/xla/catalog.h"
#include "pva/formats/xla/trace/capture.h"

typedef struct {
  char *name;
  gint64 id;             /* this and the figures may be missing */
  const XlaStage *stage; /* its main one */
  guint nth;             /* its place among the modules of that file */
  gboolean shares_file;
  gint64 file_bytes; /* of its graph */
  /* Set by xla_survey_measure(), as PvaModule's: */
  gint64 bytes;
  gint64 nanoseconds;
  gint64 n_runs;
  gint64 name_nanoseconds; /* of all the modules of its name that the trace does not tell apart */
} XlaModule;

typedef struct {
  PvaFolder *folder; /* without the files of earlier runs */
  GPtrArray *catalog;
  GArray *modules;     /* XlaModule */
  char *trace;         /* may be NULL */
  XlaCapture *capture; /* of that file; NULL without one, or with the next */
  GError *trace_failure;
  guint n_earlier_files;
  gboolean has_earlier_trace;
  gboolean is_measured;
} XlaSurvey;

/* `named` is the file that the user named, which is never left out; it and `trace` may be NULL. */
XlaSurvey *xla_survey_new(const PvaFolder *folder, const char *named, const char *trace);
void xla_survey_free(XlaSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XlaSurvey, xla_survey_free)

static inline XlaModule *xla_survey_module(const XlaSurvey *survey, guint n) {
  return &g_array_index(survey->modules, XlaModule, n);
}
/* Adds a file that has turned out to hold a module. */
const XlaStage *xla_survey_add_loose(XlaSurvey *survey, const char *path);
/* Reads the headers of a loose text, and lists each of its modules under its own name. */
void xla_survey_split(XlaSurvey *survey, const XlaStage *stage);
/* Fills in the figures of `modules`, which are the survey's or a copy of them. What cannot be read stays missing. */
void xla_survey_measure(const XlaSurvey *survey, GArray *modules);

/* Of the modules with this name or id, and with this stage, the one that took the most time, or else needs the most
 * memory. NULL for `wanted` or `stage` allows any. There must be a module. */
const XlaModule *xla_survey_choose(XlaSurvey *survey, const char *wanted, const XlaStage *stage, GError **error);
/* The modules of its name, itself included. */
guint xla_count_namesakes(const GArray *modules, const XlaModule *module);
/* The `program_id` that a trace would give it, or missing. */
static inline gint64 xla_module_program_id(const XlaModule *module) {
  return module->shares_file ? PVA_MISSING : module->id;
}
/* What opens it. */
char *xla_module_location(const XlaModule *module);
