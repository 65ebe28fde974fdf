/* Asks a report what the pages ask, and paints their charts. For tests of faults, and for the fuzzer. */
#pragma once

#include "pva/model/report.h"

/* `other` may be NULL. `turn` varies what is selected. Returns the number of answers, and aborts if a question fails
 * without a message that can be shown. */
/* `answers`, unless NULL, gets them all as one text. */
guint tour_questions(PvaReport *report, PvaReport *other, guint turn, char **answers);
/* Likewise, the number of charts painted. */
guint tour_pictures(PvaReport *report, PvaReport *other);
