/* The FLOPs of products, convolutions and factorisations, whether an instruction or a library computes them. Shapes may
 * be NULL, and the result is missing unless all that it depends on is known. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

gint64 hlo_dot_flops(const HloShape *left, const HloShape *result, const gint64 *contracting, guint n_contracting);
/* With the instruction's window, labels and groups. */
gint64 hlo_convolution_flops(const HloModule *module, const HloInstruction *instruction, const HloShape *input,
                             const HloShape *output);
gint64 hlo_cholesky_flops(const HloShape *matrix);
gint64 hlo_triangular_solve_flops(const HloShape *matrix, const HloShape *right_side);

/* From a window such as "{size=3x3 pad=1_1x1_1}": the first number that a field such as "size=" has for a dimension. */
gint64 hlo_window_field(const char *window, const char *field, guint dimension, gint64 fallback);
