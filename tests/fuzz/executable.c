/* Compiled executables. The input's first byte chooses the file's ending. */
#include <glib/gstdio.h>

#include "debug/executable-file.h"
#include "fuzz/target.h"
#include "pva/model/overview.h"

static const char *const names[] = {"1.popef", "1.poplar_exec", "1.xla_engine"};

static void add_words(GByteArray *bytes, const guint64 *words, gsize n_words) {
  for (gsize i = 0; i < n_words; i++)
    g_byte_array_append(bytes, (const guint8 *)&(guint64){GUINT64_TO_LE(words[i])}, sizeof *words);
}

#define WORDS(...) (const guint64[]){__VA_ARGS__}, G_N_ELEMENTS(((const guint64[]){__VA_ARGS__}))
#define HIGH(n) ((guint64)(n) << 32)
#define STRUCT(offset, n_data, n_pointers) ((offset) << 2 | HIGH((n_data) | (n_pointers) << 16))
#define LIST(offset, element, count) ((offset) << 2 | 1 | HIGH((element) | (count) << 3))

/* `words` are the one segment of its description. */
static void add_blob(GByteArray *file, guint type, const guint64 *words, gsize n_words, const GByteArray *data) {
  guint n_data = data ? data->len : 0;
  add_words(file, WORDS(HIGH(4), STRUCT(0, 2, 1), type, 48 + 8 * n_words + n_data, 0, HIGH(n_words)));
  add_words(file, words, n_words);
  if (data)
    g_byte_array_append(file, data->data, n_data);
}

static GByteArray *make_executable(const char *folder) {
  fuzz_synthesize(folder, "ipus=1 archive=1");
  g_autoptr(GBytes) images = fuzz_read(folder, "archive.a");
  return pack_executable(images);
}

static void prepare(const char *folder, GPtrArray *seeds) {
  enum { METADATA = 1, TENSOR = 2, F32 = 3 };
  g_autoptr(GByteArray) executable = make_executable(folder);
  GByteArray *popef = g_byte_array_append(g_byte_array_new(), &(guint8){0}, 1);
  add_blob(popef, TENSOR, WORDS(STRUCT(0, 0, 2), LIST(1, 2, 2), STRUCT(1, 1, 1), 'w', F32, LIST(0, 5, 1), 8), NULL);
  /* As SDK 3.4 writes it, with one anchor. */
  add_blob(popef, METADATA,
           WORDS(STRUCT(0, 3, 7), 1 | HIGH(1), 1 | HIGH(2), 0, 0, LIST(5, 7, 5), 0, 0, 0, 0, 0, STRUCT(1, 1, 4), 1,
                 LIST(3, 2, 2), 0, 0, STRUCT(1, 1, 1), 'x', F32, LIST(0, 5, 1), 4),
           NULL);
  add_blob(popef, 0, WORDS(STRUCT(0, 1, 1), G_MAXUINT64, 0), executable);
  g_ptr_array_add(seeds, g_byte_array_free_to_bytes(popef));

  static const char proto[] =
      "\x08\x02\x12\x0d\x0a\x03\x12\x01x\x12\x06\x10\x0b\x1a\x02\x08\x04\x22\x06\x0a\x01k\x12\x01v";
  GByteArray *wrapped = g_byte_array_append(g_byte_array_new(), &(guint8){1}, 1);
  add_words(wrapped, WORDS(strlen(proto)));
  g_byte_array_append(wrapped, (const guint8 *)proto, strlen(proto));
  g_ptr_array_add(seeds, g_byte_array_free_to_bytes(g_byte_array_append(wrapped, executable->data, executable->len)));
}

static gboolean run(const char *folder, const guint8 *data, gsize length) {
  if (length == 0)
    return FALSE;
  const char *name = names[data[0] % G_N_ELEMENTS(names)];
  g_autofree char *path = g_build_filename(folder, name, NULL);
  fuzz_write(folder, name, data + 1, length - 1);
  gboolean is_accepted = fuzz_visit(folder, name, PVA_HAS_MEMORY);
  g_unlink(path);
  return is_accepted;
}

const FuzzTarget fuzz_executable_targets[] = {{"executable", prepare, run}, {NULL}};
