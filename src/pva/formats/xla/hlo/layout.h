/* What an array's layout does to its size. In "{1,0:T(8,128)E(4)L(64)}", dimension 1 varies fastest, the array is
 * padded to tiles of 8 by 128, an element takes 4 bits, and the number of elements is rounded up to a multiple of 64.
 */
#pragma once

#include "pva/formats/xla/hlo/shape.h"

/* Sets `bytes` and `padding_bytes` from an array's other fields. */
void hlo_layout_measure(HloShape *array);
/* Whether padding is at least a quarter of a shape, and more than a few tiles. */
gboolean hlo_layout_has_large_padding(const HloShape *shape);
/* A sentence on how much an array is padded, and in which dimension. */
char *hlo_layout_explain_padding(const HloShape *array);
