/* From the files of a dump to their parsers. */
#pragma once

#include "pva/formats/xla/hlo/assignment.h"

#define XLA_ASSIGNMENT_ENDING "-buffer-assignment.txt"

/* In order of preference. */
typedef enum { XLA_TEXT, XLA_PROTO, XLA_DOT, XLA_N_FORMATS } XlaFormat;

/* By its extension; text unless that says otherwise. */
XlaFormat xla_format_of(const char *path);
/* Whether it is a text with a module among its first `max_bytes`. */
gboolean xla_holds_text_module(const char *path, gsize max_bytes);

char *xla_read_text(const char *path, GError **error);
/* Of a text with several modules, the nth. `assignment` is set if the same file holds one. */
HloModule *xla_read_module(const char *path, guint nth, HloAssignment **assignment, GError **error);
HloAssignment *xla_read_assignment(const char *path, const HloModule *module, GError **error);
gboolean xla_read_live_ranges(const char *path, const HloModule *module, HloAssignment *assignment, GError **error);
