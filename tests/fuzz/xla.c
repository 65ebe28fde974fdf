/* The parsers of XLA's files. Each input replaces one file of a small real dump. */
#include "fuzz/target.h"
#include "trace/xplanes.h"
#include "xla/dumps.h"

static GBytes *copy(const char *folder, const char *name) {
  GBytes *bytes = fuzz_read(LOOP_DUMP, name);
  fuzz_write(folder, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  return bytes;
}

static void prepare_text(const char *folder, GPtrArray *seeds) {
  g_ptr_array_add(seeds, copy(folder, FINAL ".txt"));
  g_bytes_unref(copy(folder, FINAL ".hlo.pb"));
  fuzz_add_text(seeds, small_module);
}

static void prepare_proto(const char *folder, GPtrArray *seeds) {
  g_ptr_array_add(seeds, copy(folder, FINAL ".hlo.pb"));
}

static void prepare_dot(const char *folder, GPtrArray *seeds) {
  g_ptr_array_add(seeds, copy(folder, FINAL ".dot"));
}

static void prepare_assignment(const char *folder, GPtrArray *seeds) {
  fuzz_write(folder, FINAL ".txt", small_module, strlen(small_module));
  g_autofree char *whole = g_strconcat(small_allocations, small_ranges, NULL);
  fuzz_add_text(seeds, whole);
}

static void prepare_trace(const char *folder, GPtrArray *seeds) {
  fuzz_write(folder, FINAL ".txt", small_module, strlen(small_module));
  fuzz_add_text(seeds, small_trace);
}

static void prepare_xplane(const char *folder, GPtrArray *seeds) {
  g_ptr_array_add(seeds, g_byte_array_free_to_bytes(small_xplane(1)));
}

static void prepare_pytorch(const char *folder, GPtrArray *seeds) {
  fuzz_add_text(
      seeds,
      "{\"deviceProperties\":[{\"name\":\"G\",\"totalGlobalMem\":9}],\"distributedInfo\":{\"rank\":1},\"traceEvents\":["
      "{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"ProfilerStep#1\",\"pid\":9,\"ts\":1,\"dur\":90},"
      "{\"ph\":\"X\",\"cat\":\"python_function\",\"name\":\"a.py(1): f\",\"pid\":9,\"ts\":2,\"dur\":9},"
      "{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"aten::mm\",\"pid\":9,\"ts\":3,\"dur\":7},"
      "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"pid\":9,\"ts\":4,\"dur\":1,\"args\":{\"correlation\":5}},"
      "{\"ph\":\"i\",\"name\":\"[memory]\",\"pid\":9,\"ts\":5,\"args\":{\"Total Allocated\":8,\"Device Id\":0}},"
      "{\"ph\":\"B\",\"pid\":9,\"ts\":20},{\"ph\":\"E\",\"pid\":9,\"ts\":21},"
      "{\"ph\":\"C\",\"pid\":9,\"ts\":22,\"args\":{\"n\":1.5}},"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"nccl\",\"ts\":8,\"dur\":3,\"args\":{\"device\":0,\"correlation\":5}}"
      "]}");
}

#define DEFINE_RUN(name, file, features)                                                                               \
  static gboolean name(const char *folder, const guint8 *data, gsize length) {                                         \
    fuzz_write(folder, file, data, length);                                                                            \
    return fuzz_visit(folder, file, features);                                                                         \
  }

DEFINE_RUN(run_text, FINAL ".txt", PVA_HAS_DEBUG)
DEFINE_RUN(run_proto, FINAL ".hlo.pb", PVA_HAS_LIVENESS)
DEFINE_RUN(run_dot, FINAL ".dot", PVA_HAS_DEBUG)
DEFINE_RUN(run_assignment, FINAL "-buffer-assignment.txt", PVA_HAS_LIVENESS)
DEFINE_RUN(run_trace, "host.trace.json", PVA_HAS_TRACE)
DEFINE_RUN(run_xplane, "host.xplane.pb", PVA_HAS_TRACE)

const FuzzTarget fuzz_xla_targets[] = {
    {"hlo-text", prepare_text, run_text},
    {"hlo-proto", prepare_proto, run_proto},
    {"hlo-dot", prepare_dot, run_dot},
    {"buffer-assignment", prepare_assignment, run_assignment},
    {"chrome-trace", prepare_trace, run_trace},
    {"xplane", prepare_xplane, run_xplane},
    {"pytorch-trace", prepare_pytorch, run_trace},
    {NULL},
};
