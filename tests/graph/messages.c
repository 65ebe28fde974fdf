#include "messages.h"

#define FLOAT 16

static guint allocate(GArray *words, guint count) {
  return g_array_set_size(words, words->len + count)->len - count;
}

static void set(GArray *words, guint at, guint32 low, guint32 high) {
  g_array_index(words, guint64, at) = GUINT64_TO_LE((guint64)high << 32 | low);
}

/* Each of these fills in the pointer at `at`, and returns where the content starts. */
static guint add_object(GArray *words, guint at, guint count, guint kind, guint32 size) {
  guint start = allocate(words, count);
  set(words, at, (start - at - 1) << 2 | kind, size);
  return start;
}

static guint add_structs(GArray *words, guint at, guint length, guint n_data, guint n_pointers) {
  guint count = length * (n_data + n_pointers);
  guint tag = add_object(words, at, count + 1, 1, count << 3 | 7);
  set(words, tag, length << 2, n_pointers << 16 | n_data);
  return tag + 1;
}

static void add_text(GArray *words, guint at, const char *text) {
  guint start = add_object(words, at, strlen(text) / 8 + 1, 1, (strlen(text) + 1) << 3 | 2);
  memcpy(&g_array_index(words, guint64, start), text, strlen(text));
}

static void add_pair(GArray *words, guint at, guint32 first, guint32 second) {
  set(words, add_object(words, at, 1, 0, 1), first, second);
}

static void add_slice(GArray *words, guint at, guint tensor, guint first, guint end) {
  guint slice = add_structs(words, at, 1, 0, 2);
  add_pair(words, slice, 0, tensor);
  add_pair(words, slice + 1, first, end);
}

static void add_tensor(GArray *words, guint start, const char *name, guint n_tiles) {
  set(words, start, 8, FLOAT << 16);
  add_text(words, start + 1, name);
  guint mappings = add_structs(words, start + 2, n_tiles, 1, 1);
  for (guint tile = 0; tile < n_tiles; tile++) {
    set(words, mappings + 2 * tile, tile, 0);
    add_pair(words, mappings + 2 * tile + 1, tile * 8 / n_tiles, (tile + 1) * 8 / n_tiles);
  }
}

static void add_graph(GArray *words) {
  guint root = add_object(words, allocate(words, 1), 5, 0, 5 << 16);
  guint tensors = add_structs(words, add_object(words, root, 1, 1, 1 << 3 | 6), 2, 1, 2);
  add_tensor(words, tensors, "in", 2);
  add_tensor(words, tensors + 3, "out", 1);
  guint type = add_structs(words, root + 1, 1, 2, 2);
  add_text(words, type + 2, "Scale");
  guint fields = add_structs(words, type + 3, 2, 0, 2);
  const char *texts[] = {"x", "Input<Vector<float>>", "y", "Vector<Output<float>>"};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    add_text(words, fields + i, texts[i]);
  guint compute_set = add_structs(words, root + 2, 1, 0, 2);
  add_text(words, compute_set, "scale");
  guint vertices = add_structs(words, compute_set + 1, 2, 1, 2);
  for (guint tile = 0; tile < 2; tile++) {
    set(words, vertices + 3 * tile, 0, tile);
    guint edges = add_structs(words, vertices + 3 * tile + 1, 2, 1, 1);
    add_slice(words, edges + 1, 0, tile ? 5 : 0, tile ? 8 : 5);
    set(words, edges + 2, 1, 0);
    add_slice(words, edges + 3, 1, 4 * tile, 4 * tile + 4);
  }
  set(words, add_object(words, root + 3, 4, 0, 1 << 16 | 3), 1, 2);
  guint copy = add_structs(words, root + 4, 1, 0, 2);
  add_slice(words, copy, 1, 0, 8);
  add_slice(words, copy + 1, 0, 0, 8);
}

GBytes *message_new(MessageRoot root) {
  g_autoptr(GArray) graph = g_array_new(FALSE, TRUE, sizeof(guint64));
  GArray *file = g_array_new(FALSE, TRUE, sizeof(guint64));
  add_graph(graph);
  if (root == MESSAGE_PLAIN) {
    set(file, allocate(file, 1), 0, graph->len);
  } else {
    allocate(file, 5);
    set(file, 0, 1, 3);
    set(file, 1, graph->len, 0);
    set(file, 2, root == MESSAGE_FAR ? 2 : 1 << 3 | 6, root == MESSAGE_FAR);
    set(file, 3, 1 << 3 | 2, 1);
    set(file, 4, 0, 5 << 16);
  }
  g_array_append_vals(file, graph->data, graph->len);
  gsize size = file->len * sizeof(guint64);
  return g_bytes_new_take(g_array_free(file, FALSE), size);
}
