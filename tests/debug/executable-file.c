#include "executable-file.h"

#include <archive.h>
#include <archive_entry.h>

#define MAX_PACKED_BYTES (1 << 20)

GByteArray *pack_executable(GBytes *images) {
  g_autofree guint8 *packed = g_malloc(MAX_PACKED_BYTES);
  size_t n_packed = 0;
  struct archive *writer = archive_write_new();
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_add_filter_lz4(writer);
  archive_write_set_format_raw(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, packed, MAX_PACKED_BYTES, &n_packed);
  archive_write_header(writer, entry);
  archive_write_data(writer, g_bytes_get_data(images, NULL), g_bytes_get_size(images));
  archive_write_free(writer);
  archive_entry_free(entry);
  const guint64 sizes[] = {GUINT64_TO_LE(g_bytes_get_size(images)), GUINT64_TO_LE(n_packed), 0, 0};
  GByteArray *executable = g_byte_array_append(g_byte_array_new(), (const guint8 *)"GC_EXE_3", 8);
  g_byte_array_append(executable, (const guint8 *)sizes, sizeof sizes);
  return g_byte_array_append(executable, packed, n_packed);
}
