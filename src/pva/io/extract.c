#include "pva/io/extract.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>

#include "pva/base/loader.h"

#define INPUT_BYTES (16 << 10)
#define OUTPUT_BYTES (256 << 10)
#define MAX_BYTES ((gint64)64 << 30)
#define MAX_MEMBERS 1000000
#define MAX_NAMES_BYTES ((gint64)256 << 20)
/* Up to this size, any ratio is allowed. */
#define HARMLESS_BYTES ((gint64)8 << 20)

typedef struct {
  guint32 member;
  guint32 target; /* in `targets` */
} Link;

typedef struct {
  PvaFile *file;
  gint64 outer_bytes;
  gint64 position;
  gint64 bytes_read;
  int fd;
  PvaContents *contents;
  gint64 names_bytes;
  GArray *links;
  PvaStrings *targets;
  GConverter *gzip_check;
  gboolean is_in_gzip_stream;
  gboolean has_read_all;
  GError *error; /* the first failure */
  guint8 input[INPUT_BYTES];
  guint8 output[OUTPUT_BYTES];
  guint8 discarded[INPUT_BYTES];
} Extraction;

PvaPacking pva_packing_of(PvaFile *file) {
  static const struct {
    gsize offset;
    const char *magic;
    PvaPacking packing;
  } marks[] = {
      {0, "PK\3\4", PVA_PACKING_ZIP},  {0, "PK\5\6", PVA_PACKING_ZIP},  {0, "\x1f\x8b", PVA_PACKING_GZIP},
      {0, "\3757zXZ", PVA_PACKING_XZ}, {257, "ustar", PVA_PACKING_TAR},
  };
  char head[264] = {0};
  pva_file_read(file, 0, head, sizeof head, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(marks); i++)
    if (memcmp(head + marks[i].offset, marks[i].magic, strlen(marks[i].magic)) == 0)
      return marks[i].packing;
  return PVA_PACKING_NONE;
}

static GError **first_error(Extraction *self) {
  return self->error ? NULL : &self->error;
}

static gboolean fail_damaged(Extraction *self, const char *cause) {
  g_autofree char *text = g_strstrip(g_utf8_make_valid(cause ? cause : _("it ends too early"), -1));
  return pva_fail(first_error(self), PVA_ERROR_DAMAGED,
                  _("“%s” is damaged or cut short, and cannot be unpacked (%s). Copy it again, or pack it again."),
                  pva_file_name(self->file), text);
}

static gboolean check_size(Extraction *self, gint64 bytes, gint64 packed_bytes) {
  if (bytes > HARMLESS_BYTES && bytes / PVA_MAX_INFLATION >= packed_bytes)
    return pva_fail(first_error(self), PVA_ERROR_LIMIT,
                    _("“%s” inflates more than a thousandfold, which no real report does, so it is not read."),
                    pva_file_name(self->file));
  if (bytes > MAX_BYTES || self->contents->members->len > MAX_MEMBERS || self->names_bytes > MAX_NAMES_BYTES)
    return pva_fail(first_error(self), PVA_ERROR_LIMIT,
                    _("“%s” holds more than 64 GiB or a million files. Pack only the report’s folder."),
                    pva_file_name(self->file));
  return TRUE;
}

/* libarchive ignores gzip's checksums, so a flipped bit would become a wrong figure. No input is the end. */
static gboolean check_gzip(Extraction *self, const guint8 *input, gsize length) {
  if (length == 0 && self->is_in_gzip_stream)
    return fail_damaged(self, NULL);
  for (gsize n_read = 0, n_written; length > 0; input += n_read, length -= n_read) {
    n_read = 1;
    if (!self->is_in_gzip_stream && *input == 0)
      continue;
    g_autoptr(GError) failure = NULL;
    GConverterResult result = g_converter_convert(self->gzip_check, input, length, self->discarded, INPUT_BYTES,
                                                  G_CONVERTER_NO_FLAGS, &n_read, &n_written, &failure);
    if (failure)
      return fail_damaged(self, failure->message);
    if (!(self->is_in_gzip_stream = result != G_CONVERTER_FINISHED))
      g_converter_reset(self->gzip_check);
  }
  return TRUE;
}

static la_ssize_t read_input(struct archive *reader, void *data, const void **buffer) {
  Extraction *self = data;
  if (self->error ||
      !pva_loader_advance((double)self->position / (double)MAX(pva_file_size(self->file), 1), &self->error) ||
      !check_size(self, archive_filter_count(reader) > 1 ? archive_filter_bytes(reader, 0) : 0, self->bytes_read))
    return -1;
  gssize got = pva_file_read(self->file, self->position, self->input, INPUT_BYTES, &self->error);
  self->has_read_all = got == 0;
  if (got < 0 || (self->gzip_check && !check_gzip(self, self->input, got)))
    return -1;
  self->position += got;
  self->bytes_read += got;
  *buffer = self->input;
  return got;
}

static la_int64_t seek_input(struct archive *reader, void *data, la_int64_t offset, int whence) {
  Extraction *self = data;
  gint64 base = whence == SEEK_END ? pva_file_size(self->file) : whence == SEEK_CUR ? self->position : 0;
  return self->position = CLAMP(pva_add(base, offset), 0, pva_file_size(self->file));
}

static PvaMember *member_at(const Extraction *self, guint32 id) {
  return &g_array_index(self->contents->members, PvaMember, id);
}

/* Adds the folders above it too. `name` is canonical. */
static guint32 add_member(Extraction *self, char *name) {
  guint32 id = 0;
  for (char *end = name; *end;) {
    guint32 parent = id;
    end = strchrnul(end + 1, '/');
    char separator = *end;
    *end = '\0';
    id = pva_strings_add(self->contents->names, name);
    *end = separator;
    member_at(self, parent)->status.kind = PVA_FILE_FOLDER;
    if (id < self->contents->members->len)
      continue;
    PvaMember member = {.next_sibling = member_at(self, parent)->first_child};
    g_array_append_val(self->contents->members, member);
    member_at(self, parent)->first_child = id;
    self->names_bytes += end - name;
  }
  return id;
}

static gboolean copy_contents(Extraction *self, struct archive *reader, PvaMember *member) {
  member->offset = self->contents->bytes;
  for (la_ssize_t got; (got = archive_read_data(reader, self->output, OUTPUT_BYTES)) != 0;) {
    if (got < 0)
      return fail_damaged(self, archive_error_string(reader));
    if (!check_size(self, self->contents->bytes += got, self->outer_bytes))
      return FALSE;
    errno = ENOSPC; /* what a short write means */
    if (write(self->fd, self->output, got) != got)
      return pva_fail(first_error(self), PVA_ERROR_UNREADABLE,
                      _("Cannot unpack “%s”: %s. Make room in this computer’s cache folder."),
                      pva_file_name(self->file), g_strerror(errno));
  }
  member->status.bytes = self->contents->bytes - member->offset;
  return TRUE;
}

/* Without “.”, “..” or doubled slashes, and starting with one. */
static char *canonical_name(const char *folder, const char *name) {
  g_autofree char *joined = g_strconcat("/.", folder, "/", name, NULL);
  g_autofree char *valid = g_utf8_make_valid(joined, -1);
  return g_canonicalize_filename(valid, "/");
}

static void note_link(Extraction *self, struct archive_entry *entry, guint32 id, const char *name) {
  const char *hard = archive_entry_hardlink(entry);
  const char *symbolic = archive_entry_symlink(entry);
  if (!hard && (!symbolic || *symbolic == '/'))
    return;
  g_autofree char *folder = g_path_get_dirname(name);
  g_autofree char *target = hard ? canonical_name("", hard) : canonical_name(folder, symbolic);
  g_array_append_vals(self->links, &(Link){id, pva_strings_add(self->targets, target)}, 1);
  self->names_bytes += (gint64)strlen(target);
  member_at(self, id)->status.kind = PVA_FILE_LINK;
}

/* A link to a file of the archive becomes that file. Any other stays a link, which cannot be opened. */
static void resolve_links(Extraction *self) {
  for (guint i = 0; i < self->links->len; i++) {
    const Link *link = &g_array_index(self->links, Link, i);
    guint32 target = pva_strings_find(self->contents->names, pva_strings_get(self->targets, link->target));
    PvaMember *member = member_at(self, link->member);
    if (member->status.kind == PVA_FILE_LINK && target != PVA_NONE &&
        member_at(self, target)->status.kind == PVA_FILE_REGULAR) {
      member->status = member_at(self, target)->status;
      member->offset = member_at(self, target)->offset;
    }
  }
}

static gboolean read_entry(Extraction *self, struct archive *reader, struct archive_entry *entry) {
  if (archive_format(reader) == ARCHIVE_FORMAT_RAW) {
    member_at(self, 0)->status.kind = PVA_FILE_REGULAR;
    return copy_contents(self, reader, member_at(self, 0));
  }
  if (archive_entry_is_encrypted(entry))
    return pva_fail(first_error(self), PVA_ERROR_UNREADABLE,
                    _("“%s” is encrypted. Unpack it with its password, and open the folder."),
                    pva_file_name(self->file));
  const char *given = archive_entry_pathname(entry);
  if (!given || strlen(given) > PATH_MAX)
    return fail_damaged(self, _("a file’s name cannot be read"));
  if (!check_size(self, pva_add(self->contents->bytes, archive_entry_size(entry)), self->outer_bytes))
    return FALSE;
  g_autofree char *name = canonical_name("", given);
  if (g_str_equal(name, "/") || strstr(name, "/__MACOSX"))
    return TRUE;
  guint32 id = add_member(self, name);
  PvaMember *member = member_at(self, id);
  member->status =
      (PvaStatus){pva_file_kind_of(archive_entry_filetype(entry)), 0,
                  pva_add(pva_multiply(archive_entry_mtime(entry), 1000000000), archive_entry_mtime_nsec(entry))};
  note_link(self, entry, id, name);
  return member->status.kind != PVA_FILE_REGULAR || copy_contents(self, reader, member);
}

static void read_entries(Extraction *self, PvaPacking packing) {
  struct archive *reader = archive_read_new();
  if (packing == PVA_PACKING_ZIP) {
    archive_read_support_format_zip_seekable(reader);
    archive_read_set_seek_callback(reader, seek_input);
  } else {
    archive_read_support_format_tar(reader);
    /* Reads on to the end of the stream, where its checksum is. */
    archive_read_set_format_option(reader, "tar", "read_concatenated_archives", "1");
  }
  if (packing == PVA_PACKING_GZIP || packing == PVA_PACKING_XZ) {
    /* Both, for a file such as trace.json.gz.xz. */
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_format_raw(reader);
  }
  int result = archive_read_open(reader, self, NULL, read_input, NULL);
  for (struct archive_entry *entry; result == ARCHIVE_OK;) {
    result = archive_read_next_header(reader, &entry);
    if (result == ARCHIVE_OK || result == ARCHIVE_WARN)
      result = read_entry(self, reader, entry) ? ARCHIVE_OK : ARCHIVE_FATAL;
  }
  gboolean was_not_inflated = archive_format(reader) == ARCHIVE_FORMAT_RAW && archive_filter_count(reader) < 2;
  if (result != ARCHIVE_EOF || was_not_inflated)
    fail_damaged(self, archive_error_string(reader));
  archive_read_free(reader);
}

/* A profiler that is killed leaves its gzip stream unfinished. Such a file's reader can tell that it is cut off, and
 * can use what came before. */
static gboolean is_cut_profile(const Extraction *self) {
  g_autofree char *name = pva_path_plain_name(pva_file_name(self->file));
  return g_error_matches(self->error, PVA_ERROR, PVA_ERROR_DAMAGED) && self->is_in_gzip_stream && self->has_read_all &&
         self->contents->bytes > 0 && member_at(self, 0)->status.kind == PVA_FILE_REGULAR &&
         (g_str_has_suffix(name, ".json") || g_str_has_suffix(name, ".xplane.pb"));
}

gboolean pva_extract(PvaFile *file, gint64 outer_bytes, int fd, PvaContents *contents, GError **error) {
  PvaPacking packing = pva_packing_of(file);
  g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
  g_autoptr(PvaStrings) targets = pva_strings_new();
  g_autoptr(GConverter) gzip_check =
      packing == PVA_PACKING_GZIP ? G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP)) : NULL;
  g_autofree Extraction *self = g_new(Extraction, 1);
  *self = (Extraction){file, outer_bytes, .fd = fd, contents, .links = links, targets, gzip_check};
  g_array_append_vals(contents->members, &(PvaMember){{PVA_FILE_FOLDER}}, 1);

  /* libarchive converts names to the locale's encoding, and loses those that do not fit it. */
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t previous = uselocale(utf8);
  read_entries(self, packing);
  uselocale(previous);
  g_clear_pointer(&utf8, freelocale);

  resolve_links(self);
  if (is_cut_profile(self)) {
    member_at(self, 0)->status.bytes = contents->bytes;
    g_clear_error(&self->error);
  }
  g_autoptr(GError) failure = self->error;
  if (!pva_file_check(file, error))
    return FALSE;
  if (!failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}
