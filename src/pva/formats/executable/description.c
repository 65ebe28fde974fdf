#include "pva/formats/executable/description.h"

#define MAX_COUNT 65536

ExeDescription *exe_description_new(void) {
  ExeDescription description = {
      .n_ipus = PVA_MISSING,
      .n_replicas = PVA_MISSING,
      .ipu_version = PVA_MISSING,
      .tensors = g_array_new(FALSE, FALSE, sizeof(PvaHostTensor)),
      .options = g_array_new(FALSE, FALSE, sizeof(PvaOption)),
      .strings = pva_strings_new(),
  };
  return g_memdup2(&description, sizeof description);
}

void exe_description_free(ExeDescription *description) {
  g_clear_pointer(&description->file, pva_file_unref);
  g_array_unref(description->tensors);
  g_array_unref(description->options);
  pva_strings_free(description->strings);
  g_free(description);
}

void exe_add_tensor(ExeDescription *description, PvaHostRole role, const char *name, ExeElementType type,
                    const gint64 *dimensions, guint n_dimensions) {
  g_autoptr(GString) shape = g_string_append_c(g_string_new(type.name), '[');
  gint64 bytes = type.name ? type.bytes : PVA_MISSING;
  for (guint i = 0; i < n_dimensions; i++) {
    g_string_append_printf(shape, "%s%" G_GINT64_FORMAT, i ? "," : "", dimensions[i]);
    bytes = dimensions[i] < 0 ? PVA_MISSING : pva_multiply(bytes, dimensions[i]);
  }
  g_string_append_c(shape, ']');
  PvaHostTensor tensor = {role, pva_strings_keep(description->strings, name),
                          pva_strings_keep(description->strings, shape->str),
                          pva_is_plausible(bytes) ? bytes : PVA_MISSING};
  g_array_append_val(description->tensors, tensor);
}

void exe_add_option(ExeDescription *description, PvaOptionKind kind, const char *name, const char *value) {
  PvaOption option = {kind, PVA_NONE, pva_strings_keep(description->strings, name),
                      pva_strings_keep(description->strings, value)};
  if (*name)
    g_array_append_val(description->options, option);
}

gint64 exe_count(guint64 stated) {
  return stated > 0 && stated <= MAX_COUNT ? (gint64)stated : PVA_MISSING;
}

gboolean exe_fail_damaged(PvaFile *file, gint64 offset, GError **error) {
  return pva_fail(error, PVA_ERROR_DAMAGED,
                  _("“%s” is cut off or damaged in the part that starts at byte %s. Copy it again, or compile again."),
                  pva_file_name(file), pva_exact(PVA_UNIT_COUNT, offset).text);
}
