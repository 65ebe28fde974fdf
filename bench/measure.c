#include "measure.h"

#include <time.h>

static gint64 read_time(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gint64 read_clock(clockid_t cpu_clock) {
  return read_time(g_getenv("BENCH_CPU_TIME") ? cpu_clock : CLOCK_MONOTONIC);
}

gint64 measure_now(void) {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

gint64 measure_thread_now(void) {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

gint64 measure_other_threads(void) {
  return read_time(CLOCK_PROCESS_CPUTIME_ID) - read_time(CLOCK_THREAD_CPUTIME_ID);
}

gint64 measure_memory(const char *key) {
  g_autofree char *status = NULL;
  const char *line = g_file_get_contents("/proc/self/status", &status, NULL, NULL) ? strstr(status, key) : NULL;
  return line ? g_ascii_strtoll(line + strlen(key) + 1, NULL, 10) * 1024 : 0;
}

void measure_print(gint64 value, const char *key, ...) {
  va_list arguments;
  va_start(arguments, key);
  g_autofree char *text = g_strdup_vprintf(key, arguments);
  va_end(arguments);
  g_print("%s\t%" G_GINT64_FORMAT "\n", g_strdelimit(text, "\t\n", ' '), value);
}
