/* What the tests of XLA dumps share. Results live until the test ends. */
#pragma once

#include "pva/model/graph/graph.h"
#include "support/support.h"

#define FINAL "module_0001.step.cpu_after_optimizations"
/* A small real dump, whose files start with FINAL; make-loop.py writes it. */
#define LOOP_DUMP TESTS_DIR "/xla/loop"

/* Small inputs that each show one thing. */
#define CASE(name) TESTS_DIR "/xla/cases/" name

/* A small module named "step", a buffer assignment for it in its two parts, and a trace of one run. */
extern const char small_module[];
extern const char small_allocations[];
extern const char small_ranges[];
extern const char small_trace[];

const char *dump_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *dump_replace(const char *text, const char *old, const char *new);
const char *dump_read(const char *path, gsize *length);
/* The one file of a folder whose name ends like this. */
const char *dump_file(const char *folder, const char *ending);
PvaReport *dump_open_text(const char *text);
/* The message with which opening fails. */
const char *dump_refusal(const char *path, PvaError code);
const PvaGraph *dump_graph(PvaReport *report);
const PvaNode *dump_node(const PvaGraph *graph, const char *name);
/* Of one run, as the Summary has them. */
gint64 dump_flops(PvaReport *report);
/* Every node with its figures, operands and calls, in an order that does not depend on the file's. */
const char *dump_describe(const PvaGraph *graph);
