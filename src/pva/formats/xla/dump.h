/* Reads one stage of a dump, with the files that go with it. */
#pragma once

#include "pva/formats/selector.h"
#include "pva/formats/xla/survey.h"
#include "pva/model/report.h"

typedef struct {
  XlaSurvey *survey;
  const XlaModule *module;
  const XlaStage *stage;
  const char *path;   /* the stage's file; NULL to take the first that is sound */
  gboolean is_picked; /* the user named no module */
  const char *named;  /* a companion that the user named, and that must then be readable; or NULL */
  const PvaSelector *selector;
} XlaChoice;

/* Takes the survey. */
PvaReport *xla_dump_open(XlaChoice choice, GError **error);
