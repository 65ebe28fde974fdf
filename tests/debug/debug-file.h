/* Reports whose debug.cbor is written out in a test. */
#pragma once

#include "support/support.h"

/* JSON, with ' for ", as CBOR. The bytes live until the test ends. */
GByteArray *test_cbor(const char *json);
/* A small profile with these bytes as its debug.cbor. */
PvaReport *test_open_with_debug(const void *bytes, gsize length);
/* The same, from the JSON for the elements of `contexts`. Its names are written in place. */
PvaReport *test_open_with_contexts(const char *contexts);
/* The facts of pva_debug_describe(), a line each: "label=value", or "[heading]". */
const char *test_describe(PvaReport *report, guint32 context);
