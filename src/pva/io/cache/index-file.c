#include "pva/io/cache/index-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pva/io/cache/cache.h"

/* Small enough to be summed while it is still in the processor's cache. */
#define PIECE_BYTES ((gsize)256 << 10)
#define HUGE_PAGE_BYTES ((gsize)2 << 20)
#define BUFFER_BYTES ((gsize)64 << 10)

struct PvaIndex {
  FILE *stream;
  char *path;
  char *temporary_path; /* NULL while loading */
  guint64 room;         /* bytes left in the file, or under the cache's limit */
  guint64 checksum;     /* of all so far, so that blocks cannot be swapped */
  gboolean has_failed;
  char *buffer;
};

static inline guint64 mix(guint64 sum, guint64 word) {
  sum = (sum ^ word) * 0x9e3779b97f4a7c15;
  return sum ^ sum >> 32;
}

/* Against accidents only. GChecksum's digests take longer than the disk. */
static guint64 add_to_checksum(guint64 sum, const guint8 *data, gsize length) {
  guint64 lanes[4] = {1, 2, 3, 4};
  gsize done = 0;
  for (guint64 words[4]; done + sizeof words <= length; done += sizeof words) {
    memcpy(words, data + done, sizeof words);
    lanes[0] = mix(lanes[0], words[0]);
    lanes[1] = mix(lanes[1], words[1]);
    lanes[2] = mix(lanes[2], words[2]);
    lanes[3] = mix(lanes[3], words[3]);
  }
  for (; done < length; done++)
    sum = mix(sum, data[done]);
  for (guint i = 0; i < G_N_ELEMENTS(lanes); i++)
    sum = mix(sum, lanes[i]);
  return mix(sum, length);
}

gboolean pva_index_is_loading(const PvaIndex *index) {
  return !index->temporary_path;
}

static gboolean move(PvaIndex *index, gpointer data, gsize length) {
  if (index->has_failed || length > index->room ||
      (pva_index_is_loading(index) ? fread(data, 1, length, index->stream) : fwrite(data, 1, length, index->stream)) !=
          length)
    index->has_failed = TRUE;
  else
    index->room -= length;
  return !index->has_failed;
}

/* Faulting it in 4 KiB at a time would take longer than reading it. */
static void prefer_huge_pages(guint8 *data, gsize bytes) {
  gsize skipped = -(guintptr)data % HUGE_PAGE_BYTES;
  if (bytes >= skipped + HUGE_PAGE_BYTES)
    madvise(data + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

gpointer pva_index_allocate(gsize n, gsize element_bytes) {
  guint8 *data = g_malloc0_n(n, element_bytes);
  prefer_huge_pages(data, n * element_bytes);
  return data;
}

void pva_index_bytes(PvaIndex *index, gpointer data, gsize length) {
  guint8 *bytes = data;
  index->has_failed |= length > index->room;
  for (gsize done = 0; done < length && move(index, bytes + done, MIN(PIECE_BYTES, length - done)); done += PIECE_BYTES)
    index->checksum = add_to_checksum(index->checksum, bytes + done, MIN(PIECE_BYTES, length - done));
  guint64 checksum = index->checksum;
  index->has_failed = !move(index, &checksum, sizeof checksum) || checksum != index->checksum;
  if (index->has_failed && pva_index_is_loading(index) && length > 0)
    memset(data, 0, length);
}

void pva_index_column(PvaIndex *index, gpointer column_address, gsize n, gsize element_bytes) {
  gpointer *column = column_address;
  gboolean is_present = *column != NULL;
  PVA_INDEX_VALUE(index, is_present);
  if (pva_index_is_loading(index)) {
    g_free(*column);
    *column = is_present || index->has_failed ? pva_index_allocate(n + 1, element_bytes) : NULL;
  }
  if (is_present)
    pva_index_bytes(index, *column, n * element_bytes);
}

void pva_index_array(PvaIndex *index, GArray *array) {
  guint length = array->len;
  PVA_INDEX_VALUE(index, length);
  if (pva_index_is_loading(index))
    prefer_huge_pages((guint8 *)g_array_set_size(array, length)->data, (gsize)length * g_array_get_element_size(array));
  pva_index_bytes(index, array->data, (gsize)length * g_array_get_element_size(array));
  if (index->has_failed && pva_index_is_loading(index))
    g_array_set_size(array, 0);
}

void pva_index_strings(PvaIndex *index, PvaStrings *strings) {
  gsize length = 0;
  g_autofree char *packed = pva_index_is_loading(index) ? NULL : pva_strings_pack(strings, &length);
  PVA_INDEX_VALUE(index, length);
  PVA_INDEX_COLUMN(index, packed, length);
  if (pva_index_is_loading(index) && !index->has_failed)
    pva_strings_unpack(strings, g_steal_pointer(&packed), length);
}

void pva_index_text(PvaIndex *index, PvaStrings *strings, const char **text) {
  /* One more than the id, so that zero is NULL. */
  guint32 number = pva_index_is_loading(index) || !*text ? 0 : pva_strings_find(strings, *text) + 1;
  index->has_failed |= !pva_index_is_loading(index) && *text && number == 0;
  PVA_INDEX_VALUE(index, number);
  if (pva_index_is_loading(index))
    *text = number ? pva_strings_get(strings, number - 1) : NULL;
}

static PvaIndex *start(PvaIndex fields, const char *stamp) {
  PvaIndex *index = g_memdup2(&fields, sizeof fields);
  g_autofree char *found = g_strdup(stamp);
  index->buffer = g_malloc(BUFFER_BYTES);
  index->has_failed = !index->stream || setvbuf(index->stream, index->buffer, _IOFBF, BUFFER_BYTES) != 0;
  pva_index_bytes(index, found, strlen(stamp));
  if (g_str_equal(found, stamp) && !index->has_failed)
    return index;
  index->has_failed = TRUE;
  pva_index_close(index);
  return NULL;
}

PvaIndex *pva_index_open(const char *key, const char *stamp) {
  char *path = pva_cache_path(key);
  GStatBuf status;
  FILE *stream = g_stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
  return start((PvaIndex){stream, path, NULL, stream ? status.st_size : 0}, stamp);
}

PvaIndex *pva_index_create(const char *key, const char *stamp) {
  char *path = pva_cache_path(key);
  char *temporary_path;
  int fd = pva_cache_create_draft(path, &temporary_path);
  return start((PvaIndex){fd >= 0 ? fdopen(fd, "wb") : NULL, path, temporary_path, pva_cache_limit()}, stamp);
}

gboolean pva_index_close(PvaIndex *index) {
  gboolean is_loading = pva_index_is_loading(index);
  gboolean is_whole = !index->has_failed && (!is_loading || index->room == 0);
  if (is_whole && is_loading)
    futimens(fileno(index->stream), NULL); /* its time says when it was last used */
  if (index->stream && fclose(index->stream) != 0)
    is_whole = FALSE;
  if (!is_loading && index->stream) {
    is_whole = is_whole && g_rename(index->temporary_path, index->path) == 0;
    if (!is_whole)
      g_unlink(index->temporary_path);
    pva_cache_trim();
  }
  g_free(index->buffer);
  g_free(index->path);
  g_free(index->temporary_path);
  g_free(index);
  return is_whole;
}
