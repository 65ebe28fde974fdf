#include "xplanes.h"

enum { STEP_KEY = 1, CORRELATION_KEY, START_KEY };

static void add_varint(GByteArray *out, guint64 value) {
  do {
    guint8 byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
    g_byte_array_append(out, &byte, 1);
  } while (value >>= 7);
}

static GByteArray *number(GByteArray *out, guint field, guint64 value) {
  out = out ? out : g_byte_array_new();
  add_varint(out, field << 3);
  add_varint(out, value);
  return out;
}

/* Takes `inner`. */
static GByteArray *message(GByteArray *out, guint field, GByteArray *inner) {
  out = out ? out : g_byte_array_new();
  add_varint(out, field << 3 | 2);
  add_varint(out, inner->len);
  g_byte_array_append(out, inner->data, inner->len);
  g_byte_array_unref(inner);
  return out;
}

static GByteArray *named(const char *name) {
  return message(NULL, 2, g_byte_array_append(g_byte_array_new(), (const guint8 *)name, strlen(name)));
}

static void add_event(GByteArray *line, guint name, guint64 from, guint64 microseconds, guint key, guint64 value) {
  GByteArray *event = number(number(number(NULL, 1, name), 2, from * 1000000), 3, microseconds * 1000000);
  message(line, 4, message(event, 4, number(number(NULL, 1, key), 4, value)));
}

static GByteArray *finish_plane(GByteArray *plane) {
  const char *events[] = {"train", "cudaLaunchKernel", "gemm", "ncclAllReduce"};
  const char *stats[] = {"step_num", "correlation_id", "profile_start_time"};
  for (guint i = 0; i < G_N_ELEMENTS(events); i++)
    message(plane, 4, message(number(NULL, 1, i + 1), 2, named(events[i])));
  for (guint i = 0; i < G_N_ELEMENTS(stats); i++)
    message(plane, 5, message(number(NULL, 1, i + 1), 2, named(stats[i])));
  return plane;
}

GByteArray *small_xplane(guint64 start) {
  GByteArray *stream = named("Stream #7(Compute)");
  add_event(stream, 3, 10, 2, CORRELATION_KEY, 1);
  add_event(stream, 4, 20, 5, CORRELATION_KEY, 2);
  GByteArray *thread = named("python");
  add_event(thread, 1, 0, 40, STEP_KEY, 0);
  add_event(thread, 2, 8, 1, CORRELATION_KEY, 1);
  add_event(thread, 2, 18, 1, CORRELATION_KEY, 2);
  GByteArray *space = message(NULL, 1, finish_plane(message(named("/device:GPU:3"), 3, stream)));
  message(space, 1, finish_plane(message(named("/host:CPU"), 3, thread)));
  return message(space, 1,
                 message(finish_plane(named("Task Environment")), 6, number(number(NULL, 1, START_KEY), 3, start)));
}
