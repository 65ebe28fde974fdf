/* Fills the columns of a PvaDebug, and makes it keep its promises. */
#include "pva/model/debug/debug.h"

#define N_RECENT 1024
#define MAX_LAYERS 64

/* Keeps one of each record of 32-bit words in an array. Most look-ups end in `recent`, which needs no allocation. */
typedef struct {
  GArray *records;
  GHashTable *indices;
  guint32 recent[N_RECENT];
} Interner;

struct PvaDebugBuilder {
  guint32 capacity;
  Interner kinds;
  Interner source_lines;
};

/* Index 0 is taken by a record of zeros. */
static GArray *start_interner(Interner *interner, guint record_size) {
  interner->records = g_array_set_size(g_array_new(FALSE, TRUE, record_size), 1);
  interner->indices = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  return interner->records;
}

static inline guint32 intern(Interner *interner, gconstpointer record, gsize size) {
  guint32 hash = 0;
  for (gsize i = 0; i < size / sizeof(guint32); i++)
    hash = (hash + ((const guint32 *)record)[i]) * 0x9E3779B1U;
  guint32 *recent = &interner->recent[(hash >> 16) % N_RECENT];
  if (*recent && memcmp(interner->records->data + *recent * size, record, size) == 0)
    return *recent;
  g_autoptr(GBytes) key = g_bytes_new(record, size);
  *recent = GPOINTER_TO_UINT(g_hash_table_lookup(interner->indices, key));
  if (!*recent) {
    *recent = interner->records->len;
    g_array_append_vals(interner->records, record, 1);
    g_hash_table_insert(interner->indices, g_steal_pointer(&key), GUINT_TO_POINTER(*recent));
  }
  return *recent;
}

static void set_capacity(PvaDebug *debug, guint32 capacity) {
  guint32 **columns[] = {&debug->kind, &debug->source_line, &debug->parent, &debug->origin,
                         &debug->name, &debug->op_name,     &debug->shape};
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    *columns[i] = g_renew(guint32, *columns[i], capacity);
  debug->offset = g_renew(gint64, debug->offset, capacity);
}

static void set_row(PvaDebug *debug, guint32 id, guint32 kind, guint32 source_line, const PvaPackedContext *context) {
  debug->kind[id] = kind;
  debug->source_line[id] = source_line;
  debug->parent[id] = context->parent;
  debug->origin[id] = context->origin;
  debug->name[id] = context->name;
  debug->op_name[id] = context->op_name;
  debug->shape[id] = context->shape;
  debug->offset[id] = context->offset;
}

PvaDebug *pva_debug_new(void) {
  PvaDebug *debug = g_new0(PvaDebug, 1);
  debug->builder = g_new0(struct PvaDebugBuilder, 1);
  debug->kinds = start_interner(&debug->builder->kinds, sizeof(PvaContextKind));
  debug->source_lines = start_interner(&debug->builder->source_lines, sizeof(PvaSourceLine));
  debug->layers = g_array_new(FALSE, FALSE, sizeof(PvaLayer));
  debug->late_texts = g_array_new(FALSE, FALSE, sizeof(guint32));
  debug->strings = pva_strings_new();
  return debug;
}

void pva_debug_add_packed(PvaDebug *debug, guint32 id, const PvaPackedContext *context) {
  struct PvaDebugBuilder *builder = debug->builder;
  g_return_if_fail(id != 0 && id < G_MAXINT32);
  if (id >= builder->capacity) {
    builder->capacity = id + id / 2 + 256;
    set_capacity(debug, builder->capacity);
  }
  while (debug->n_contexts <= id)
    set_row(debug, debug->n_contexts++, 0, 0, &(PvaPackedContext){0});
  set_row(debug, id, intern(&builder->kinds, &context->kind, sizeof context->kind),
          intern(&builder->source_lines, &context->source_line, sizeof context->source_line), context);
}

void pva_debug_add(PvaDebug *debug, guint32 id, const PvaContext *context) {
  PvaStrings *strings = debug->strings;
  PvaPackedContext packed = {.parent = context->parent, .origin = context->origin, .offset = context->offset};
  packed.kind.layer = pva_strings_add(strings, context->layer);
  packed.kind.category = pva_strings_add(strings, context->category);
  packed.kind.op_type = pva_strings_add(strings, context->op_type);
  packed.kind.element_type = pva_strings_add(strings, context->element_type);
  packed.kind.is_discarded = context->is_discarded != FALSE;
  packed.source_line.file = pva_strings_add(strings, context->file);
  packed.source_line.function = pva_strings_add(strings, context->function);
  packed.source_line.line = context->line;
  packed.name = pva_strings_add(strings, context->name);
  packed.op_name = pva_strings_add(strings, context->op_name);
  packed.shape = pva_strings_add(strings, context->shape);
  pva_debug_add_packed(debug, id, &packed);
}

static void resolve(const PvaDebug *debug, guint32 *text) {
  if (*text < PVA_LATE_TEXT(0))
    return;
  guint32 n = *text - PVA_LATE_TEXT(0);
  *text = n < debug->late_texts->len ? g_array_index(debug->late_texts, guint32, n) : 0;
}

/* Layers without a name, and those past a number that no real file reaches, are gathered in one. */
static guint32 layer_index(PvaDebug *debug, guint32 text) {
  PvaLayer layer = {pva_strings_get(debug->strings, text), 0};
  if (pva_debug_find_layer(debug, layer.name) == PVA_NONE && (!text || debug->layers->len >= MAX_LAYERS))
    layer.name = "unknown";
  if (pva_debug_find_layer(debug, layer.name) == PVA_NONE)
    g_array_append_val(debug->layers, layer);
  return pva_debug_find_layer(debug, layer.name);
}

/* Climbs from each context to one whose depth is known, then numbers the way back, so each is visited once. */
static gboolean cut_cycles(PvaDebug *debug) {
  enum { ON_PATH = G_MAXUINT16 };
  gboolean is_sound = TRUE;
  g_autofree guint16 *depths = g_new0(guint16, debug->n_contexts + 1);
  g_autofree guint32 *path = g_new(guint32, debug->n_contexts + 1);
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    guint32 length = 0;
    for (guint32 at = id; at && !depths[at]; at = debug->parent[at]) {
      depths[at] = ON_PATH;
      path[length++] = at;
    }
    while (length > 0) {
      guint32 at = path[--length];
      if (depths[debug->parent[at]] >= PVA_MAX_NESTING) {
        debug->parent[at] = 0;
        is_sound = FALSE;
      }
      depths[at] = depths[debug->parent[at]] + 1;
    }
  }
  return is_sound;
}

static void free_builder(struct PvaDebugBuilder *builder) {
  g_hash_table_unref(builder->kinds.indices);
  g_hash_table_unref(builder->source_lines.indices);
  g_free(builder);
}

gboolean pva_debug_finish(PvaDebug *debug) {
  g_clear_pointer(&debug->builder, free_builder);
  set_capacity(debug, debug->n_contexts);
  for (guint i = 1; i < debug->kinds->len; i++) {
    PvaContextKind *kind = &g_array_index(debug->kinds, PvaContextKind, i);
    kind->layer = layer_index(debug, kind->layer);
  }
  for (guint i = 1; i < debug->source_lines->len; i++) {
    resolve(debug, &g_array_index(debug->source_lines, PvaSourceLine, i).file);
    resolve(debug, &g_array_index(debug->source_lines, PvaSourceLine, i).function);
  }
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    if (!pva_debug_has(debug, id))
      continue;
    g_array_index(debug->layers, PvaLayer, pva_debug_layer(debug, id)).n_contexts++;
    resolve(debug, &debug->name[id]);
    if (!pva_debug_has(debug, debug->parent[id]))
      debug->parent[id] = 0;
    if (!pva_debug_has(debug, debug->origin[id]) || debug->origin[id] == id)
      debug->origin[id] = 0;
  }
  return cut_cycles(debug);
}

void pva_debug_free(PvaDebug *debug) {
  if (!debug)
    return;
  g_clear_pointer(&debug->builder, free_builder);
  set_capacity(debug, 0);
  g_array_unref(debug->kinds);
  g_array_unref(debug->source_lines);
  g_array_unref(debug->layers);
  g_array_unref(debug->late_texts);
  pva_strings_free(debug->strings);
  g_free(debug);
}
