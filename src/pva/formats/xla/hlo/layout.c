#include "pva/formats/xla/hlo/layout.h"

#include "pva/base/units.h"

#define MIN_LARGE_PADDING_BYTES (64 << 10)
/* Each tile adds its own dimensions to the array's. */
#define MAX_TILED_RANK (HLO_MAX_RANK * 4)
/* A tile's "*" joins a dimension with the next. */
#define JOINED 0

/* The dimension that varies fastest comes first. */
typedef struct {
  guint rank;
  gint64 sizes[MAX_TILED_RANK];
} Extent;

static gint64 divide_up(gint64 value, gint64 divisor) {
  return value / divisor + (value % divisor != 0);
}

/* Where the parentheses of an attribute such as "T" open, or NULL. */
static const char *find_attribute(const HloShape *array, char letter) {
  const char *at = array->layout ? strchr(array->layout, ':') : NULL;
  for (guint depth = 0; at && *++at; depth += (*at == '(') - (depth && *at == ')'))
    if (depth == 0 && at[0] == letter && at[1] == '(' && !g_ascii_isalpha(at[-1]))
      return at + 1;
  return NULL;
}

static gint64 attribute_number(const HloShape *array, char letter, gint64 fallback) {
  const char *at = find_attribute(array, letter);
  gint64 number = at ? g_ascii_strtoll(at + 1, NULL, 10) : 0;
  return number > 0 ? number : fallback;
}

/* The array's dimensions, from the one that varies fastest. */
static gboolean read_order(const HloShape *array, guint order[HLO_MAX_RANK]) {
  char *at = (char *)array->layout;
  for (guint n = 0; n < array->rank; n++) {
    guint64 dimension = *at && g_ascii_isdigit(at[1]) ? g_ascii_strtoull(at + 1, &at, 10) : G_MAXUINT64;
    if (dimension >= array->rank)
      return FALSE;
    order[n] = dimension;
  }
  return TRUE;
}

/* Reads "(8,128)", and moves past it. */
static gboolean read_tile(const char **at, Extent *tile) {
  gint64 sizes[HLO_MAX_RANK];
  guint rank = 0;
  for (; rank < HLO_MAX_RANK && (**at == ',' || (rank == 0 && **at == '(')); *at += strspn(*at, "0123456789*"))
    sizes[rank++] = g_ascii_strtoll(++*at, NULL, 10);
  for (tile->rank = 0; tile->rank < rank; tile->rank++)
    tile->sizes[tile->rank] = sizes[rank - 1 - tile->rank];
  return *(*at)++ == ')' && rank > 0 && tile->sizes[0] > 0;
}

/* Splits each of the fastest dimensions in two: the place within a tile, and the tile. */
static gboolean apply_tile(Extent *extent, const Extent *tile) {
  Extent outer = {0};
  Extent result = {0};
  if (extent->rank + 2 * tile->rank > MAX_TILED_RANK)
    return FALSE;
  for (guint n = 0; n < tile->rank; n++) {
    gint64 size = n < extent->rank ? extent->sizes[n] : 1;
    if (tile->sizes[n] <= JOINED) {
      outer.sizes[outer.rank - 1] = pva_multiply(outer.sizes[outer.rank - 1], size);
    } else {
      outer.sizes[outer.rank++] = size;
      result.sizes[result.rank++] = tile->sizes[n];
    }
  }
  for (guint n = 0; n < outer.rank; n++)
    result.sizes[result.rank++] = divide_up(outer.sizes[n], result.sizes[n]);
  for (guint n = tile->rank; n < extent->rank; n++)
    result.sizes[result.rank++] = extent->sizes[n];
  *extent = result;
  return TRUE;
}

static gint64 count_tiled_elements(const HloShape *array) {
  const char *at = find_attribute(array, 'T');
  guint order[HLO_MAX_RANK];
  if (!at)
    return array->elements;
  if (!read_order(array, order))
    return PVA_MISSING;
  Extent extent = {array->rank};
  for (guint n = 0; n < array->rank; n++)
    extent.sizes[n] = array->sizes[order[n]];
  for (Extent tile; *at == '(';)
    if (!read_tile(&at, &tile) || !apply_tile(&extent, &tile))
      return PVA_MISSING;
  gint64 elements = 1;
  for (guint n = 0; n < extent.rank; n++)
    elements = pva_multiply(elements, extent.sizes[n]);
  return elements;
}

/* A type's name holds its width in bits, so one that is new is understood too. Unpacked, it takes whole bytes. */
static gint64 unpacked_bits(const char *type) {
  if (g_str_has_prefix(type, "pred["))
    return 8;
  if (g_str_has_prefix(type, "token["))
    return 0;
  const char *digits = type + strspn(type, "bcfsu");
  return digits > type && g_ascii_isdigit(*digits) ? pva_multiply(divide_up(g_ascii_strtoll(digits, NULL, 10), 8), 8)
                                                   : PVA_MISSING;
}

void hlo_layout_measure(HloShape *array) {
  gint64 bits = attribute_number(array, 'E', unpacked_bits(array->text));
  gint64 alignment = attribute_number(array, 'L', 1);
  gint64 elements = pva_is_plausible(array->elements) ? count_tiled_elements(array) : PVA_MISSING;
  if (bits == PVA_MISSING || elements == PVA_MISSING)
    return;
  gint64 bytes = divide_up(pva_multiply(pva_multiply(divide_up(elements, alignment), alignment), bits), 8);
  if (!pva_is_plausible(bytes))
    return;
  array->bytes = bytes;
  array->padding_bytes = MAX(bytes - divide_up(pva_multiply(array->elements, bits), 8), 0);
}

gboolean hlo_layout_has_large_padding(const HloShape *shape) {
  return shape->padding_bytes >= MIN_LARGE_PADDING_BYTES && shape->padding_bytes >= shape->bytes / 4;
}

char *hlo_layout_explain_padding(const HloShape *array) {
  const char *at = find_attribute(array, 'T');
  guint order[HLO_MAX_RANK];
  Extent tile = {0};
  guint worst = PVA_NONE;
  gint64 padded_size = 0;
  double highest = 1;
  gboolean is_tiled = at && read_order(array, order) && read_tile(&at, &tile);
  for (guint n = 0; is_tiled && n < MIN(tile.rank, array->rank) && tile.sizes[n] > JOINED; n++) {
    gint64 size = array->sizes[order[n]];
    gint64 padded = pva_multiply(divide_up(size, tile.sizes[n]), tile.sizes[n]);
    if (size > 0 && (double)padded / (double)size > highest) {
      highest = (double)padded / (double)size;
      padded_size = padded;
      worst = order[n];
    }
  }
  gint64 data_bytes = array->bytes - array->padding_bytes;
  if (worst == PVA_NONE)
    return g_strdup_printf(_("%s of data takes %s in the layout %s."), pva_short(PVA_UNIT_BYTES, data_bytes).text,
                           pva_short(PVA_UNIT_BYTES, array->bytes).text, array->layout);
  return g_strdup_printf(_("%s of data takes %s, as dimension %u of %s is padded from %s to %s."),
                         pva_short(PVA_UNIT_BYTES, data_bytes).text, pva_short(PVA_UNIT_BYTES, array->bytes).text,
                         worst, array->text, pva_exact(PVA_UNIT_COUNT, array->sizes[worst]).text,
                         pva_exact(PVA_UNIT_COUNT, padded_size).text);
}
