/* Where programs, variables and compute sets came from: a forest of debug contexts, each in one layer of the software
 * (Poplar, PopLibs, a framework). Only what tables and trees need is kept; the other keys stay in the file.
 *
 * Ids run from 1 to below `n_contexts`, with holes; 0 means none. Every function that reads takes any id and a NULL
 * `debug`. Once finished, a parent or an origin is 0 or exists, and parents form no cycle and nest at most
 * PVA_MAX_NESTING deep, so `for (; id; id = pva_debug_parent(debug, id))` always ends. */
#pragma once

#include "pva/model/report.h"

struct json_object;
struct PvaIndex;

/* One context, unpacked. A text that was not recorded, or is empty, is NULL. */
typedef struct {
  guint32 parent;
  guint32 origin; /* the context that it was cloned from */
  const char *layer;
  const char *category; /* "var", "program", "computeSet", "op" and so on */
  const char *name;
  const char *op_name; /* what its layer calls the operation: an instruction's name or a scope path */
  const char *op_type; /* the API function, the opcode, or the class of a program */
  const char *scope;   /* of a buffer, where it is not that of its parent, the operation that makes it */
  const char *element_type;
  const char *shape; /* "[3, 3]" */
  const char *file;
  const char *function;
  guint32 line;          /* 0 when not recorded */
  gboolean is_discarded; /* the framework dropped it from the final graph */
  gint64 offset;         /* the reader's own: where read_context finds it */
} PvaContext;

typedef struct {
  const char *name;
  guint32 n_contexts;
} PvaLayer;

/* What many contexts share is kept once, which leaves 16 bytes for each. Texts are ids in `strings`. */
typedef struct {
  guint32 layer; /* a text while building; an index in `layers` once finished */
  guint32 category;
  guint32 op_type;
  guint32 op_name;
  guint32 scope;
  guint32 element_type;
  guint32 shape;
  guint32 file;
  guint32 function;
  guint32 line;
  guint32 origin;
  guint32 is_discarded;
  guint32 offset_high; /* the upper half of the offset */
} PvaContextKind;

typedef struct PvaDebug {
  guint32 n_contexts;
  /* By context id: */
  guint32 *kind; /* in `kinds`; 0 for a hole */
  guint32 *parent;
  guint32 *name;
  guint32 *offset_low;

  GArray *kinds;      /* PvaContextKind */
  GArray *layers;     /* PvaLayer: those present, in the order in which they were first added */
  GArray *late_texts; /* guint32: the id in `strings` of each PVA_LATE_TEXT */
  PvaStrings *strings;
  gboolean is_cut_off; /* the file ended early, so contexts and names are missing */
  struct PvaDebugBuilder *builder;
} PvaDebug;

extern const PvaPart pva_debug_part;
const PvaDebug *pva_report_debug(PvaReport *report, GError **error);
/* All the keys of a context, as an object that the caller owns. Blocks. */
struct json_object *pva_report_read_context(PvaReport *report, guint32 context, GError **error);

static inline gboolean pva_debug_has(const PvaDebug *debug, guint32 context) {
  return debug && context < debug->n_contexts && debug->kind[context] != 0;
}
static inline guint32 pva_debug_parent(const PvaDebug *debug, guint32 context) {
  return pva_debug_has(debug, context) ? debug->parent[context] : 0;
}
/* An index in `layers`, or PVA_NONE. */
static inline guint32 pva_debug_layer(const PvaDebug *debug, guint32 context) {
  return pva_debug_has(debug, context) ? g_array_index(debug->kinds, PvaContextKind, debug->kind[context]).layer
                                       : PVA_NONE;
}
/* All zero for an id that does not exist. The texts belong to `debug`. */
PvaContext pva_debug_get(const PvaDebug *debug, guint32 context);
/* Its op_name, else its name, else its op_type, else a stand-in. */
const char *pva_debug_title(const PvaDebug *debug, guint32 context);
/* For a context of the category "buffer", that of the operation that makes it. Any other stays. */
guint32 pva_debug_maker(const PvaDebug *debug, guint32 context);
/* An index in `layers`, or PVA_NONE. */
guint32 pva_debug_find_layer(const PvaDebug *debug, const char *name);
/* The nearest of the context and its ancestors that is in a layer; or 0. */
guint32 pva_debug_nearest_in(const PvaDebug *debug, guint32 context, guint32 layer);

/* For readers: add contexts in any order, then finish. Columns grow to the highest id, which the reader must bound. */
PvaDebug *pva_debug_new(void);
/* Copies the texts. `id` must not be 0; a repeated one replaces the earlier. */
void pva_debug_add(PvaDebug *debug, guint32 id, const PvaContext *context);

/* The same, for a reader that interns texts in `strings` itself. A name, file or function that is not known yet is
 * PVA_LATE_TEXT(n), and becomes the nth of `late_texts` on finishing. */
typedef struct {
  PvaContextKind kind;
  guint32 parent;
  guint32 name;
  gint64 offset;
} PvaPackedContext;

#define PVA_LATE_TEXT(n) ((guint32)(n) | 1U << 31)
void pva_debug_add_packed(PvaDebug *debug, guint32 id, const PvaPackedContext *context);

/* Cuts whatever breaks the invariants at the top of this file, and returns FALSE if that was a cycle or too deep a
 * nesting. */
gboolean pva_debug_finish(PvaDebug *debug);
/* For a PvaIndexedPart. */
gpointer pva_debug_serialize(struct PvaIndex *index, PvaReport *report, gpointer part);
void pva_debug_free(PvaDebug *debug);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaDebug, pva_debug_free)
