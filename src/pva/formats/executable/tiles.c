#include "pva/formats/executable/tiles.h"

#include <archive.h>
#include <archive_entry.h>
#include <libelf.h>

#include "pva/formats/poplar/archive/images.h"

#define INPUT_BYTES (64 << 10)
#define MAX_IMAGE_BYTES (16 << 20)
#define MAX_INFLATION 1000

typedef struct {
  char magic[8];
  guint64 archive_bytes, packed_archive_bytes, table_bytes, packed_table_bytes;
} Header;

typedef struct {
  PvaFile *file;
  gint64 at, end;
  guint8 buffer[INPUT_BYTES];
} Input;

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static la_ssize_t read_input(Archive *archive, void *data, const void **buffer) {
  Input *input = data;
  gssize got = pva_file_read(input->file, input->at, input->buffer, MIN(INPUT_BYTES, input->end - input->at), NULL);
  input->at += MAX(got, 0);
  *buffer = input->buffer;
  return g_cancellable_is_cancelled(g_cancellable_get_current()) ? -1 : got;
}

static void add_stated_bytes(ExeTiles *tiles, Elf *image) {
  static const char *const names[EXE_N_USES] = {"info_code_size", "info_data_size", "info_stack_size"};
  gint64 bytes[EXE_N_USES] = {PVA_MISSING, PVA_MISSING, PVA_MISSING};
  size_t table = 0;
  elf_getshdrstrndx(image, &table);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(image, section));) {
    const char *name = elf_strptr(image, table, elf32_getshdr(section)->sh_name);
    for (guint use = 0; name && use < EXE_N_USES; use++) {
      const Elf_Data *data = g_str_has_suffix(name, names[use]) ? elf_rawdata(section, NULL) : NULL;
      guint32 value;
      if (!data || !data->d_buf || data->d_size != sizeof value)
        continue;
      memcpy(&value, data->d_buf, sizeof value);
      bytes[use] = GUINT32_FROM_LE(value);
    }
  }
  for (guint use = 0; use < EXE_N_USES; use++)
    tiles->stated_bytes[use] = bytes[use] == PVA_MISSING || tiles->stated_bytes[use] == PVA_MISSING
                                   ? PVA_MISSING
                                   : tiles->stated_bytes[use] + bytes[use];
}

static gboolean add_image(ExeTiles *tiles, Archive *archive, guint32 tile, gint64 length) {
  g_autofree char *bytes = length > 0 && length <= MAX_IMAGE_BYTES ? g_malloc(length) : NULL;
  if (!bytes || archive_read_data(archive, bytes, length) != length)
    return FALSE;
  g_autoptr(Elf) image = elf_memory(bytes, length);
  PvaRange range = {tiles->sections->len};
  if (!pop_image_read_sections(image, &(PvaVariables){tile, tiles->sections, tiles->strings}))
    return FALSE;
  range.end = tiles->sections->len;
  g_array_set_size(tiles->of_tile, MAX(tiles->of_tile->len, tile + 1));
  if (range.end == range.first || g_array_index(tiles->of_tile, PvaRange, tile).end)
    return FALSE;
  g_array_index(tiles->of_tile, PvaRange, tile) = range;
  for (guint32 i = range.first; i < range.end; i++)
    tiles->low_address = MIN(tiles->low_address, g_array_index(tiles->sections, PvaVariable, i).offset);
  add_stated_bytes(tiles, image);
  return TRUE;
}

static gboolean read_archive(ExeTiles *tiles, Archive *archive, gint64 bytes_left) {
  struct archive_entry *entry;
  guint32 n_images = 0;
  int status;
  while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
    gint64 length = archive_entry_size(entry);
    guint32 tile = pop_image_tile(archive_entry_pathname(entry));
    bytes_left -= length + 1;
    if (length < 0 || bytes_left < 0 || tile == POP_MAX_TILES)
      return FALSE;
    if (tile != PVA_NONE && !add_image(tiles, archive, tile, length))
      return FALSE;
    n_images += tile != PVA_NONE;
  }
  return status == ARCHIVE_EOF && n_images > 0 && n_images == tiles->of_tile->len;
}

ExeTiles *exe_tiles_read(const ExeDescription *description, GError **error) {
  PvaFile *file = description->file;
  Header header = {0};
  gint64 start = description->offset + (gint64)sizeof header;
  if (start > description->end || pva_file_read(file, description->offset, &header, sizeof header, NULL) < 0 ||
      strncmp(header.magic, EXE_MAGIC, strlen(EXE_MAGIC)) != 0) {
    exe_fail_damaged(file, description->offset, error);
    return NULL;
  }
  if (header.magic[strlen(EXE_MAGIC)] != '3') {
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("The tiles’ memory is not shown: “%s” has another version of Poplar’s executable than GC_EXE_3."),
             pva_file_name(file));
    return NULL;
  }
  guint64 packed_bytes = GUINT64_FROM_LE(header.packed_archive_bytes);
  guint64 bytes = GUINT64_FROM_LE(header.archive_bytes);
  if (packed_bytes > (guint64)(description->end - start) || bytes / MAX_INFLATION > packed_bytes) {
    exe_fail_damaged(file, description->offset, error);
    return NULL;
  }
  g_autofree Input *input = g_new(Input, 1);
  input->file = file;
  input->at = start;
  input->end = start + (gint64)packed_bytes;
  g_autoptr(Archive) archive = archive_read_new();
  if (archive_read_support_filter_lz4(archive) != ARCHIVE_OK) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("The tiles’ memory is not shown: this libarchive was built without LZ4."));
    return NULL;
  }
  archive_read_support_format_ar(archive);
  pop_start_libelf();
  g_autoptr(ExeTiles) tiles = g_new(ExeTiles, 1);
  *tiles = (ExeTiles){g_array_new(FALSE, FALSE, sizeof(PvaVariable)), g_array_new(FALSE, TRUE, sizeof(PvaRange)),
                      G_MAXINT64, .strings = pva_strings_new()};
  gboolean is_sound = archive_read_open(archive, input, NULL, read_input, NULL) == ARCHIVE_OK &&
                      read_archive(tiles, archive, (gint64)bytes);
  if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error) || !pva_file_check(file, error))
    return NULL;
  return is_sound || exe_fail_damaged(file, start, error) ? g_steal_pointer(&tiles) : NULL;
}

void exe_tiles_free(ExeTiles *tiles) {
  g_array_unref(tiles->sections);
  g_array_unref(tiles->of_tile);
  pva_strings_free(tiles->strings);
  g_free(tiles);
}
