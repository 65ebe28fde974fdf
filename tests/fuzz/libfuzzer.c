/* Runs the target FUZZ_TARGET under libFuzzer, in the empty folder FUZZ_FOLDER, and writes its seeds to FUZZ_SEEDS.
 * Stops after FUZZ_CPU_SECONDS, if that is set. Without a target, lists them. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#include "fuzz/target.h"

/* An input that takes more CPU time is a finding. libFuzzer's own limit follows the wall clock, and so the load. */
#define PATIENCE_SECONDS 20

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize length);

static const FuzzTarget *target;
static const char *folder;
static gint64 cpu_seconds;

static void give_up(int number) {
  abort();
}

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
  (void)signal(SIGPROF, give_up);
  cpu_seconds = g_getenv("FUZZ_CPU_SECONDS") ? g_ascii_strtoll(g_getenv("FUZZ_CPU_SECONDS"), NULL, 10) : G_MAXINT64;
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
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {PATIENCE_SECONDS}}, NULL);
  target->run(folder, data, length);
  if (clock() / CLOCKS_PER_SEC >= cpu_seconds) {
    cpu_seconds = G_MAXINT64;
    (void)raise(SIGUSR1); /* libFuzzer's way to end in good order */
  }
  return 0;
}
