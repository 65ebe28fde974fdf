/* How a result names the thing that a row, block or finding stands for, and the colour that it is drawn in. */
#pragma once

#include "pva/base/basics.h"

typedef enum {
  PVA_LINK_NONE,
  PVA_LINK_TILE,
  PVA_LINK_DEVICE,
  PVA_LINK_CATEGORY,
  PVA_LINK_TENSOR,   /* a variable as the user named it, across tiles */
  PVA_LINK_VARIABLE, /* its piece on one tile; `tile` is always set */
  PVA_LINK_LIVENESS_STEP,
  PVA_LINK_PROGRAM,
  PVA_LINK_COMPUTE_SET,
  PVA_LINK_VERTEX_TYPE,
  PVA_LINK_TRACE_STEP,
  PVA_LINK_RUN,
  PVA_LINK_CONTEXT, /* a debug context, which is also how an operation is named */
  /* The source line of a context, and of a trace's step. They have those ids, and lead to the Source page. */
  PVA_LINK_SOURCE,
  PVA_LINK_STEP_SOURCE,
  PVA_LINK_REPORT, /* one of a sweep, by its place there */
} PvaLinkKind;

typedef struct {
  guint8 kind; /* PvaLinkKind */
  guint8 side; /* in a comparison: 0 for report A, 1 for B */
  guint32 id;
  guint32 tile; /* where to look at it, or PVA_NONE */
} PvaLink;

#define PVA_LINK_ON(kind, id, tile) ((PvaLink){PVA_LINK_##kind, 0, (id), (tile)})
#define PVA_LINK(kind, id) PVA_LINK_ON(kind, id, PVA_NONE)
#define PVA_NO_LINK PVA_LINK(NONE, PVA_NONE)

static inline gboolean pva_link_equal(PvaLink a, PvaLink b) {
  return a.kind == b.kind && a.side == b.side && a.id == b.id && a.tile == b.tile;
}

/* The meaning of a colour. The theme decides what each looks like. */
typedef enum {
  PVA_INK_NONE,
  PVA_INK_COMPUTE,
  PVA_INK_EXCHANGE,
  PVA_INK_GLOBAL_EXCHANGE,
  PVA_INK_STREAM_HOST,
  PVA_INK_STREAM_REMOTE,
  PVA_INK_STREAM_MIXED,
  PVA_INK_STREAM_BEGIN,
  PVA_INK_STREAM_END,
  PVA_INK_SYNC,
  PVA_INK_SYNC_EXTERNAL,
  PVA_INK_SYNC_ANS,
  PVA_INK_GROUP,
  PVA_INK_CONTROL,
  PVA_INK_RUN,
  PVA_INK_GAPS,
  PVA_INK_BETTER, /* less, fits */
  PVA_INK_WORSE,  /* more, over capacity */
  PVA_INK_WARNING,
  PVA_INK_SERIES, /* PVA_INK_SERIES + n is the nth colour of the palette; report A is 0 and B is 1 */
} PvaInk;

#define PVA_INK_NTH(n) ((PvaInk)(PVA_INK_SERIES + (n) % 200))
