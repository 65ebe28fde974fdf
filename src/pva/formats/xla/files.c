#include "pva/formats/xla/files.h"

#include "pva/formats/xla/hlo/parse.h"
#include "pva/io/file.h"
#include "pva/io/text-file.h"

#define GZIP_MAGIC "\x1f\x8b"
#define INFLATION_STEP ((gsize)1 << 20)
/* A stream may start with a long run without being a bomb. */
#define INFLATION_GRACE ((gsize)8 << 20)

XlaFormat xla_format_of(const char *path) {
  g_autofree char *lower = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(lower, ".pb") || g_str_has_suffix(lower, ".xla_pb") || g_str_has_suffix(lower, ".pb.gz"))
    return XLA_PROTO;
  return g_str_has_suffix(lower, ".dot") ? XLA_DOT : XLA_TEXT;
}

char *xla_inflate(const char *name, const void *bytes, gsize *length, GError **error) {
  g_autoptr(GConverter) gzip = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  g_autoptr(GError) failure = NULL;
  g_autofree char *out = NULL;
  gsize n_in = 0;
  gsize n_out = 0;
  for (GConverterResult result = G_CONVERTER_CONVERTED; result == G_CONVERTER_CONVERTED;) {
    gboolean is_bomb = n_out > INFLATION_GRACE && n_out / PVA_MAX_INFLATION >= n_in;
    char *larger = is_bomb ? NULL : g_try_realloc(out, n_out + INFLATION_STEP + 1);
    if (!larger) {
      pva_fail(error, PVA_ERROR_LIMIT,
               is_bomb ? _("“%s” inflates more than a thousandfold, which no real dump does, so it is not read.")
                       : _("“%s” inflates to more than fits in memory. Record less."),
               name);
      return NULL;
    }
    out = larger;
    gsize n_read = 0;
    gsize n_written = 0;
    result = g_converter_convert(gzip, (const char *)bytes + n_in, MIN(*length - n_in, INFLATION_STEP), out + n_out,
                                 INFLATION_STEP, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &failure);
    n_in += n_read;
    n_out += n_written;
  }
  if (failure && !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
    pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is not a sound gzip file (%s). Copy it again as binary."), name,
             failure->message);
    return NULL;
  }
  out[n_out] = 0;
  *length = n_out;
  return g_steal_pointer(&out);
}

static char *read_bytes(const char *path, gsize *length, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  g_autofree char *bytes = file ? pva_file_read_all(file, length, error) : NULL;
  if (bytes && strncmp(bytes, GZIP_MAGIC, strlen(GZIP_MAGIC)) == 0)
    return xla_inflate(pva_file_name(file), bytes, length, error);
  return g_steal_pointer(&bytes);
}

static char *read_text(const char *path, GError **error) {
  gsize length = 0;
  return pva_text_decode(read_bytes(path, &length, error), &length);
}

gboolean xla_holds_text_module(const char *path, gsize max_bytes) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  if (!file)
    return FALSE;
  gboolean is_small = (gsize)pva_file_size(file) <= max_bytes;
  g_autofree char *text = is_small ? read_text(path, NULL) : g_malloc0(max_bytes + 1);
  return text && (is_small || pva_file_read(file, 0, text, max_bytes, NULL) > 0) && hlo_text_has_module(text);
}

HloModule *xla_read_module(const char *path, HloAssignment **assignment, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  XlaFormat format = xla_format_of(path);
  gsize length = 0;
  g_autofree char *contents = format == XLA_PROTO ? read_bytes(path, &length, error) : read_text(path, error);
  if (!contents)
    return NULL;
  if (format == XLA_PROTO)
    return hlo_parse_proto(name, contents, length, assignment, error);
  return format == XLA_DOT ? hlo_parse_dot(name, contents, error) : hlo_parse_text(name, contents, error);
}

HloAssignment *xla_read_assignment(const char *path, const HloModule *module, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = read_text(path, error);
  return text ? hlo_parse_assignment(name, text, module, error) : NULL;
}

gboolean xla_read_live_ranges(const char *path, const HloModule *module, HloAssignment *assignment, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = read_text(path, error);
  return text && hlo_parse_live_ranges(name, text, module, assignment, error);
}

XlaEvents *xla_read_events(const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = read_text(path, error);
  return text ? xla_parse_events(name, text, error) : NULL;
}
