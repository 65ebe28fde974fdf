/* The parsers of XLA's files, which take their contents from memory. `name` is the file's, for messages. Each module
 * is finished, and its costs are not yet counted. */
#pragma once

#include "pva/formats/xla/hlo/assignment.h"

/* The nth module of a text, among any lines of a log. */
HloModule *hlo_parse_text(const char *name, const char *original, guint nth, GError **error);

typedef struct {
  char *name;
  gsize length; /* of its text */
} HloHeader;

/* An HloHeader for each module that has a first line. */
GArray *hlo_text_list_modules(const char *original);
gboolean hlo_text_has_module(const char *original);

/* An HloProto or a bare HloModuleProto. `assignment` gets its buffer assignment, or NULL. */
HloModule *hlo_parse_proto(const char *name, const void *bytes, gsize length, HloAssignment **assignment,
                           GError **error);

/* XLA's drawing of a module, which leaves out the schedule, trip counts and the names of constants. */
HloModule *hlo_parse_dot(const char *name, const char *original, GError **error);

/* A "*-buffer-assignment.txt". */
HloAssignment *hlo_parse_assignment(const char *name, const char *original, const HloModule *module, GError **error);
/* Only its HloAllocation, for which no module is needed. Their addresses are 0. */
GArray *hlo_text_list_allocations(const char *original);
/* The "*-live-range.txt" into which newer versions move the schedule and the live ranges. The assignment must have no
 * steps, and has none after a failure. */
gboolean hlo_parse_live_ranges(const char *name, const char *original, const HloModule *module,
                               HloAssignment *assignment, GError **error);
