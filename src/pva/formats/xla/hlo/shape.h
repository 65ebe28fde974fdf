/* Shapes: arrays with their layouts, and tuples of them. */
#pragma once

#include "pva/base/basics.h"

#define HLO_MAX_RANK 64

typedef struct HloShape HloShape;
struct HloShape {
  /* Without layouts: "f32[8,128]", "(s32[], bf16[<=4])". Of a tuple inside another, see hlo_shape_text(). */
  const char *text;
  /* Both are of all its arrays, and missing when a size or a type is not known. */
  gint64 bytes;
  gint64 padding_bytes; /* the part of `bytes` that only fills tiles */
  gboolean is_tuple;
  guint n_members;
  const HloShape **members;
  /* Of an array: */
  const char *layout; /* "{1,0:T(8,128)}", or NULL */
  gint64 elements;    /* missing for a tuple, or when a size is not known */
  guint rank;
  const gint64 *sizes; /* a dynamic one is its bound, or missing without one */
};

/* Owns shapes, and keeps one for each text. */
typedef struct HloShapes HloShapes;

HloShapes *hlo_shapes_new(void);
void hlo_shapes_free(HloShapes *shapes);
/* From "(s32[], f32[8,128]{1,0:T(8,128)})". Any other text gives a shape whose figures are missing. */
const HloShape *hlo_shapes_get(HloShapes *shapes, const char *text);
/* Makes sure that a member has its `text`, and returns the member. */
const HloShape *hlo_shape_text(HloShapes *shapes, const HloShape *shape);

/* Both take NULL, and give NULL when there is no such thing. */
const HloShape *hlo_shape_member(const HloShape *shape, guint64 n);
const HloShape *hlo_shape_first_array(const HloShape *shape);
/* Of its first array; missing without one. */
gint64 hlo_shape_elements(const HloShape *shape);
gint64 hlo_shape_size(const HloShape *shape, gint64 dimension);

/* The name of an element type by its number in a protobuf, or NULL. */
const char *hlo_type_name(gint64 number);
