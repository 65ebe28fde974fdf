/* Everything about the one thing that a row or a block stands for. */
#pragma once

#include "pva/analysis/query.h"

/* Of `subject`: a tile, a device, a category, a tensor, a variable, a compute set, a vertex type or a program, with its
 * debug information. Figures that are per tile are summed over `tiles` or `devices`. Without a subject, those tiles or
 * devices themselves. */
PvaFacts *pva_subject_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The name of any of those but a tile or a device; NULL when the report has no such thing. */
char *pva_subject_name(PvaReport *report, PvaLink subject);
/* The bytes that any of those take on each tile, or that are live there at a liveness step. `title` gets a new text
 * that says which. */
gint64 *pva_subject_spread(PvaReport *report, PvaLink subject, char **title, GError **error);

/* Turns a link into the one that the Memory page lists: on its own tile, else the one that holds most of it, else the
 * fullest. A tensor becomes its largest variable there, and a program its compute set or its result. */
gboolean pva_subject_locate(PvaReport *report, PvaLink *link, GError **error);
