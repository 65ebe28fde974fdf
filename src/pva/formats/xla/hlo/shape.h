/* Shapes, which are kept as text without layouts: "f32[8,128]", "(s32[], bf16[<=4])". Any text may be passed. */
#pragma once

#include "pva/base/basics.h"

#define HLO_MAX_RANK 64

typedef struct {
  guint rank;
  gint64 sizes[HLO_MAX_RANK]; /* a dynamic one is its bound, or missing without one */
} HloDimensions;

/* Of an array, or of a tuple's first array. FALSE when there is none. */
gboolean hlo_shape_dimensions(const char *shape, HloDimensions *dimensions);
/* Of that same array. Missing when a size is not known. */
gint64 hlo_shape_elements(const char *shape);
/* Of all its arrays, without padding; an element takes at least a byte. Missing when a size or a type is not known. */
gint64 hlo_shape_bytes(const char *shape);
/* The name of an element type by its number in a protobuf, or NULL. */
const char *hlo_type_name(gint64 number);
