#include "pva/formats/executable/popef.h"

#include "pva/io/capnp.h"

enum { BLOB_EXECUTABLE, BLOB_METADATA, BLOB_TENSOR, BLOB_FEED, BLOB_OPAQUE };
enum { ANCHOR_INPUT = 1, ANCHOR_OUTPUT = 2 };
enum { METADATA_ANCHORS = 1, METADATA_ENGINE_OPTIONS = 3, METADATA_DEVICE_OPTIONS = 4 };
/* Early metadata has 64-bit counts, and its anchors lack a list of programs. */
#define EARLY_METADATA_WORDS 5

static const ExeElementType types[] = {
    {"bool", 1}, {"f8", 1},  {"f16", 2}, {"f32", 4}, {"f64", 8}, {"s8", 1},     {"u8", 1},     {"s16", 2},
    {"u16", 2},  {"s32", 4}, {"u32", 4}, {"s64", 8}, {"u64", 8}, {"f8e4m3", 1}, {"f8e5m2", 1},
};

static void add_tensor(ExeDescription *description, CapnpMessage *message, PvaHostRole role, CapnpObject named,
                       guint info_slot) {
  CapnpObject info = capnp_struct(message, named, info_slot);
  CapnpObject list = capnp_list(message, info, 0);
  guint64 type = capnp_number(message, info, 0, 2);
  gint64 dimensions[EXE_MAX_DIMENSIONS];
  if (list.length > EXE_MAX_DIMENSIONS || info.n_pointers == 0) {
    capnp_set_fault(message, _("it holds another kind of message"));
    return;
  }
  for (guint32 i = 0; i < list.length; i++)
    dimensions[i] = (gint64)capnp_number(message, capnp_element(list, i), 0, 8);
  exe_add_tensor(description, role, capnp_text(message, named, 0),
                 type < G_N_ELEMENTS(types) ? types[type] : (ExeElementType){0}, dimensions, list.length);
}

static void add_options(ExeDescription *description, CapnpMessage *message, PvaOptionKind kind, CapnpObject list) {
  for (guint32 i = 0; i < list.length; i++)
    exe_add_option(description, kind, capnp_text(message, capnp_element(list, i), 0),
                   capnp_text(message, capnp_element(list, i), 1));
}

static void read_metadata(ExeDescription *description, CapnpMessage *message, CapnpObject root) {
  gboolean is_early = root.n_data_words == EARLY_METADATA_WORDS;
  guint width = is_early ? 8 : 4;
  description->n_replicas = exe_count(capnp_number(message, root, 0, width));
  description->n_ipus = exe_count(capnp_number(message, root, width, width));
  description->ipu_version = exe_count(capnp_number(message, root, 3 * width, width));
  CapnpObject anchors = capnp_list(message, root, METADATA_ANCHORS);
  for (guint32 i = 0; i < anchors.length; i++) {
    CapnpObject anchor = capnp_element(anchors, i);
    guint64 direction = capnp_number(message, anchor, 0, 2);
    if (direction == ANCHOR_INPUT || direction == ANCHOR_OUTPUT)
      add_tensor(description, message, direction == ANCHOR_INPUT ? PVA_HOST_INPUT : PVA_HOST_OUTPUT, anchor,
                 is_early ? 2 : 3);
  }
  add_options(description, message, PVA_OPTION_COMPILATION, capnp_list(message, root, METADATA_ENGINE_OPTIONS));
  add_options(description, message, PVA_OPTION_TARGET, capnp_list(message, root, METADATA_DEVICE_OPTIONS));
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
  g_auto(CapnpMessage) first = {0};
  g_auto(CapnpMessage) second = {0};
  CapnpObject header = capnp_read(&first, description->file, offset, size);
  guint64 type = capnp_number(&first, header, 0, 2);
  guint64 length = capnp_number(&first, header, 8, 8);
  if (first.fault || length < (guint64)first.length || length > (guint64)(size - offset))
    return 0;
  gint64 end = offset + (gint64)length;
  if (type > BLOB_OPAQUE)
    return end;
  CapnpObject root = capnp_read(&second, description->file, offset + first.length, end);
  if (type == BLOB_EXECUTABLE && description->n_executables++ == 0) {
    description->offset = offset + first.length + second.length;
    description->end = end;
    description->is_packed = capnp_number(&second, root, 0, 8) != G_MAXUINT64;
  } else if (type == BLOB_METADATA && !*has_metadata) {
    *has_metadata = TRUE;
    read_metadata(description, &second, root);
  } else if (type == BLOB_TENSOR) {
    add_tensor(description, &second, PVA_HOST_WEIGHT, root, 1);
  } else if (type == BLOB_OPAQUE) {
    description->is_from_tensorflow |= g_str_equal(capnp_text(&second, root, 0), "tensorflow");
  }
  return second.fault ? 0 : end;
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
