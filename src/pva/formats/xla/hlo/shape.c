#include "pva/formats/xla/hlo/shape.h"

const char *hlo_type_name(gint64 number) {
  static const char *const names[] = {
      NULL,   "pred",   "s8",       "s16", "s32",   "s64",           "u8",         "u16",        "u32",
      "u64",  "f16",    "f32",      "f64", "tuple", "opaque",        "c64",        "bf16",       "token",
      "c128", "f8e5m2", "f8e4m3fn", "s4",  "u4",    "f8e4m3b11fnuz", "f8e5m2fnuz", "f8e4m3fnuz", "s2",
      "u2",   "f8e4m3", "f8e3m4",   "s1",  "u1",    "f4e2m1fn",      "f8e8m0fnu",
  };
  return number >= 0 && number < (gint64)G_N_ELEMENTS(names) ? names[number] : NULL;
}

/* `at` is an opening square bracket. */
static gboolean read_dimensions(const char *at, HloDimensions *dimensions) {
  dimensions->rank = 0;
  if (at[1] == ']')
    return TRUE;
  do {
    at += 1 + strspn(at + 1, "<=");
    if (dimensions->rank == HLO_MAX_RANK)
      return FALSE;
    dimensions->sizes[dimensions->rank++] = g_ascii_isdigit(*at) ? g_ascii_strtoll(at, NULL, 10) : PVA_MISSING;
    at += strspn(at, "0123456789?");
  } while (*at == ',');
  return *at == ']';
}

gboolean hlo_shape_dimensions(const char *shape, HloDimensions *dimensions) {
  const char *bracket = strchr(shape, '[');
  return bracket && read_dimensions(bracket, dimensions);
}

gint64 hlo_shape_elements(const char *shape) {
  HloDimensions dimensions;
  if (!hlo_shape_dimensions(shape, &dimensions))
    return PVA_MISSING;
  gint64 elements = 1;
  for (guint i = 0; i < dimensions.rank; i++)
    elements = pva_multiply(elements, dimensions.sizes[i]);
  return elements;
}

/* A type's name holds its width in bits, so one that is new is understood too. */
static gint64 element_bytes(const char *type) {
  if (g_str_has_prefix(type, "pred["))
    return 1;
  if (g_str_has_prefix(type, "token["))
    return 0;
  const char *digits = type + strspn(type, "bcfsu");
  return digits > type && g_ascii_isdigit(*digits) ? (g_ascii_strtoll(digits, NULL, 10) - 1) / 8 + 1 : PVA_MISSING;
}

gint64 hlo_shape_bytes(const char *shape) {
  gint64 bytes = *shape ? 0 : PVA_MISSING;
  for (const char *at = shape; *(at += strspn(at, "(), ")); at = strchr(at, ']') + 1) {
    gint64 array_bytes = pva_multiply(element_bytes(at), hlo_shape_elements(at));
    if (!pva_is_plausible(array_bytes))
      return PVA_MISSING;
    bytes = pva_add(bytes, array_bytes);
  }
  return bytes;
}
