#include "pva/formats/executable/popef.h"

#include "pva/formats/executable/message.h"

enum { BLOB_EXECUTABLE, BLOB_METADATA, BLOB_TENSOR, BLOB_FEED, BLOB_OPAQUE };
enum { ANCHOR_INPUT = 1, ANCHOR_OUTPUT = 2 };
enum { METADATA_ANCHORS = 1, METADATA_ENGINE_OPTIONS = 3, METADATA_DEVICE_OPTIONS = 4 };
/* Early metadata has 64-bit counts, and its anchors lack a list of programs. */
#define EARLY_METADATA_BYTES 40

static const ExeElementType types[] = {
    {"bool", 1}, {"f8", 1},  {"f16", 2}, {"f32", 4}, {"f64", 8}, {"s8", 1},     {"u8", 1},     {"s16", 2},
    {"u16", 2},  {"s32", 4}, {"u32", 4}, {"s64", 8}, {"u64", 8}, {"f8e4m3", 1}, {"f8e5m2", 1},
};

static void add_tensor(ExeDescription *description, PvaHostRole role, ExeObject named, guint info_pointer) {
  g_autofree char *name = exe_text(named, 0);
  ExeObject info = exe_child(named, info_pointer);
  ExeObject list = exe_child(info, 0);
  guint64 type = exe_number(info, 0, 2);
  gint64 dimensions[EXE_MAX_DIMENSIONS];
  if (list.count > EXE_MAX_DIMENSIONS || info.count == 0) {
    named.message->is_damaged = TRUE;
    return;
  }
  for (guint32 i = 0; i < list.count; i++)
    dimensions[i] = (gint64)exe_number(exe_element(list, i), 0, 8);
  exe_add_tensor(description, role, name, type < G_N_ELEMENTS(types) ? types[type] : (ExeElementType){0}, dimensions,
                 list.count);
}

static void add_options(ExeDescription *description, PvaOptionKind kind, ExeObject list) {
  for (guint32 i = 0; i < list.count; i++) {
    g_autofree char *name = exe_text(exe_element(list, i), 0);
    g_autofree char *value = exe_text(exe_element(list, i), 1);
    exe_add_option(description, kind, name, value);
  }
}

static void read_metadata(ExeDescription *description, ExeObject root) {
  gboolean is_early = root.data_bytes == EARLY_METADATA_BYTES;
  guint width = is_early ? 8 : 4;
  description->n_replicas = exe_count(exe_number(root, 0, width));
  description->n_ipus = exe_count(exe_number(root, width, width));
  description->ipu_version = exe_count(exe_number(root, 3 * width, width));
  ExeObject anchors = exe_child(root, METADATA_ANCHORS);
  for (guint32 i = 0; i < anchors.count; i++) {
    ExeObject anchor = exe_element(anchors, i);
    guint64 direction = exe_number(anchor, 0, 2);
    if (direction == ANCHOR_INPUT || direction == ANCHOR_OUTPUT)
      add_tensor(description, direction == ANCHOR_INPUT ? PVA_HOST_INPUT : PVA_HOST_OUTPUT, anchor, is_early ? 2 : 3);
  }
  add_options(description, PVA_OPTION_COMPILATION, exe_child(root, METADATA_ENGINE_OPTIONS));
  add_options(description, PVA_OPTION_TARGET, exe_child(root, METADATA_DEVICE_OPTIONS));
}

/* A tensor whose values the file holds is a weight. The anchors that load and save it are no inputs or outputs. With
 * several executables, a weight is the first's only if that has an anchor for it. */
static void merge_weights(ExeDescription *description) {
  GArray *tensors = description->tensors;
  g_autoptr(GHashTable) weights = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < tensors->len; i++) {
    const PvaHostTensor *tensor = &g_array_index(tensors, PvaHostTensor, i);
    g_hash_table_add(tensor->role == PVA_HOST_WEIGHT ? weights : anchors, (gpointer)tensor->name);
  }
  guint n_kept = 0;
  for (guint i = 0; i < tensors->len; i++) {
    PvaHostTensor tensor = g_array_index(tensors, PvaHostTensor, i);
    if (tensor.role == PVA_HOST_WEIGHT ? description->n_executables < 2 || g_hash_table_contains(anchors, tensor.name)
                                       : !g_hash_table_contains(weights, tensor.name))
      g_array_index(tensors, PvaHostTensor, n_kept++) = tensor;
  }
  g_array_set_size(tensors, n_kept);
}

/* Returns where the blob ends, or 0 if it is damaged. */
static gint64 read_blob(ExeDescription *description, gint64 offset, gboolean *has_metadata) {
  gint64 size = pva_file_size(description->file);
  g_auto(ExeMessage) first = {0};
  g_auto(ExeMessage) second = {0};
  ExeObject header = exe_message_read(&first, description->file, offset, size);
  guint64 type = exe_number(header, 0, 2);
  guint64 length = exe_number(header, 8, 8);
  if (first.is_damaged || length < (guint64)first.length || length > (guint64)(size - offset))
    return 0;
  gint64 end = offset + (gint64)length;
  if (type > BLOB_OPAQUE)
    return end;
  ExeObject root = exe_message_read(&second, description->file, offset + first.length, end);
  if (type == BLOB_EXECUTABLE && description->n_executables++ == 0) {
    description->offset = offset + first.length + second.length;
    description->end = end;
    description->is_packed = exe_number(root, 0, 8) != G_MAXUINT64;
  } else if (type == BLOB_METADATA && !*has_metadata) {
    *has_metadata = TRUE;
    read_metadata(description, root);
  } else if (type == BLOB_TENSOR) {
    add_tensor(description, PVA_HOST_WEIGHT, root, 1);
  } else if (type == BLOB_OPAQUE) {
    g_autofree char *name = exe_text(root, 0);
    description->is_from_tensorflow |= g_str_equal(name, "tensorflow");
  }
  return second.is_damaged ? 0 : end;
}

gboolean exe_read_popef(ExeDescription *description, GError **error) {
  PvaFile *file = description->file;
  gboolean has_metadata = FALSE;
  for (gint64 offset = 0, end; offset < pva_file_size(file); offset = end) {
    if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
      return FALSE;
    end = read_blob(description, offset, &has_metadata);
    if (!end)
      return exe_fail_damaged(file, offset, error);
  }
  merge_weights(description);
  return has_metadata || description->n_executables > 0 ||
         pva_fail(error, PVA_ERROR_NOT_A_REPORT, _("“%s” holds no executable. Open the file that has the model’s."),
                  pva_file_name(file));
}
