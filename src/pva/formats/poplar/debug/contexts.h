/* The one pass over debug.cbor that fills the model. */
#pragma once

#include "pva/formats/poplar/debug/cbor-stream.h"
#include "pva/model/debug/debug.h"

typedef struct {
  guint32 n_read;
  guint32 n_left_out; /* because their id is absent or implausible */
} PopContextCounts;

/* Adds contexts and the string table to `debug` until the file ends or the stream stops. `report` gets the progress. */
PopContextCounts pop_scan_contexts(PvaReport *report, PopCbor *cbor, PvaDebug *debug);
