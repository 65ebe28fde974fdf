/* The events of a Chrome trace, and which of them are a module's operations. Times are nanoseconds from the first. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

typedef struct {
  gint64 from;
  gint64 launched; /* where its own duration ends */
  gint64 to;       /* later than that, once an "end:" event has been paired with it */
  guint32 name;    /* in `strings`, as are the next two; an operation's is its instruction's */
  guint32 module;  /* 0 unless it is an operation */
  guint32 run;
  guint32 thread;      /* in `threads` */
  guint32 device;      /* its ordinal; PVA_NONE for the host */
  guint32 instruction; /* of the matched module, or PVA_NONE */
  guint32 nth_run;     /* of the matched module, counted from 1; 0 for none */
} XlaEvent;

typedef struct {
  gint64 process;
  gint64 id;
  const char *name; /* NULL when not recorded */
} XlaThread;

typedef struct {
  gint64 from;
  gint64 to;
  gint64 n_operations;
} XlaRun;

typedef struct {
  GArray *events;     /* XlaEvent, by start and the longer first */
  GPtrArray *threads; /* XlaThread */
  guint n_unusable;
  char *problem; /* why the rest of the file was not read, or NULL */
  PvaStrings *strings;
  /* Set by xla_events_match(): */
  GArray *devices; /* guint32: the ordinals of those that ran the module, ascending */
  GArray *runs;    /* XlaRun: the module's, by start */
  gint64 duration;
  guint n_strangers;    /* operations of a module of that name which are not its instructions */
  gboolean is_estimate; /* some "end:" event could have belonged to several operations */
} XlaEvents;

static inline XlaEvent *xla_event(const XlaEvents *events, guint32 id) {
  return &g_array_index(events->events, XlaEvent, id);
}

/* From JSON in memory; `name` is the file's. Damage after the first event keeps those before it, and sets `problem`. */
XlaEvents *xla_parse_events(const char *name, const char *text, GError **error);
/* Ends each operation at its "end:" event, which is then dropped, and finds the module's operations. Call it once. */
void xla_events_match(XlaEvents *events, const HloModule *module);
/* The place of a device among those that ran the module, or PVA_NONE. */
guint32 xla_events_rank(const XlaEvents *events, guint32 device);
void xla_events_free(XlaEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XlaEvents, xla_events_free)
