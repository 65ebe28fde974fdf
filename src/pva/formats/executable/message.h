/* The small Cap'n Proto messages of a PopEF file. Every pointer is bounded. A bad one marks the message as damaged and
 * reads as empty, so a caller looks at `is_damaged` once. */
#pragma once

#include "pva/io/file.h"

#define EXE_MAX_SEGMENTS 512

typedef struct {
  guint8 *bytes;
  gint64 length; /* in the file, with the table of segments */
  guint32 n_segments;
  gint64 starts[EXE_MAX_SEGMENTS + 1]; /* in `bytes`; the last is the end */
  gint64 budget_bytes;                 /* pointers may alias, so what they lead to is counted */
  gboolean is_damaged;
} ExeMessage;

/* A struct, or a list of structs or numbers. */
typedef struct {
  ExeMessage *message;
  guint32 segment;
  gint64 start;
  guint32 data_bytes; /* these two are of each element */
  guint32 n_pointers;
  guint32 count;
} ExeObject;

/* Reads the message that starts at `offset` and ends before `end`, and returns its root. */
ExeObject exe_message_read(ExeMessage *message, PvaFile *file, gint64 offset, gint64 end);
void exe_message_clear(ExeMessage *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExeMessage, exe_message_clear)

/* A field beyond the struct's size is 0, or empty. */
guint64 exe_number(ExeObject object, guint offset, guint n_bytes);
ExeObject exe_child(ExeObject object, guint pointer);
ExeObject exe_element(ExeObject list, guint32 n);
char *exe_text(ExeObject object, guint pointer);
