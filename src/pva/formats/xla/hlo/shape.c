#include "pva/formats/xla/hlo/shape.h"

#include "pva/formats/xla/hlo/layout.h"

struct HloShapes {
  GHashTable *by_text; /* with layouts */
  GPtrArray *blocks;   /* all that is to be freed */
};

const char *hlo_type_name(gint64 number) {
  static const char *const names[] = {
      NULL,         "pred",       "s8",     "s16",      "s32",      "s64",    "u8",     "u16",
      "u32",        "u64",        "f16",    "f32",      "f64",      "tuple",  "opaque", "c64",
      "bf16",       "token",      "c128",   "f8e5m2",   "f8e4m3fn", "s4",     "u4",     "f8e4m3b11fnuz",
      "f8e5m2fnuz", "f8e4m3fnuz", "s2",     "u2",       "f8e4m3",   "f8e3m4", "s1",     "u1",
      "f4e2m1fn",   "f8e8m0fnu",  "buffer", "f6e3m2fn", "f6e2m3fn",
  };
  return number >= 0 && number < (gint64)G_N_ELEMENTS(names) ? names[number] : NULL;
}

HloShapes *hlo_shapes_new(void) {
  HloShapes *shapes = g_new(HloShapes, 1);
  *shapes = (HloShapes){g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new_with_free_func(g_free)};
  return shapes;
}

void hlo_shapes_free(HloShapes *shapes) {
  g_hash_table_unref(shapes->by_text);
  g_ptr_array_unref(shapes->blocks);
  g_free(shapes);
}

static gpointer own(HloShapes *shapes, gpointer block) {
  g_ptr_array_add(shapes->blocks, block);
  return block;
}

static HloShape *shape_new(HloShapes *shapes) {
  HloShape unknown = {.bytes = PVA_MISSING, .padding_bytes = PVA_MISSING, .elements = PVA_MISSING};
  return own(shapes, g_memdup2(&unknown, sizeof unknown));
}

/* `at` is an opening square bracket. */
static gboolean read_sizes(HloShapes *shapes, HloShape *array, const char *at) {
  gint64 sizes[HLO_MAX_RANK];
  gint64 elements = 1;
  guint rank = 0;
  for (at += at[1] == ']'; *at == '[' || *at == ','; at += strspn(at, "0123456789?")) {
    at += 1 + strspn(at + 1, "<=");
    if (rank == HLO_MAX_RANK)
      return FALSE;
    sizes[rank] = g_ascii_isdigit(*at) ? g_ascii_strtoll(at, NULL, 10) : PVA_MISSING;
    elements = pva_multiply(elements, sizes[rank++]);
  }
  if (*at != ']')
    return FALSE;
  array->rank = rank;
  array->sizes = own(shapes, g_memdup2(sizes, rank * sizeof *sizes));
  array->elements = elements;
  return TRUE;
}

static void fill_array(HloShapes *shapes, HloShape *array, const char *text) {
  gsize length = strcspn(text, "{");
  array->text = own(shapes, g_utf8_make_valid(text, (gssize)length));
  array->layout = text[length] ? own(shapes, g_utf8_make_valid(text + length, -1)) : NULL;
  const char *bracket = strchr(array->text, '[');
  if (bracket && read_sizes(shapes, array, bracket))
    hlo_layout_measure(array);
}

static const HloShape *read_member(HloShapes *shapes, const char **at, guint depth);

/* `*at` is an opening parenthesis, and is moved past the closing one. */
static void fill_tuple(HloShapes *shapes, HloShape *tuple, const char **at, guint depth) {
  GPtrArray *members = g_ptr_array_new();
  tuple->is_tuple = TRUE;
  tuple->bytes = tuple->padding_bytes = 0;
  for (++*at; *(*at += strspn(*at, ", ")) && **at != ')';) {
    const HloShape *member = read_member(shapes, at, depth + 1);
    g_ptr_array_add(members, (gpointer)member);
    tuple->bytes = pva_add_known(tuple->bytes, member->bytes);
    tuple->padding_bytes = pva_add_known(tuple->padding_bytes, member->padding_bytes);
  }
  *at += **at == ')';
  tuple->n_members = members->len;
  tuple->members = own(shapes, g_ptr_array_free(members, FALSE));
}

static const HloShape *read_member(HloShapes *shapes, const char **at, guint depth) {
  const char *start = *at;
  if (*start == '(' && depth <= PVA_MAX_NESTING) {
    HloShape *tuple = shape_new(shapes);
    fill_tuple(shapes, tuple, at, depth);
    return tuple;
  }
  for (gsize open = 0; **at && (open || (**at != ',' && **at != ')')); ++*at)
    open += (**at == '[' || **at == '{') - (open && (**at == ']' || **at == '}'));
  start += strspn(start, "(");
  g_autofree char *text = g_strndup(start, *at - start);
  return hlo_shapes_get(shapes, text);
}

const HloShape *hlo_shapes_get(HloShapes *shapes, const char *text) {
  HloShape *shape = g_hash_table_lookup(shapes->by_text, text);
  if (shape)
    return shape;
  g_hash_table_insert(shapes->by_text, own(shapes, g_strdup(text)), shape = shape_new(shapes));
  if (*text == '(')
    fill_tuple(shapes, shape, &text, 0);
  else
    fill_array(shapes, shape, text);
  return hlo_shape_text(shapes, shape);
}

static void append_text(GString *text, const HloShape *shape) {
  if (shape->text) {
    g_string_append(text, shape->text);
    return;
  }
  g_string_append_c(text, '(');
  for (guint n = 0; n < shape->n_members; n++)
    append_text(g_string_append(text, n ? ", " : ""), shape->members[n]);
  g_string_append_c(text, ')');
}

const HloShape *hlo_shape_text(HloShapes *shapes, const HloShape *shape) {
  if (!shape->text) {
    GString *text = g_string_new(NULL);
    append_text(text, shape);
    ((HloShape *)shape)->text = own(shapes, g_string_free(text, FALSE));
  }
  return shape;
}

const HloShape *hlo_shape_member(const HloShape *shape, guint64 n) {
  return shape && n < shape->n_members ? shape->members[n] : NULL;
}

const HloShape *hlo_shape_first_array(const HloShape *shape) {
  while (shape && shape->is_tuple)
    shape = hlo_shape_member(shape, 0);
  return shape;
}

gint64 hlo_shape_elements(const HloShape *shape) {
  shape = hlo_shape_first_array(shape);
  return shape ? shape->elements : PVA_MISSING;
}

gint64 hlo_shape_size(const HloShape *shape, gint64 dimension) {
  shape = hlo_shape_first_array(shape);
  return shape && dimension >= 0 && dimension < shape->rank ? shape->sizes[dimension] : PVA_MISSING;
}
