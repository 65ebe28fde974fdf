#include "pva/formats/xla/files.h"

#include "pva/formats/xla/hlo/parse.h"
#include "pva/io/file.h"
#include "pva/io/path.h"
#include "pva/io/text-file.h"

XlaFormat xla_format_of(const char *path) {
  g_autofree char *name = pva_path_plain_name(path);
  g_autofree char *lower = g_ascii_strdown(name, -1);
  if (g_str_has_suffix(lower, ".pb") || g_str_has_suffix(lower, ".xla_pb"))
    return XLA_PROTO;
  return g_str_has_suffix(lower, ".dot") ? XLA_DOT : XLA_TEXT;
}

static char *read_bytes(const char *path, gsize *length, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  return file ? pva_file_read_all(file, length, error) : NULL;
}

char *xla_read_text(const char *path, GError **error) {
  gsize length = 0;
  return pva_text_read(path, &length, error);
}

gboolean xla_holds_text_module(const char *path, gsize max_bytes) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  if (!file)
    return FALSE;
  gboolean is_small = (gsize)pva_file_size(file) <= max_bytes;
  g_autofree char *text = is_small ? xla_read_text(path, NULL) : g_malloc0(max_bytes + 1);
  return text && (is_small || pva_file_read(file, 0, text, max_bytes, NULL) > 0) && hlo_text_has_module(text);
}

HloModule *xla_read_module(const char *path, guint nth, HloAssignment **assignment, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  XlaFormat format = xla_format_of(path);
  gsize length = 0;
  g_autofree char *contents = format == XLA_PROTO ? read_bytes(path, &length, error) : xla_read_text(path, error);
  if (!contents)
    return NULL;
  if (format == XLA_PROTO)
    return hlo_parse_proto(name, contents, length, assignment, error);
  return format == XLA_DOT ? hlo_parse_dot(name, contents, error) : hlo_parse_text(name, contents, nth, error);
}

HloAssignment *xla_read_assignment(const char *path, const HloModule *module, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = xla_read_text(path, error);
  g_autoptr(HloAssignment) assignment = text ? hlo_parse_assignment(name, text, module, error) : NULL;
  if (!assignment || hlo_assignment_count_unknown(assignment) == 0 || hlo_module_has_unprinted(module))
    return g_steal_pointer(&assignment);
  pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is of another module, so it is left out. Dump into an empty folder."),
           name);
  return NULL;
}

gboolean xla_read_live_ranges(const char *path, const HloModule *module, HloAssignment *assignment, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = xla_read_text(path, error);
  return text && hlo_parse_live_ranges(name, text, module, assignment, error);
}
