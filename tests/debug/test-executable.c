/* The real file's figures were counted with a separate reader. The TensorFlow files are spelled out here. */
#include <json.h>

#include "executable-file.h"
#include "pva/analysis/insights/changes.h"
#include "pva/model/executable.h"
#include "pva/model/memory.h"
#include "pva/open/open.h"
#include "support/support.h"

#define REAL "ipu/mmcv-cache/12647440416183547197.popef"
#define METADATA_OFFSET 2624
#define EXECUTABLE_OFFSET 4768

/* An infeed "x" of f32[8,N], and the option a=b, in the numbering of SDK 1.4 and of SDK 2.2. */
#define FEED(n) "\x0d\x0a\x03\x12\x01x\x12\x06\x10\x0b\x1a\x02\x08" n
#define OPTION                                                                                                         \
  "\x06\x0a\x01"                                                                                                       \
  "a"                                                                                                                  \
  "\x12\x01"                                                                                                           \
  "b"
#define EARLY(n)                                                                                                       \
  "\x0a\x01"                                                                                                           \
  "f"                                                                                                                  \
  "\x10\x02\x1a" FEED(n) "\x2a" OPTION
#define LATE(n) "\x08\x02\x12" FEED(n) "\x22" OPTION

static GBytes *read_real(void) {
  g_autoptr(GFile) file = g_file_new_for_path(test_sample(REAL));
  return g_file_load_bytes(file, NULL, NULL, NULL);
}

static const PvaHostTensor *tensor_of(PvaReport *report, guint n) {
  return &g_array_index(pva_report_executable(report)->tensors, PvaHostTensor, n);
}

static void test_real_cache(void) {
  if (!test_sample(REAL))
    return;
  PvaReport *report = test_open(test_sample("ipu/mmcv-cache"));
  const PvaOverview *overview = pva_report_overview(report);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  g_assert_cmpuint(overview->target.n_tiles, ==, 1472);
  g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==, 600 * 213048 + 872 * 32984);
  g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL], ==, PVA_MISSING);
  g_assert_cmpint(test_find_fact(overview->extras, "Code")->value.number, ==, 3093400);
  g_assert_cmpint(test_find_fact(overview->extras, "Data")->value.number, ==, 1082066);
  g_assert_cmpint(test_find_fact(overview->extras, "Stack")->value.number, ==, 493328);
  json_object *summary = test_cli_json("summary", test_sample(REAL), "--json", NULL);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(summary, "compilation_options")), ==, 3);
  g_assert_cmpint(test_json_number(summary, "/cache_entries/0/bytes"), ==, 1147416);
  g_assert_cmpint(test_json_number(summary, "/cache_entries/0/replicas"), ==, 1);
  guint n_weights = 0;
  for (guint n = 0; n < pva_report_executable(report)->tensors->len; n++)
    n_weights += tensor_of(report, n)->role == PVA_HOST_WEIGHT;
  g_assert_cmpuint(n_weights, ==, 6);
}

static void test_damage_is_refused_with_its_place(void) {
  if (!test_sample(REAL))
    return;
  g_autoptr(GBytes) real = read_real();
  gsize length = g_bytes_get_size(real);
  g_autofree guint8 *bytes = g_memdup2(g_bytes_get_data(real, NULL), length);
  g_autoptr(GError) error = NULL;
  const char *folder = test_folder();
  g_assert_null(pva_report_open(test_write(folder, "1.popef", bytes, METADATA_OFFSET + 100), NULL, &error));
  assert_contains(error->message, "624");
  g_clear_error(&error);
  memset(bytes + EXECUTABLE_OFFSET + 50000, 0xff, 1000);
  g_assert_null(pva_report_open(test_write(folder, "2.popef", bytes, (gssize)length), NULL, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_DAMAGED);
  test_copy(test_sample(REAL), folder, "3.popef");
  PvaReport *report = test_open(folder);
  g_assert_cmpstr(pva_report_executable(report)->hash, ==, "3");
  g_assert_cmpuint(pva_report_executable(report)->entries->len, ==, 3);
}

static void assert_is_the_tensorflow_model(PvaReport *report) {
  g_assert_cmpstr(pva_report_executable(report)->hash, ==, "ab");
  g_assert_cmpuint(pva_report_executable(report)->entries->len, ==, 1);
  g_assert_cmpint(pva_report_target(report)->n_replicas, ==, 2);
  g_assert_cmpstr(pva_overview_option(pva_report_overview(report), "a"), ==, "b");
  g_assert_cmpstr(tensor_of(report, 0)->name, ==, "x");
  g_assert_cmpstr(tensor_of(report, 0)->shape, ==, "f32[8,4]");
  g_assert_cmpint(tensor_of(report, 0)->bytes, ==, 128);
  g_assert_cmpuint(pva_report_memory(report, NULL)->n_tiles, ==, 1472);
  g_assert_true(test_has_warning(report, "No real one"));
}

static void test_tensorflow_layouts(void) {
  if (!test_sample(REAL))
    return;
  g_autoptr(GBytes) real = read_real();
  const char *executable = (const char *)g_bytes_get_data(real, NULL) + EXECUTABLE_OFFSET;
  gssize length = (gssize)g_bytes_get_size(real) - EXECUTABLE_OFFSET;
  const char *folder = test_folder();
  test_write(folder, "ab.xla_engine", EARLY("\x04"), -1);
  assert_is_the_tensorflow_model(test_open(test_write(folder, "ab.xla_engine.poplar_exec", executable, length)));
  for (int has_magic = FALSE; has_magic <= TRUE; has_magic++) {
    g_autoptr(GString) file = g_string_new(has_magic ? "nvda\xF0\x9F\x96\x95" : "");
    g_string_append_len(file, (char[8]){sizeof(LATE("\x04")) - 1}, 8);
    g_string_append_len(g_string_append(file, LATE("\x04")), executable, length);
    assert_is_the_tensorflow_model(
        test_open(test_write(test_folder(), "ab.poplar_exec", file->str, (gssize)file->len)));
  }
}

/* As SDK 2.2 writes it, for `n_ipus` in all, with the input "i" of f32[8,4] and the output "o" of s32[3]. */
static const char *write_replicated(const char *archive, guint8 n_replicas, guint8 n_ipus) {
  static const char runtime[] = "\x72\x1d\x0a\x19\x0a\x0b\x0a\x01i\x2a\x06\x10\x0b\x1a\x02\x08\x04"
                                "\x12\x0a\x0a\x01o\x22\x05\x10\x04\x1a\x01\x03\x10";
  g_autoptr(GFile) images_file = g_file_new_for_path(archive);
  g_autoptr(GBytes) images = g_file_load_bytes(images_file, NULL, NULL, NULL);
  g_autoptr(GByteArray) executable = pack_executable(images);
  g_autoptr(GString) file = g_string_new_len((char[8]){strlen(runtime) + 3}, 8);
  g_string_append_printf(file, "\x08%c%s%c", n_replicas, runtime, n_ipus);
  g_string_append_len(file, (const char *)executable->data, executable->len);
  return test_write(test_folder(), "ab.poplar_exec", file->str, (gssize)file->len);
}

static void test_ipus_and_replicas(void) {
  const char *folder = test_synthetic("ipus=2 tiles=1472 layers=2 execution=0 archive=1");
  for (guint n_replicas = 1; n_replicas <= 3; n_replicas += 2) {
    PvaReport *report = test_open(write_replicated(test_path(folder, "archive.a"), n_replicas, 2 * n_replicas));
    const PvaMemory *memory = pva_report_memory(report, NULL);
    g_assert_cmpuint(pva_report_target(report)->n_devices, ==, 2UL * n_replicas);
    g_assert_cmpint(pva_report_target(report)->devices_per_replica, ==, 2);
    g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==,
                    n_replicas * test_sql_number(test_path(folder, "profile.pop"),
                                                 "SELECT sum(total_including_gaps) FROM memory_by_tile"));
    g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][(n_replicas - 1) * 2944 + 1500], ==,
                    test_sql_number(test_path(folder, "profile.pop"),
                                    "SELECT total_including_gaps FROM memory_by_tile WHERE tile = 1500"));
    g_assert_cmpstr(tensor_of(report, 0)->shape, ==, "f32[8,4]");
    g_assert_cmpstr(tensor_of(report, 1)->name, ==, "o");
    g_assert_cmpstr(tensor_of(report, 1)->shape, ==, "s32[3]");
    g_assert_cmpint(tensor_of(report, 1)->role, ==, PVA_HOST_OUTPUT);
  }
}

static void test_cache_with_profiles(void) {
  const char *profile = test_path(test_synthetic("execution=0"), "profile.pop");
  const char *folder = test_folder();
  const char *entry = test_write(folder, "3fa9c2d417e0b865.xla_engine", EARLY("\x04"), -1);
  const char *copied = test_copy(profile, folder, "inference/profile.pop");
  const PvaOverview *overview = pva_report_overview(test_open(folder));
  g_assert_cmpstr(overview->path, ==, entry);
  g_assert_cmpuint(overview->siblings->len, ==, 2);
  g_assert_cmpstr(g_array_index(overview->siblings, PvaSibling, 1).path, ==, copied);
  copied = test_copy(profile, folder, "profile.pop");
  overview = pva_report_overview(test_open(folder));
  g_assert_cmpstr(overview->path, ==, copied);
  g_assert_cmpuint(overview->siblings->len, ==, 3);
  g_assert_cmpstr(g_array_index(overview->siblings, PvaSibling, 0).path, ==, entry);
}

static void test_comparison_names_the_shape_that_changed(void) {
  const char *folder = test_folder();
  const char *a = test_write(folder, "a.xla_engine", EARLY("\x04"), -1);
  const char *b = test_write(folder, "b.xla_engine", EARLY("\x10"), -1);
  const char *c = test_write(folder, "c.xla_engine", EARLY("\x04"), -1);
  assert_contains(test_cli("diff", a, b, NULL).out, "x went from f32[8,4] to f32[8,16].");
  assert_contains(test_cli("diff", a, c, NULL).out, "do not say why");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/executable/real-cache", test_real_cache);
  g_test_add_func("/executable/damage-is-refused-with-its-place", test_damage_is_refused_with_its_place);
  g_test_add_func("/executable/tensorflow-layouts", test_tensorflow_layouts);
  g_test_add_func("/executable/comparison-names-the-shape-that-changed", test_comparison_names_the_shape_that_changed);
  g_test_add_func("/executable/several-ipus-and-replicas", test_ipus_and_replicas);
  g_test_add_func("/executable/a-cache-offers-its-profiles", test_cache_with_profiles);
  return g_test_run();
}
