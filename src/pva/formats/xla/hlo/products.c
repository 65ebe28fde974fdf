#include "pva/formats/xla/hlo/products.h"

/* A convolution whose kernel and output are both longer than this in one dimension is not counted. */
#define MAX_POSITIONS (1 << 20)

gint64 hlo_dot_flops(const HloShape *left, const HloShape *result, const gint64 *contracting, guint n_contracting) {
  gint64 flops = left ? pva_multiply(2, hlo_shape_elements(result)) : PVA_MISSING;
  for (guint n = 0; n < n_contracting; n++)
    flops = pva_multiply(flops, hlo_shape_size(left, contracting[n]));
  return flops;
}

static gint64 times_last_size(gint64 figure, const HloShape *matrix) {
  return pva_multiply(figure, matrix ? hlo_shape_size(matrix, (gint64)matrix->rank - 1) : PVA_MISSING);
}

gint64 hlo_cholesky_flops(const HloShape *matrix) {
  gint64 cube = times_last_size(hlo_shape_elements(matrix), matrix);
  return cube == PVA_MISSING ? cube : cube / 3;
}

gint64 hlo_triangular_solve_flops(const HloShape *matrix, const HloShape *right_side) {
  return times_last_size(pva_multiply(2, hlo_shape_elements(right_side)), matrix);
}

gint64 hlo_window_field(const char *window, const char *field, guint dimension, gint64 fallback) {
  const char *at = window ? strstr(window, field) : NULL;
  for (at = at ? at + strlen(field) : NULL; at && dimension > 0; dimension--) {
    at += strspn(at, "0123456789-_");
    at = *at == 'x' ? at + 1 : NULL;
  }
  return at ? g_ascii_strtoll(at, NULL, 10) : fallback;
}

/* The numbers 0, step, 2 * step and so on. */
typedef struct {
  gint64 count;
  gint64 step;
} Series;

static gint64 divide_down(gint64 value, gint64 divisor) {
  return value / divisor - (value % divisor < 0);
}

/* The greatest common divisor, with `*factor` such that a * factor equals it modulo b. */
static gint64 extended_gcd(gint64 a, gint64 b, gint64 *factor) {
  gint64 next_factor = 0;
  for (*factor = 1; b != 0;) {
    gint64 remainder = a % b;
    gint64 reduced = *factor - a / b * next_factor;
    a = b;
    b = remainder;
    *factor = next_factor;
    next_factor = reduced;
  }
  return a;
}

/* How many of `moving`, each plus `offset`, are among `fixed`. Those that are recur with a period. */
static gint64 count_meetings(Series moving, gint64 offset, Series fixed) {
  gint64 factor;
  gint64 divisor = extended_gcd(moving.step, fixed.step, &factor);
  gint64 period = fixed.step / divisor;
  gint64 phase = -offset / divisor % period * factor % period;
  gint64 first = MAX(-divide_down(offset, moving.step), 0);
  gint64 last = MIN(divide_down((fixed.count - 1) * fixed.step - offset, moving.step), moving.count - 1);
  if (offset % divisor != 0 || last < first)
    return 0;
  return divide_down(last - phase, period) - divide_down(first - 1 - phase, period);
}

static gboolean is_believable(Series series) {
  return series.count >= 0 && series.count <= G_MAXINT32 && series.step > 0 && series.step < 1 << 29;
}

/* The pairs of a kernel position and an output position that meet an element of the input, in one dimension. */
static gint64 count_taps(const char *window, guint dimension, gint64 input_size, gint64 output_size) {
  Series input = {input_size, hlo_window_field(window, "lhs_dilate=", dimension, 1)};
  Series output = {output_size, hlo_window_field(window, "stride=", dimension, 1)};
  Series kernel = {hlo_window_field(window, "size=", dimension, 1),
                   hlo_window_field(window, "rhs_dilate=", dimension, 1)};
  gint64 padding = hlo_window_field(window, "pad=", dimension, 0);
  Series shorter = kernel.count < output.count ? kernel : output;
  Series longer = kernel.count < output.count ? output : kernel;
  if (!is_believable(input) || !is_believable(output) || !is_believable(kernel) || padding != (gint32)padding ||
      shorter.count > MAX_POSITIONS)
    return PVA_MISSING;
  gint64 taps = 0;
  for (gint64 n = 0; n < shorter.count; n++)
    taps += count_meetings(longer, n * shorter.step - padding, input);
  return taps;
}

/* The size of the dimension that has this letter or digit in labels such as "b01f". */
static gint64 labelled_size(const char *labels, const HloShape *array, int label) {
  const char *found = memchr(labels, label, strnlen(labels, array->rank));
  return found ? array->sizes[found - labels] : PVA_MISSING;
}

gint64 hlo_convolution_flops(const HloModule *module, const HloInstruction *instruction, const HloShape *input,
                             const HloShape *output) {
  const char *input_labels = hlo_attribute(module, instruction, "dim_labels");
  const char *window = hlo_attribute(module, instruction, "window");
  const char *arrow = input_labels ? strstr(input_labels, "->") : NULL;
  gint64 groups = pva_multiply(hlo_attribute_number(module, instruction, "feature_group_count", 1),
                               hlo_attribute_number(module, instruction, "batch_group_count", 1));
  input = hlo_shape_first_array(input);
  output = hlo_shape_first_array(output);
  if (!arrow || groups < 1 || !input || !output)
    return PVA_MISSING;
  const char *output_labels = arrow + strlen("->");
  gint64 inputs = pva_multiply(labelled_size(input_labels, input, 'b'), labelled_size(input_labels, input, 'f'));
  gint64 flops = pva_multiply(inputs == PVA_MISSING ? inputs : inputs / groups,
                              pva_multiply(2, labelled_size(output_labels, output, 'f')));
  guint d = 0;
  for (; memchr(input_labels, '0' + (int)d, strnlen(input_labels, input->rank)) && d < 10; d++)
    flops = pva_multiply(flops, count_taps(window, d, labelled_size(input_labels, input, '0' + (int)d),
                                           labelled_size(output_labels, output, '0' + (int)d)));
  /* cuDNN's vectorised types keep part of the features in a dimension without a label. */
  return d + 2 == input->rank ? flops : PVA_MISSING;
}
