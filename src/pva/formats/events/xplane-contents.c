#include "pva/formats/events/xplane-contents.h"

#include "pva/formats/events/log.h"

typedef struct {
  ProtoScanner *scanner;
  ProtoMessage message;
  GHashTable *stat_names; /* by id */
} Plane;

char *xplane_split_module_name(const char *text, gint64 *id) {
  const char *open = strrchr(text, '(');
  char *end = NULL;
  guint64 number = open && g_ascii_isdigit(open[1]) ? g_ascii_strtoull(open + 1, &end, 10) : 0;
  gboolean has_id = end && g_str_equal(end, ")");
  *id = has_id ? (gint64)number : PVA_MISSING;
  return has_id ? g_strndup(text, open - text) : g_strdup(text);
}

static const char *stat_name(const Plane *plane, guint64 id) {
  const char *name = g_hash_table_lookup(plane->stat_names, GUINT_TO_POINTER(id));
  return name ? name : "";
}

static gint64 positive(double value) {
  return value >= 1 && value < 0x1p62 ? (gint64)(value + 0.5) : PVA_MISSING;
}

static void read_stat(const Plane *plane, ProtoMessage stat, XplaneContents *contents) {
  const char *name = stat_name(plane, proto_find(plane->scanner, stat, XSTAT_KEY).value);
  for (ProtoField field; proto_next(plane->scanner, &stat, &field);) {
    if (field.number == XSTAT_KEY)
      continue;
    double number = field.number == XSTAT_REAL ? field.real : (double)field.value;
    if (g_str_equal(name, "profile_start_time"))
      contents->start = field.value < (guint64)1 << 62 ? (gint64)field.value : 0;
    else if (g_str_equal(name, "memory_size") && number < 0x1p50)
      contents->device_bytes = positive(number);
    else if (g_str_equal(name, "compute_cap_major"))
      contents->generation = positive(number);
    else if (g_str_equal(name, "has_megacore"))
      contents->has_megacore = number != 0;
    else if (g_str_equal(name, "core_count"))
      contents->n_cores = positive(number);
    else if (g_str_equal(name, "memory_bandwidth"))
      contents->bytes_per_second = positive(number);
    else if (g_str_equal(name, "peak_hbm_bw_gigabytes_per_second"))
      contents->bytes_per_second = positive(number * 1e9);
    else if (g_str_equal(name, "peak_teraflops_per_second"))
      contents->flops_per_second = positive(number * 1e12);
    else if ((g_str_equal(name, "device_type_string") || g_str_equal(name, "gpu_device_name")) &&
             !contents->device_name)
      contents->device_name = field.number == XSTAT_REFERENCE ? g_strdup(stat_name(plane, field.value))
                                                              : proto_text(plane->scanner, field.inner);
  }
}

static void read_module(const Plane *plane, ProtoMessage metadata, XplaneContents *contents) {
  ProtoScanner *scanner = plane->scanner;
  g_autofree char *name = proto_text(scanner, proto_find(scanner, metadata, XMETADATA_NAME).inner);
  for (ProtoField field; proto_next(scanner, &metadata, &field);) {
    if (field.number != XMETADATA_STAT ||
        !g_str_equal(stat_name(plane, proto_find(scanner, field.inner, XSTAT_KEY).value), "Hlo Proto"))
      continue;
    XplaneModule module = {.proto = proto_find(scanner, field.inner, XSTAT_BYTES).inner};
    module.name = xplane_split_module_name(name, &module.id);
    g_array_append_val(contents->modules, module);
  }
}

static gboolean has_events(ProtoScanner *scanner, ProtoMessage line) {
  for (ProtoField field; proto_next(scanner, &line, &field);)
    if (field.number == XLINE_EVENT)
      return TRUE;
  return FALSE;
}

/* The stats of the first event of this kind; empty if there is none. */
static ProtoMessage find_event(const Plane *plane, guint64 metadata_id) {
  ProtoMessage lines = plane->message;
  for (ProtoField line; proto_next(plane->scanner, &lines, &line);)
    for (ProtoField event; line.number == XPLANE_LINE && proto_next(plane->scanner, &line.inner, &event);)
      if (event.number == XLINE_EVENT &&
          proto_find(plane->scanner, event.inner, XEVENT_METADATA_ID).value == metadata_id)
        return event.inner;
  return (ProtoMessage){0};
}

/* A TPU's plane does not say how much memory it has, but each event of its allocator divides all of it in three. */
static void read_capacity(const Plane *plane, XplaneContents *contents) {
  static const char *const parts[] = {"bytes_allocated", "bytes_reserved", "bytes_available", NULL};
  ProtoScanner *scanner = plane->scanner;
  ProtoMessage fields = plane->message;
  ProtoMessage event = {0};
  for (ProtoField field; !event.end && proto_next(scanner, &fields, &field);) {
    if (field.number != XPLANE_EVENT_METADATA)
      continue;
    ProtoMessage metadata = proto_find(scanner, field.inner, XMAP_VALUE).inner;
    g_autofree char *name = proto_text(scanner, proto_find(scanner, metadata, XMETADATA_NAME).inner);
    if (g_str_equal(name, "MemoryAllocation"))
      event = find_event(plane, proto_find(scanner, field.inner, XMAP_KEY).value);
  }
  double bytes = 0;
  guint n_parts = 0;
  gboolean is_of_tpu = FALSE;
  for (ProtoField field; proto_next(scanner, &event, &field);) {
    const char *name =
        field.number == XEVENT_STAT ? stat_name(plane, proto_find(scanner, field.inner, XSTAT_KEY).value) : "";
    is_of_tpu |= g_str_equal(name, "index_on_host");
    if (!g_strv_contains(parts, name))
      continue;
    bytes += (double)(proto_find(scanner, field.inner, XSTAT_UNSIGNED).value |
                      proto_find(scanner, field.inner, XSTAT_INTEGER).value);
    n_parts++;
  }
  if (is_of_tpu && n_parts == G_N_ELEMENTS(parts) - 1 && bytes < 0x1p50 && contents->device_bytes == PVA_MISSING)
    contents->device_bytes = positive(bytes);
}

static void read_plane(ProtoScanner *scanner, ProtoMessage message, XplaneContents *contents) {
  g_autoptr(GHashTable) stat_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Plane plane = {scanner, message, stat_names};
  g_autofree char *name = proto_text(scanner, proto_find(scanner, message, XPLANE_NAME).inner);
  gboolean is_device = pva_parse_device_name(name, &contents->kind) != PVA_NONE;
  gboolean has_modules = g_str_equal(name, "/host:metadata");
  gboolean did_work = FALSE;
  ProtoField field;
  while (proto_next(scanner, &message, &field)) {
    did_work = did_work || (is_device && field.number == XPLANE_LINE && has_events(scanner, field.inner));
    if (field.number != XPLANE_STAT_METADATA)
      continue;
    ProtoMessage metadata = proto_find(scanner, field.inner, XMAP_VALUE).inner;
    g_hash_table_insert(stat_names, GUINT_TO_POINTER(proto_find(scanner, field.inner, XMAP_KEY).value),
                        proto_text(scanner, proto_find(scanner, metadata, XMETADATA_NAME).inner));
  }
  if (g_str_equal(name, "/host:CPU"))
    read_capacity(&plane, contents);
  while (proto_next(scanner, &plane.message, &field)) {
    if (field.number == XPLANE_STAT)
      read_stat(&plane, field.inner, contents);
    else if (field.number == XPLANE_EVENT_METADATA && has_modules)
      read_module(&plane, proto_find(scanner, field.inner, XMAP_VALUE).inner, contents);
  }
  contents->n_devices += did_work;
  contents->n_planes += !scanner->error;
}

static void clear_module(gpointer module) {
  g_free(((XplaneModule *)module)->name);
}

static int by_id(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((guint64)((const XplaneModule *)a)->id, (guint64)((const XplaneModule *)b)->id);
}

XplaneContents *xplane_contents_new(PvaFile *file) {
  XplaneContents *contents = g_new(XplaneContents, 1);
  *contents = (XplaneContents){.generation = PVA_MISSING,
                               .n_cores = PVA_MISSING,
                               .device_bytes = PVA_MISSING,
                               .flops_per_second = PVA_MISSING,
                               .bytes_per_second = PVA_MISSING,
                               .modules = g_array_new(FALSE, FALSE, sizeof(XplaneModule))};
  g_array_set_clear_func(contents->modules, clear_module);
  g_auto(ProtoScanner) scanner = {file};
  ProtoMessage space = proto_whole_file(&scanner);
  for (ProtoField field; proto_next(&scanner, &space, &field);)
    if (field.number == XSPACE_PLANE)
      read_plane(&scanner, field.inner, contents);
  g_array_sort(contents->modules, by_id);
  contents->error = g_steal_pointer(&scanner.error);
  return contents;
}

void xplane_contents_free(XplaneContents *contents) {
  g_free(contents->device_name);
  g_array_unref(contents->modules);
  g_clear_error(&contents->error);
  g_free(contents);
}
