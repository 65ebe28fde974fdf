/* Runs the target FUZZ_TARGET under libFuzzer, in the empty folder FUZZ_FOLDER, and writes its seeds to FUZZ_SEEDS.
 * Without a target, lists them. */
#include "fuzz/target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize length);

static const FuzzTarget *target;
static const char *folder;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  const char *name = g_getenv("FUZZ_TARGET");
  for (guint n = 0; (target = fuzz_target(n)) && g_strcmp0(target->name, name) != 0; n++)
    if (!name)
      g_print("%s\n", target->name);
  if (!target && name)
    g_printerr("There is no fuzz target “%s”.\n", name);
  if (!target)
    exit(name ? 2 : 0);
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  folder = g_getenv("FUZZ_FOLDER");
  g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  target->prepare(folder, seeds);
  for (guint i = 0; i < seeds->len; i++) {
    g_autofree char *file = g_strdup_printf("seed-%u", i);
    fuzz_write(g_getenv("FUZZ_SEEDS"), file, g_bytes_get_data(seeds->pdata[i], NULL),
               g_bytes_get_size(seeds->pdata[i]));
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize length) {
  target->run(folder, data, length);
  return 0;
}
