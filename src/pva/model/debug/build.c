/* Fills the columns of a PvaDebug, and enforces the invariants in debug.h. */
#include "pva/model/debug/debug.h"

#include "pva/io/cache/index-file.h"

#define MAX_LAYERS 64

struct PvaDebugBuilder {
  guint32 capacity;
  guint32 *slots; /* an open-addressed set of indices in `kinds`, never more than half full */
  gsize n_slots;  /* a power of two */
};

static guint32 *find_slot(const PvaDebug *debug, const PvaContextKind *kind) {
  guint32 words[sizeof *kind / sizeof(guint32)];
  memcpy(words, kind, sizeof words);
  guint64 hash = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    hash = (hash + words[i]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
  for (gsize at = hash >> 32;; at++) {
    guint32 *slot = &debug->builder->slots[at & (debug->builder->n_slots - 1)];
    if (!*slot || memcmp(&g_array_index(debug->kinds, PvaContextKind, *slot), kind, sizeof *kind) == 0)
      return slot;
  }
}

static guint32 intern(PvaDebug *debug, const PvaContextKind *kind) {
  struct PvaDebugBuilder *builder = debug->builder;
  if (debug->kinds->len > builder->n_slots / 2) {
    builder->n_slots = MAX(builder->n_slots * 2, 1024);
    g_free(builder->slots);
    builder->slots = g_new0(guint32, builder->n_slots);
    for (guint i = 1; i < debug->kinds->len; i++)
      *find_slot(debug, &g_array_index(debug->kinds, PvaContextKind, i)) = i;
  }
  guint32 *slot = find_slot(debug, kind);
  if (!*slot)
    *slot = g_array_append_vals(debug->kinds, kind, 1)->len - 1;
  return *slot;
}

static void set_capacity(PvaDebug *debug, guint32 capacity) {
  guint32 **columns[] = {&debug->kind, &debug->parent, &debug->name, &debug->offset_low};
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    *columns[i] = g_renew(guint32, *columns[i], capacity);
}

static void set_row(PvaDebug *debug, guint32 id, guint32 kind, const PvaPackedContext *context) {
  debug->kind[id] = kind;
  debug->parent[id] = context->parent;
  debug->name[id] = context->name;
  debug->offset_low[id] = (guint32)context->offset;
}

PvaDebug *pva_debug_new(void) {
  PvaDebug *debug = g_new0(PvaDebug, 1);
  debug->builder = g_new0(struct PvaDebugBuilder, 1);
  debug->kinds = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(PvaContextKind)), 1);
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
    set_row(debug, debug->n_contexts++, 0, &(PvaPackedContext){0});
  PvaContextKind kind = context->kind;
  kind.offset_high = (guint64)context->offset >> 32;
  set_row(debug, id, intern(debug, &kind), context);
}

void pva_debug_add(PvaDebug *debug, guint32 id, const PvaContext *context) {
  PvaStrings *strings = debug->strings;
  PvaPackedContext packed = {.parent = context->parent, .offset = context->offset};
  packed.name = pva_strings_add(strings, context->name);
  packed.kind.layer = pva_strings_add(strings, context->layer);
  packed.kind.category = pva_strings_add(strings, context->category);
  packed.kind.op_type = pva_strings_add(strings, context->op_type);
  packed.kind.op_name = pva_strings_add(strings, context->op_name);
  packed.kind.scope = pva_strings_add(strings, context->scope);
  packed.kind.element_type = pva_strings_add(strings, context->element_type);
  packed.kind.shape = pva_strings_add(strings, context->shape);
  packed.kind.file = pva_strings_add(strings, context->file);
  packed.kind.function = pva_strings_add(strings, context->function);
  packed.kind.line = context->line;
  packed.kind.origin = context->origin;
  packed.kind.is_discarded = context->is_discarded != FALSE;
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
    layer.name = pva_strings_keep(debug->strings, "unknown");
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
  g_free(builder->slots);
  g_free(builder);
}

gboolean pva_debug_finish(PvaDebug *debug) {
  g_clear_pointer(&debug->builder, free_builder);
  set_capacity(debug, debug->n_contexts);
  for (guint i = 1; i < debug->kinds->len; i++) {
    PvaContextKind *kind = &g_array_index(debug->kinds, PvaContextKind, i);
    kind->layer = layer_index(debug, kind->layer);
    resolve(debug, &kind->file);
    resolve(debug, &kind->function);
    if (!pva_debug_has(debug, kind->origin))
      kind->origin = 0;
  }
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    if (!pva_debug_has(debug, id))
      continue;
    g_array_index(debug->layers, PvaLayer, pva_debug_layer(debug, id)).n_contexts++;
    resolve(debug, &debug->name[id]);
    if (!pva_debug_has(debug, debug->parent[id]))
      debug->parent[id] = 0;
  }
  return cut_cycles(debug);
}

gpointer pva_debug_serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaDebug *debug = part ? part : pva_debug_new();
  if (!part)
    g_clear_pointer(&debug->builder, free_builder);
  pva_index_strings(index, debug->strings);
  PVA_INDEX_VALUE(index, debug->n_contexts);
  PVA_INDEX_COLUMN(index, debug->kind, debug->n_contexts);
  PVA_INDEX_COLUMN(index, debug->parent, debug->n_contexts);
  PVA_INDEX_COLUMN(index, debug->name, debug->n_contexts);
  PVA_INDEX_COLUMN(index, debug->offset_low, debug->n_contexts);
  pva_index_array(index, debug->kinds);
  pva_index_array(index, debug->late_texts);
  pva_index_array(index, debug->layers);
  for (guint i = 0; i < debug->layers->len; i++)
    pva_index_text(index, debug->strings, &g_array_index(debug->layers, PvaLayer, i).name);
  return debug;
}

void pva_debug_free(PvaDebug *debug) {
  if (!debug)
    return;
  g_clear_pointer(&debug->builder, free_builder);
  set_capacity(debug, 0);
  g_array_unref(debug->kinds);

  g_array_unref(debug->layers);
  g_array_unref(debug->late_texts);
  pva_strings_free(debug->strings);
  g_free(debug);
}
