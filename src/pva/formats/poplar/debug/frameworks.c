#include "pva/formats/poplar/debug/frameworks.h"

static PvaContextKind kind_of(const PvaDebug *debug, guint32 id) {
  return g_array_index(debug->kinds, PvaContextKind, debug->kind[id]);
}

/* Other contexts may share the old kind. */
static void set_kind(PvaDebug *debug, guint32 id, PvaContextKind kind) {
  debug->kind[id] = g_array_append_val(debug->kinds, kind)->len - 1;
}

static gboolean is_tensor(const PvaContext *context) {
  return g_strcmp0(context->category, "tensor") == 0 || g_strcmp0(context->category, "variable") == 0;
}

/* "ai.onnx.MatMul:1" gives "MatMul", and "popart::AiOnnxOpset6::conv" gives "conv". */
static char *plain_type(const char *type) {
  const char *colons = g_strrstr(type, "::");
  const char *dot = strrchr(type, '.');
  const char *start = colons ? colons + 2 : dot ? dot + 1 : type;
  return g_strndup(start, strcspn(start, ":"));
}

static const char *name_in(const PvaDebug *debug, guint32 id, const char *layer) {
  guint32 index = pva_debug_find_layer(debug, layer);
  return index == PVA_NONE ? NULL : pva_debug_get(debug, pva_debug_nearest_in(debug, id, index)).op_name;
}

/* The context's own name is only its instance number. One that no caller names goes by its first output. */
static char *name_operation(const PvaDebug *debug, guint32 id, const char *type) {
  PvaContext context = pva_debug_get(debug, id);
  const char *names[] = {name_in(debug, id, "poptorch"), name_in(debug, id, "onnx"), context.op_name, type};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (names[i])
      return context.scope && !g_str_has_prefix(names[i], context.scope)
                 ? g_strconcat(context.scope, "/", names[i], NULL)
                 : g_strdup(names[i]);
  return NULL;
}

static void complete_operation(PvaDebug *debug, guint32 id, gboolean is_numbered) {
  PvaContext context = pva_debug_get(debug, id);
  PvaContextKind kind = kind_of(debug, id);
  g_autofree char *type = context.op_type ? plain_type(context.op_type) : NULL;
  g_autofree char *name = is_numbered ? name_operation(debug, id, type) : g_strdup(context.op_name);
  kind.op_type = pva_strings_add(debug->strings, type);
  kind.op_name = pva_strings_add(debug->strings, name);
  kind.scope = 0;
  set_kind(debug, id, kind);
}

/* `shaped` leads from a tensor's name to a context that has its shape. */
static void complete_tensor(PvaDebug *debug, guint32 id, GHashTable *shaped) {
  PvaContextKind kind = kind_of(debug, id);
  guint32 source = kind.shape ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(shaped, GUINT_TO_POINTER(kind.op_name)));
  if (!source)
    return;
  kind.shape = kind_of(debug, source).shape;
  kind.element_type = kind_of(debug, source).element_type;
  set_kind(debug, id, kind);
}

void pop_complete_popart_contexts(PvaDebug *debug) {
  guint32 popart = pva_debug_find_layer(debug, "popart");
  guint32 builder = pva_debug_find_layer(debug, "popartbuilder");
  guint32 onnx = pva_debug_find_layer(debug, "onnx");
  g_autoptr(GHashTable) shaped = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    guint32 layer = pva_debug_layer(debug, id);
    if (layer == PVA_NONE || (layer != popart && layer != builder && layer != onnx))
      continue;
    PvaContext context = pva_debug_get(debug, id);
    gpointer name = GUINT_TO_POINTER(kind_of(debug, id).op_name);
    if (!is_tensor(&context) && layer != onnx)
      complete_operation(debug, id, layer == popart);
    if (!is_tensor(&context) || !name)
      continue;
    g_array_append_val(tensors, id);
    if (context.shape && (context.element_type || !g_hash_table_contains(shaped, name)))
      g_hash_table_insert(shaped, name, GUINT_TO_POINTER(id));
  }
  for (guint i = 0; i < tensors->len; i++)
    complete_tensor(debug, g_array_index(tensors, guint32, i), shaped);
}
