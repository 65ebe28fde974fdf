/* Asks a report for everything that the model offers. For tests of faults, and for the fuzzer. */
#pragma once

#include "pva/model/report.h"

/* Sets of PvaFeature. A feature that the report does not claim is in neither. */
typedef struct {
  guint loaded;
  guint failed;
} Tour;

/* Loads the parts. Aborts if one fails without a message that can be shown. */
Tour tour_parts(PvaReport *report);
/* Reads some of every kind of thing that stays in the file. */
void tour_details(PvaReport *report);
