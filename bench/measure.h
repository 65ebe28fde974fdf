/* What the benchmark's programs share. Times are microseconds: of the wall clock, or with BENCH_CPU_TIME set, of CPU,
 * which other work on the machine disturbs less. */
#pragma once

#include <glib.h>

gint64 measure_now(void);
/* The same, but that CPU time is this thread's alone. */
gint64 measure_thread_now(void);
/* The CPU time of all threads but this one. */
gint64 measure_other_threads(void);
/* A figure of /proc/self/status, such as "VmHWM", in bytes. */
gint64 measure_memory(const char *key);
/* Prints a line for scripts/bench: the key, a tab and the value. */
void measure_print(gint64 value, const char *key, ...) G_GNUC_PRINTF(2, 3);
