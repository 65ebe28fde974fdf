/* What the rules that give advice share. Private to this folder. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "pva/analysis/insights/peak.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/model/debug/describe.h"

typedef struct {
  PvaReport *report;
  const PvaVerdict *verdict;
  const PvaPeak *peak;   /* NULL without liveness */
  const PvaDebug *debug; /* may be NULL */
  PvaAdviceList *list;
} PvaAdviser;

/* Adds advice, unless it frees too little to matter. Takes the title and the reason. */
void pva_adviser_add(const PvaAdviser *adviser, PvaAdviceKind kind, gint64 saving, PvaLink link, char *title,
                     char *reason);

/* About the user's tensors. Needs `peak`. */
void pva_advise_on_tensors(const PvaAdviser *adviser);
/* About what the compiler and the profiler add on an IPU. */
void pva_advise_on_overheads(const PvaAdviser *adviser);
