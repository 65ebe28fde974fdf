/* Profiles without a dump. The samples' figures are those of TraceLens, of PyTorch, or of a separate reading. */
#include "../xla/dumps.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/trace/allocators.h"
#include "pva/analysis/trace/blocks.h"
#include "pva/io/json-file.h"
#include "pva/model/modules.h"
#include "xplanes.h"

#define CAPTURE "plugins/profile/2026_01_02_03_04_05/"
#define YEAR_2026 G_GUINT64_CONSTANT(1767225600000000000)

static gint64 device_figure(PvaReport *report, gint64 device, const char *key) {
  g_autoptr(PvaTable) table = pva_devices_table(report, PVA_QUERY(0), NULL, NULL);
  for (guint row = 0; row < table->n_rows; row++)
    if (test_table_number(table, row, "device") == device)
      return test_table_number(table, row, key);
  return PVA_MISSING;
}

static const char *verdict_of(PvaReport *report) {
  const PvaStory *story = &pva_report_time_verdict(report, NULL)->story;
  const char *text = story->headline;
  for (guint n = 0; n < story->findings->len; n++)
    text = dump_printf("%s\n%s", text, pva_story_finding(story, n)->text);
  return text;
}

static void test_busy_time(void) {
  static const struct {
    const char *sample;
    gint64 device, n_events, busy, peak;
  } facts[] = {
      {"gpu/mi300-conv", 0, 60, 3995965, 1730171904},         {"gpu/mi300-gemm", 0, 54, 3475484, 738197504},
      {"gpu/v100-tensorflow", 6, 778, 15050451, 6210111488},  {"tpu/v4-matmul", 0, 30, 915884, 49355776},
      {"tpu/v6e-offload", 0, 1504, 78784927636, 16106341504},
  };
  for (guint i = 0; i < G_N_ELEMENTS(facts) && test_sample(facts[i].sample); i++) {
    PvaReport *report = test_open(test_sample(facts[i].sample));
    g_assert_cmpint(device_figure(report, facts[i].device, "events"), ==, facts[i].n_events);
    /* A TPU counts picoseconds, and each event's ends are rounded. */
    g_assert_cmpint(ABS(device_figure(report, facts[i].device, "busy_nanoseconds") - facts[i].busy), <=,
                    facts[i].n_events / 25);
    g_autoptr(PvaTable) allocators = pva_allocators_table(report, PVA_QUERY(0), NULL, NULL);
    guint row = 0;
    while (test_table_number(allocators, row, "device") != facts[i].device)
      row++;
    g_assert_cmpint(test_table_number(allocators, row, "peak_bytes"), ==, facts[i].peak);
  }
}

/* The first row of a name, whose second field is a number. */
static double csv_figure(const char *folder, const char *file, const char *name) {
  const char *row = strstr(dump_read(test_path(folder, file), NULL), dump_printf("\n%s,", name));
  return g_ascii_strtod(row + strlen(name) + 2, NULL);
}

static void test_tracelens(void) {
  static const struct {
    const char *sample;
    gint64 device;
  } samples[] = {{"pytorch/h100-bert", 0}, {"pytorch/mi300-bert", 2}, {"gpu/mi300-conv-jax-0.6", 7}};
  static const char *const keys[][2] = {{"computation_time", "compute_nanoseconds"},
                                        {"exposed_memcpy_time", "exposed_copy_nanoseconds"},
                                        {"idle_time", "idle_nanoseconds"}};
  for (guint i = 0; i < G_N_ELEMENTS(samples) && test_sample(samples[i].sample); i++) {
    const char *folder = test_sample(samples[i].sample);
    PvaReport *report = test_open(folder);
    /* TraceLens holds times as doubles, which are a quarter of a nanosecond apart there. */
    for (guint n = 0; n < G_N_ELEMENTS(keys); n++)
      g_assert_cmpfloat_with_epsilon(device_figure(report, samples[i].device, keys[n][1]),
                                     csv_figure(folder, "tracelens-gpu_timeline.csv", keys[n][0]) * 1e6, 3);
  }
}

/* Of the steps whose names start with this, or with a `whole` name are it. */
static gint64 time_named(PvaReport *report, const char *name, gboolean whole) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  gint64 time = 0;
  for (guint i = 0; i < trace->lanes->len; i++) {
    for (guint32 n = 0; n < pva_trace_lane(trace, i)->events->len; n++) {
      const PvaEvent *event = pva_lane_event(pva_trace_lane(trace, i), n);
      const char *own = pva_action_name(trace, pva_event_action(trace, event));
      time += (whole ? g_str_equal(own, name) : g_str_has_prefix(own, name)) ? event->to - event->from : 0;
    }
  }
  return time;
}

static void test_operators(void) {
  const char *folder = test_sample("pytorch/h100-bert");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  for (const char *const *name = (const char *const[]){"aten::addmm", "aten::native_layer_norm", "aten::add", NULL};
       *name; name++)
    g_assert_cmpfloat_with_epsilon(time_named(report, dump_printf("%s/", *name), FALSE),
                                   csv_figure(folder, "tracelens-ops_summary.csv", *name) * 1e3, 3);
  folder = test_sample("pytorch/cpu-transformer");
  g_autoptr(json_object) expected = pva_json_read(test_path(folder, "expected.json"), NULL);
  json_object *total;
  g_assert_cmpint(json_pointer_get(expected, "/operators/aten::mm/microseconds", &total), ==, 0);
  g_assert_cmpfloat_with_epsilon(time_named(test_open(folder), "aten::mm", TRUE), json_object_get_double(total) * 1e3,
                                 3);
}

static void test_verdicts(void) {
  static const char *const verdicts[][2] = {
      {"jax/train-10-steps", "the host is in load_batch"},
      {"xla/tensorflow-cnn", "waits for the input pipeline"},
      {"pytorch/h100-bert", "launches do not keep up"},
      {"pytorch/h100-bert", "idle for 92.1%"},
      {"jax/shard", "while the others wait for device 0"},
      {"gpu/v100-tensorflow", "A step takes 21.3 ms"},
      {"tpu/vllm-trace", "operations named RPA-bq_32-bkvp_32-p_128- take"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(verdicts) && test_sample(verdicts[i][0]); i++) {
    const char *text = verdict_of(test_open(test_sample(verdicts[i][0])));
    assert_contains(text, verdicts[i][1]);
    g_assert_null(strstr(text, "psum"));
    /* TensorFlow sets up its constants long before the step. */
    g_assert_null(strstr(text, "MakeTensorFromProto"));
    g_assert_null(strstr(text, "does not say where its runs start"));
  }
}

/* Runs of XLA that each take `length` µs, and start `period` µs apart. */
static PvaReport *open_runs(guint n_runs, guint length, guint period) {
  g_autoptr(GString) text = g_string_new(
      "{\"traceEvents\":[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"/host:CPU\"}}");
  for (guint i = 0; i < n_runs; i++)
    g_string_append_printf(text,
                           ",{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"dot\",\"ts\":%u,\"dur\":%u,"
                           "\"args\":{\"hlo_module\":\"f\",\"hlo_op\":\"dot\",\"run_id\":\"%u\"}}",
                           10 + i * period, length, i + 1);
  return test_open(test_write(test_folder(), "A.Trace.JSON", g_string_append(text, "]}")->str, -1));
}

static void assert_change(PvaReport *a, PvaReport *b, const char *headline) {
  g_autoptr(PvaChanges) changes = pva_changes_new(a, b, NULL, NULL);
  assert_contains(changes->overall.headline, headline);
}

static void test_changes(void) {
  assert_change(open_runs(5, 100, 110), open_runs(5, 100, 400), "steps take longer, though its runs do not");
  assert_change(open_runs(5, 100, 400), open_runs(5, 200, 400), "runs slower");
  assert_change(open_runs(1, 100, 0), open_runs(1, 200, 0), "cannot tell which is faster");
  assert_change(open_runs(1, 100, 0), open_runs(1, 400, 0), "runs slower");
  assert_contains(verdict_of(open_runs(5, 100, 400)), "and the device is idle for 75.0% of its time");
}

static void test_capacity(void) {
  const char *folder = test_sample("tpu/v6e-offload");
  if (folder)
    g_assert_cmpint(pva_target_bytes_per_tile(pva_report_target(test_open(folder))), ==, 33550237696);
}

static void test_cut_gzip(void) {
  const char *path = test_sample("pytorch/h100-bert/trace.json.gz");
  if (path)
    g_assert_true(test_has_warning(test_open(test_write(test_folder(), "a.json.gz", dump_read(path, NULL), 60000)),
                                   "is cut off"));
}

static void test_modules(void) {
  const char *folder = test_sample("gpu/mi300-gemm");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  g_assert_true(pva_report_has(report, PVA_HAS_MEMORY | PVA_HAS_LIVENESS | PVA_HAS_GRAPH));
  g_assert_cmpint(pva_report_runs(report, NULL)->time, ==, 1833003);
  g_assert_cmpint(pva_report_runs(test_open(dump_printf("%s#module=21", folder)), NULL)->time, ==, 31360);
  /* Eight GPUs start each of five runs at their own times. */
  g_assert_cmpuint(pva_report_runs(test_open(test_sample("gpu/mi300-conv")), NULL)->spans->len, ==, 5);
  const PvaModules *modules = pva_report_modules(test_open(test_sample("jax/two-shapes")), NULL);
  GString *runs = g_string_new(NULL);
  for (guint n = 0; n < modules->modules->len; n++)
    if (g_str_equal(pva_modules_nth(modules, n)->name, "jit_step"))
      g_string_append_printf(runs, "%d ", (int)pva_modules_nth(modules, n)->n_runs);
  g_assert_cmpstr(runs->str, ==, "2 3 ");
  g_string_free(runs, TRUE);
}

static void test_allocations(void) {
  g_autoptr(GString) text = g_string_new("{\"schemaVersion\":1,\"traceEvents\":[");
  /* Of 100 bytes from before, and three allocations, the second is freed before the peak. */
  static const int changes[][3] = {{8, 1, 108}, {16, 2, 124}, {-16, 2, 108}, {32, 2, 140}, {-8, 1, 132}};
  for (guint i = 0; i < G_N_ELEMENTS(changes); i++)
    g_string_append_printf(
        text,
        "{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"op%u\",\"ts\":%u,\"dur\":5},"
        "{\"ph\":\"i\",\"name\":\"[memory]\",\"ts\":%u,\"args\":{\"Bytes\":%d,\"Addr\":%d,\"Total Allocated\":%d}},",
        i, 10 * i, 10 * i + 1, changes[i][0], changes[i][1], changes[i][2]);
  PvaReport *report = test_open(test_write(test_folder(), "a.json", g_string_append(text, "]}")->str, -1));
  g_autoptr(PvaTable) table = pva_allocations_table(report, PVA_QUERY(0), NULL, NULL);
  g_assert_cmpuint(table->n_rows, ==, 4);
  g_assert_cmpint(test_table_number(table, test_table_row(table, "cpu"), "at_nanoseconds"), ==, 31000);
  g_assert_cmpint(test_table_number(table, test_table_row(table, "op3"), "bytes"), ==, 32);
  g_assert_cmpint(test_table_number(table, test_table_row(table, "op0"), "bytes"), ==, 8);
  g_assert_cmpint(test_table_number(table, test_table_row(table, "(allocated before the trace)"), "bytes"), ==, 100);
}

static void test_json_copy(void) {
  static const char *const captures[] = {"xla/transformer/plugins/profile/2026_12_25_04_25_13/vm",
                                         "xla/rnn-loops/plugins/profile/2026_12_25_04_25_18/vm",
                                         "tpu/v4-matmul/plugins/profile/2025_09_30_04_10_09/host"};
  for (guint i = 0; i < G_N_ELEMENTS(captures) && test_sample("xla"); i++) {
    PvaReport *json =
        test_open(test_copy(test_sample(dump_printf("%s.trace.json.gz", captures[i])), test_folder(), "a.json.gz"));
    PvaReport *xplane =
        test_open(test_copy(test_sample(dump_printf("%s.xplane.pb", captures[i])), test_folder(), "a.xplane.pb"));
    gint64 busy = device_figure(xplane, 0, "busy_nanoseconds");
    g_assert_cmpint(device_figure(json, 0, "events"), ==, device_figure(xplane, 0, "events"));
    /* Only its module shows how much too late the end of a loop is recorded. */
    g_assert_cmpfloat_with_epsilon(device_figure(json, 0, "busy_nanoseconds"), busy, busy / 100.0);
    g_assert_cmpuint(pva_report_runs(json, NULL)->spans->len, ==, pva_report_runs(xplane, NULL)->spans->len);
  }
}

static void test_ranks(void) {
  const char *folder = test_sample("pytorch/two-ranks");
  if (!folder)
    return;
  g_assert_cmpint(device_figure(test_open(folder), 0, "events"), ==, 1154 + 40 + 10);
  g_assert_cmpuint(pva_report_target(test_open(folder))->n_devices, ==, 2);
  g_assert_cmpuint(pva_report_target(test_open(test_path(folder, "rank-1.json.gz")))->n_devices, ==, 1);
  /* Five of each rank's ten sends and receives end with one of the other's: 401,847 of 775,252 µs, 32,265 waiting. */
  assert_contains(verdict_of(test_open(folder)), "51.8% is in those that they run together. Of that, 8.0% is waiting");
  assert_contains(verdict_of(test_open(folder)), "2 of the job’s 128 ranks");
  /* Rank 1's own thread is there for 151,669 of the 335,309 µs in which its device is idle. */
  assert_contains(verdict_of(test_open(folder)), "For 45.2% of that idle time, the host is in ## backward ##");
  assert_contains(test_cli("insights", folder, "--run=1", NULL).out, "623 ms from the run’s start to its end");
  /* Its first step starts 0.86 s after the profiler. */
  g_assert_cmpint(g_array_index(pva_report_trace(test_open(folder), NULL)->runs, PvaRunSpan, 0).from, <, 1000000);
  g_assert_false(pva_overview_concerns(pva_report_overview(test_open(folder)), PVA_HAS_PROGRAMS));
  g_assert_false(pva_overview_concerns(pva_report_overview(test_open(folder)), PVA_HAS_GRAPH));
}

static void add_torch_event(GString *text, const char *category, const char *name, guint from, guint length) {
  g_string_append_printf(text,
                         "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":1,\"ts\":%u,\"dur\":%u},",
                         category, name, !g_str_equal(category, "kernel"), from, length);
}

/* In each of three steps of 100 ms, the host is in a function, and then the device computes and reduces. */
static void write_rank(const char *folder, guint rank, const char *function, guint host_time, guint compute_time) {
  g_autoptr(GString) text = g_string_new(
      dump_printf("{\"schemaVersion\":1,\"distributedInfo\":{\"rank\":%u,\"world_size\":2},\"traceEvents\":[", rank));
  for (guint n = 0, start = 1000; n < 3; n++, start += 100000) {
    add_torch_event(text, "user_annotation", dump_printf("ProfilerStep#%u", n), start + rank, 100000);
    add_torch_event(text, "user_annotation", function, start + 10, host_time - 10);
    add_torch_event(text, "kernel", "gemm", start + host_time, compute_time);
    add_torch_event(text, "kernel", "ncclKernel_AllReduce", start + host_time + compute_time,
                    100000 - host_time - compute_time);
  }
  g_string_append(g_string_truncate(text, text->len - 1), "]}");
  test_write(folder, dump_printf("rank-%u.json", rank), text->str, -1);
}

static void test_late_host(void) {
  const char *folder = test_folder();
  write_rank(folder, 0, "log_metrics", 1000, 21000);
  write_rank(folder, 1, "enumerate(DataLoader)#next", 75000, 20000);
  const char *text = verdict_of(test_open(folder));
  assert_contains(text, "78.0% of it in exposed communication, while the others wait for device 1");
  assert_contains(text, "Device 1, which the others wait for, is idle for 75.0% of the same 100 ms.\n"
                        "For 100.0% of that idle time, the host waits for the input pipeline");
  folder = test_folder();
  write_rank(folder, 0, "log_metrics", 70000, 20000);
  write_rank(folder, 1, "tokenize", 70000, 21000);
  assert_contains(verdict_of(test_open(folder)), "the host is in tokenize");
}

static void test_pytorch_absences(void) {
  if (!test_sample("pytorch/resnet50"))
    return;
  PvaReport *report = test_open(test_sample("pytorch/resnet50"));
  g_autoptr(GError) no_graph = NULL;
  g_autoptr(GError) no_memory = NULL;
  g_assert_false(pva_report_require(report, PVA_HAS_GRAPH, &no_graph));
  assert_contains(no_graph->message, "A PyTorch profile");
  /* It was recorded with profile_memory=True. */
  g_assert_false(pva_report_require(report, PVA_HAS_MEMORY, &no_memory));
  assert_contains(no_memory->message, "a newer PyTorch");
}

static void test_unread_files(void) {
  const char *host_trace = test_write(test_folder(), "a.pvti", "", 0);
  test_sql_run(host_trace, "CREATE TABLE events (time)");
  assert_contains(test_cli("trace", host_trace, NULL).err, "does not read host traces");
  assert_contains(test_cli("trace", test_write(test_folder(), "rank-0.json", "", 0), NULL).err, "is empty");
}

/* A TPU's operations have no `hlo_op`. */
static void test_json_limit(void) {
  g_autoptr(GString) text = g_string_new(
      "{\"traceEvents\":[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"/device:TPU:0\"}}");
  for (guint i = 0; i < 1000000; i++)
    g_string_append_printf(text, ",{\"ph\":\"X\",\"pid\":1,\"ts\":%u,\"dur\":1}", i);
  const char *path = test_write(test_folder(), "a.trace.json", g_string_append(text, "]}")->str, -1);
  assert_contains(test_cli("summary", path, NULL).err, "stops at a million events");
}

static const char *write_xplane(const char *folder, const char *name, guint64 start, guint n_cut) {
  g_autoptr(GByteArray) bytes = small_xplane(start);
  return test_write(folder, name, bytes->data, bytes->len - n_cut);
}

static void test_hosts(void) {
  const char *folder = test_folder();
  write_xplane(folder, "plugins/profile/2025_01_01_00_00_00/a.xplane.pb", 0, 0);
  write_xplane(folder, CAPTURE "a.xplane.pb", YEAR_2026, 0);
  const char *second = write_xplane(folder, CAPTURE "b.xplane.pb", YEAR_2026 + 1000, 0);
  for (const char *const *path = (const char *const[]){folder, test_path(folder, CAPTURE), second, NULL}; *path;
       path++) {
    PvaReport *report = test_open(*path);
    g_assert_null(pva_report_peek(report, &pva_trace_part));
    g_assert_cmpuint(pva_report_overview(report)->siblings->len, ==, 2);
    const PvaTrace *trace = pva_report_trace(report, NULL);
    g_assert_cmpstr(pva_trace_lane(trace, 1)->title, ==, "b: Device 4: Stream #7(Compute)");
    g_assert_cmpint(pva_lane_event(pva_trace_lane(trace, 1), 0)->from, ==, 11000);
    g_assert_cmpuint(trace->flows->len, ==, 4);
    g_autoptr(GArray) lanes = pva_trace_order_lanes(report, trace, PVA_QUERY(.lane_name = "device 4"));
    g_assert_cmpmem(lanes->data, lanes->len * sizeof(guint), &(guint){1}, sizeof(guint));
    g_assert_cmpint(device_figure(report, 3, "exposed_communication_nanoseconds"), ==, 5000);
    g_assert_cmpint(device_figure(report, 3, "idle_nanoseconds"), ==, 8000);
    assert_contains(verdict_of(report), "A step takes 40.0 µs, and the device is idle for 82.5% of it");
  }
}

static void test_damage(void) {
  PvaReport *report = test_open(write_xplane(test_folder(), "a.xplane.pb", YEAR_2026, 5));
  g_assert_true(test_has_warning(report, "is cut off"));
  g_assert_cmpint(device_figure(report, 3, "busy_nanoseconds"), ==, 7000);
  assert_contains(dump_refusal(test_write(test_folder(), "a.xplane.pb", "<html>", -1), PVA_ERROR_DAMAGED),
                  "from byte 0");
  assert_contains(dump_refusal(test_write(test_folder(), "a.xplane.pb", "", -1), PVA_ERROR_NOT_A_REPORT), "empty");
  assert_contains(
      dump_refusal(test_write(test_folder(), "a.json", "{\"traceEvents\": []}", -1), PVA_ERROR_NOT_A_REPORT),
      "no events");
  assert_contains(dump_refusal(test_write(test_folder(), "a.json", "{\"other\": []}", -1), PVA_ERROR_NOT_A_REPORT),
                  "not a report");
}

static void test_index(void) {
  const char *path = write_xplane(test_folder(), "a.xplane.pb", YEAR_2026, 0);
  pva_index_set_threshold(0);
  const char *built = verdict_of(test_open(path));
  g_assert_cmpint(test_cache_size(), >, 0);
  g_assert_cmpstr(verdict_of(test_open(path)), ==, built);
  g_assert_cmpint(device_figure(test_open(path), 3, "busy_nanoseconds"), ==, 7000);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

static void test_index_keeps_warnings(void) {
  const char *path = test_write(test_folder(), "a.json", "[{\"ph\":\"X\",\"ts\":1,\"dur\":2,\"name\":\"a\"},{\"ph", -1);
  pva_index_set_threshold(0);
  g_assert_true(test_has_warning(test_open(path), "is cut off"));
  g_assert_cmpint(test_cache_size(), >, 0);
  g_assert_true(test_has_warning(test_open(path), "is cut off"));
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

static void test_whole_numbers_with_points(void) {
  PvaReport *report = test_open(test_write(
      test_folder(), "a.json",
      "{\"schemaVersion\":1,\"traceEvents\":["
      "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"launch\",\"ts\":1,\"dur\":1,\"args\":{\"correlation\":7.0}},"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":1,\"ts\":3,\"dur\":1,"
      "\"args\":{\"correlation\":7.0,\"device\":5.0}}]}",
      -1));
  g_assert_cmpuint(pva_report_trace(report, NULL)->flows->len, ==, 1);
  g_assert_cmpint(
      test_json_number(test_cli_json("summary", pva_report_overview(report)->path, NULL), "/devices/0/device"), ==, 5);
}

static void test_plain(void) {
  PvaReport *report = test_open(test_write(
      test_folder(), "build.json",
      "[{\"ph\":\"B\",\"pid\":4,\"tid\":1,\"ts\":10,\"name\":\"link\"},{\"ph\":\"B\",\"pid\":4,\"tid\":1,\"ts\":11,"
      "\"name\":\"read\"},"
      "{\"ph\":\"E\",\"pid\":4,\"tid\":1,\"ts\":13},{\"ph\":\"E\",\"pid\":4,\"tid\":1,\"ts\":20},"
      "{\"ph\":\"b\",\"pid\":4,\"id\":7,\"ts\":12,\"name\":\"fetch\"},{\"ph\":\"e\",\"pid\":4,\"id\":7,\"ts\":17}]",
      -1));
  g_assert_cmpint(time_named(report, "link", TRUE), ==, 10000);
  g_assert_cmpint(time_named(report, "read", TRUE), ==, 2000);
  g_assert_cmpint(time_named(report, "fetch", TRUE), ==, 5000);
  assert_contains(verdict_of(report), "link takes the most");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/trace/profiles/devices-are-busy-as-long-as-their-events-say", test_busy_time);
  g_test_add_func("/trace/profiles/time-divides-as-tracelens-has-it", test_tracelens);
  g_test_add_func("/trace/profiles/kernels-belong-to-their-operators", test_operators);
  g_test_add_func("/trace/profiles/verdicts-name-the-bottleneck", test_verdicts);
  g_test_add_func("/trace/profiles/a-change-counts-steps-and-allows-for-noise", test_changes);
  g_test_add_func("/trace/profiles/a-tpus-capacity-comes-from-its-allocator", test_capacity);
  g_test_add_func("/trace/profiles/an-unfinished-gzip-stream-gives-what-is-whole", test_cut_gzip);
  g_test_add_func("/trace/profiles/each-compilation-has-its-own-runs", test_modules);
  g_test_add_func("/trace/profiles/the-json-alone-agrees-with-the-protobuf", test_json_copy);
  g_test_add_func("/trace/profiles/the-peak-is-divided-among-what-is-live", test_allocations);
  g_test_add_func("/trace/profiles/a-folder-joins-its-ranks", test_ranks);
  g_test_add_func("/trace/profiles/idle-time-is-put-down-to-the-devices-own-host", test_late_host);
  g_test_add_func("/trace/profiles/pytorch-says-why-a-page-is-absent", test_pytorch_absences);
  g_test_add_func("/trace/profiles/a-file-that-is-not-read-says-why", test_unread_files);
  g_test_add_func("/trace/profiles/a-json-at-the-profilers-limit-says-so", test_json_limit);
  g_test_add_func("/trace/profiles/a-capture-joins-its-hosts", test_hosts);
  g_test_add_func("/trace/profiles/damage-is-named-and-leaves-what-is-whole", test_damage);
  g_test_add_func("/trace/profiles/the-index-gives-the-same-answers", test_index);
  g_test_add_func("/trace/profiles/any-chrome-trace-is-a-timeline", test_plain);
  g_test_add_func("/trace/profiles/the-index-keeps-the-warnings", test_index_keeps_warnings);
  g_test_add_func("/trace/profiles/ids-may-be-written-with-a-point", test_whole_numbers_with_points);
  return g_test_run();
}
