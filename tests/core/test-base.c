/* Id sets, per-tile runs, string pools, text files, blobs and IPU orders. */
#include <sys/wait.h>

#include "pva/formats/poplar/profile/blob.h"
#include "pva/io/json-file.h"
#include "pva/io/output.h"
#include "pva/io/text-file.h"
#include "support/support.h"

#define BLOB(bytes) ((PopBlob){(const guint8 *)(bytes), sizeof(bytes) - 1})

static void assert_set(PvaIdSet *set, const char *expected) {
  g_autofree char *text = pva_id_set_to_string(set);
  g_assert_cmpstr(text, ==, expected);
  pva_id_set_unref(set);
}

static void test_id_lists_are_read_as_people_type_them(void) {
  assert_set(pva_id_set_parse(" 17, 3 - 0;4 9–10 2", 18, "tile", NULL), "0-4,9-10,17");
  assert_set(pva_id_set_parse("", 18, "tile", NULL), "");
  const char *bad[] = {"18", "1-", "-1", "a", "1.5", "0-99999999999999999999999", "\xff"};
  for (guint i = 0; i < G_N_ELEMENTS(bad); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(pva_id_set_parse(bad[i], 18, "tile", &error));
    g_assert_error(error, PVA_ERROR, PVA_ERROR_USAGE);
  }
}

static void test_id_set_follows_a_bit_mask(void) {
  g_autoptr(PvaIdSet) set = NULL;
  guint32 mask = 0;
  for (guint round = 0; round < 500; round++) {
    guint32 toggled = g_test_rand_int_range(0, 32);
    g_autoptr(PvaIdSet) before = set;
    set = pva_id_set_toggle(before, toggled);
    mask ^= 1U << toggled;
    guint32 n = 0;
    for (guint32 id = 0; id < 32; id++) {
      g_assert_cmpint(pva_id_set_contains(set, id), ==, mask >> id & 1);
      if (mask >> id & 1)
        g_assert_cmpuint(pva_id_set_nth(set, n++), ==, id);
    }
    g_assert_cmpuint(pva_id_set_count(set), ==, n);
  }
}

static void test_per_tile_sums_follow_a_plain_array(void) {
  gint64 plain[40];
  g_auto(PvaPerTile) values = {0};
  for (guint32 tile = 0; tile < G_N_ELEMENTS(plain); tile++)
    pva_per_tile_append(&values, tile, 1, plain[tile] = g_test_rand_int_range(0, 3));
  for (guint32 first = 0; first < G_N_ELEMENTS(plain); first++) {
    gint64 sum = 0;
    for (guint32 last = first; last < G_N_ELEMENTS(plain); last++) {
      sum += plain[last];
      g_assert_cmpint(pva_per_tile_sum_range(&values, first, last + 1), ==, sum);
    }
  }
}

static void test_missing_is_not_zero_and_sums_saturate(void) {
  g_assert_cmpint(pva_add(PVA_MISSING, 3), ==, 3);
  g_assert_cmpint(pva_add(PVA_MISSING, PVA_MISSING), ==, PVA_MISSING);
  g_assert_cmpint(pva_subtract(3, PVA_MISSING), ==, PVA_MISSING);
  g_assert_cmpint(pva_add(G_MAXINT64, 1), ==, G_MAXINT64);
  g_assert_cmpint(pva_add(-G_MAXINT64, -1), ==, -G_MAXINT64);
  g_assert_cmpint(pva_multiply(G_MAXINT64, -2), ==, -G_MAXINT64);
}

static void test_pool_interns_and_repairs(void) {
  g_autoptr(PvaStrings) strings = pva_strings_new();
  g_assert_cmpuint(pva_strings_add(strings, NULL), ==, 0);
  g_assert_cmpuint(pva_strings_add(strings, "a"), ==, 1);
  g_assert_cmpuint(pva_strings_add(strings, "a"), ==, 1);
  g_assert_cmpstr(pva_strings_keep(strings, "b\xff"), ==, "b\uFFFD");
  g_assert_cmpuint(pva_strings_find(strings, "c"), ==, PVA_NONE);
  g_assert_cmpint(pva_text_compare("layer_2", "layer_10"), <, 0);
}

static void test_text_files_become_utf8(void) {
  const PopBlob files[] = {BLOB("é"), BLOB("\xef\xbb\xbfé"), BLOB("\xff\xfe\xe9\0"), BLOB("\xfe\xff\0\xe9")};
  gsize length;
  for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *text =
        pva_text_read(test_write(test_folder(), "a", files[i].data, files[i].length), &length, NULL);
    g_assert_cmpstr(text, ==, "é");
    g_assert_cmpuint(length, ==, 2);
  }
  g_autofree char *mended = pva_text_read(test_write(test_folder(), "a", "caf\xe9!", -1), &length, NULL);
  g_assert_cmpstr(mended, ==, "caf\uFFFD!");
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_text_read(test_write(test_folder(), "a",
                                         "\xff\xfe"
                                         "x\0y",
                                         5),
                              &length, &error));
  assert_contains(error->message, "UTF-16");
}

static void test_json_may_nest_up_to_the_limit(void) {
  for (guint depth = 999; depth <= 1001; depth += 2) {
    g_autofree char *text = g_strnfill((gsize)depth * 2, ']');
    memset(text, '[', depth);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) value = pva_json_read(test_write(test_folder(), "a.json", text, -1), &error);
    g_assert_true(depth < 1000 ? value != NULL : g_error_matches(error, PVA_ERROR, PVA_ERROR_LIMIT));
  }
}

static void test_pythons_numbers_stay_valid_json(void) {
  g_autoptr(json_object) value = pva_json_read(test_write(test_folder(), "a.json", "[NaN,-Infinity,1.5]", -1), NULL);
  g_assert_cmpstr(json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN), ==, "[\"NaN\",\"-Infinity\",1.5]");
}

static void test_blobs_decode_to_exactly_their_count(void) {
  gint64 values[1473];
  g_assert_true(pop_blob_decode(BLOB("\x80\x0b\xc0"), POP_PLAIN, 2, values));
  g_assert_cmpmem(values, 16, ((gint64[]){0, 1472}), 16);
  PopBlob four_then_zeros = BLOB("\x83\x84\x16\xfe\x80");
  g_assert_true(pop_blob_decode(four_then_zeros, POP_RLE, 1472, values));
  g_assert_true(values[0] == 4 && values[1] == 0 && values[1471] == 0);
  g_assert_false(pop_blob_decode(four_then_zeros, POP_RLE, 1471, values));
  g_assert_false(pop_blob_decode(four_then_zeros, POP_RLE, 1473, values));
  g_assert_true(pop_blob_decode(four_then_zeros, POP_EITHER, 4, values));
  g_assert_cmpint(values[2], ==, 2942);
  g_assert_false(pop_blob_decode(BLOB("\x80\x0b"), POP_PLAIN, 1, values));
  g_assert_false(pop_blob_decode(BLOB("\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\xfe\x81"), POP_RLE, 1472, values));
}

static void test_id_differences_are_summed(void) {
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_assert_true(pop_blob_append_ids(BLOB("\x83\x8a\x86\x82"), POP_RLE, 4, ids));
  g_assert_cmpmem(ids->data, ids->len * sizeof(guint32), ((guint32[]){10, 12, 14, 16}), 16);
  g_assert_false(pop_blob_append_ids(BLOB("\x83\x8a\x86\x82"), POP_RLE, 3, ids));
}

static void test_ipus_take_pipeline_orders(void) {
  const PvaTarget target = {.n_devices = 8, .devices_per_replica = 8};
  const struct {
    const char *text;
    guint32 ipus[8];
  } orders[] = {
      {"snake", {0, 1, 3, 2, 4, 5, 7, 6}}, {"hoof", {0, 2, 4, 6, 7, 5, 3, 1}}, {"5,2", {5, 2, 0, 1, 3, 4, 6, 7}}};
  for (guint i = 0; i < G_N_ELEMENTS(orders); i++) {
    g_autofree guint32 *ipus = pva_target_parse_ipu_order(&target, orders[i].text, NULL);
    g_assert_cmpmem(ipus, sizeof orders[i].ipus, orders[i].ipus, sizeof orders[i].ipus);
  }
  g_assert_null(pva_target_parse_ipu_order(&target, "8", NULL));
}

static gboolean write_and_die(GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error) {
  g_output_stream_write_all(stream, "part", 4, NULL, NULL, NULL);
  g_output_stream_flush(stream, NULL, NULL);
  return raise(SIGKILL) == 0;
}

static void test_killed_writer_leaves_no_file(void) {
  const char *folder = test_folder();
  g_autoptr(GFile) file = g_file_new_for_path(test_write(folder, "chart.svg", "old", -1));
  pid_t child = fork();
  if (child == 0)
    _exit(pva_write_file(file, write_and_die, NULL, NULL, NULL));
  int status;
  g_assert_cmpint(waitpid(child, &status, 0), ==, child);
  g_assert_true(WIFSIGNALED(status));
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  g_assert_cmpstr(g_dir_read_name(entries), ==, "chart.svg");
  g_assert_null(g_dir_read_name(entries));
  g_autofree char *contents = NULL;
  g_assert_true(g_file_load_contents(file, NULL, &contents, NULL, NULL, NULL));
  g_assert_cmpstr(contents, ==, "old");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/base/id-lists-are-read-as-people-type-them", test_id_lists_are_read_as_people_type_them);
  g_test_add_func("/base/id-set-follows-a-bit-mask", test_id_set_follows_a_bit_mask);
  g_test_add_func("/base/per-tile-sums-follow-a-plain-array", test_per_tile_sums_follow_a_plain_array);
  g_test_add_func("/base/missing-is-not-zero-and-sums-saturate", test_missing_is_not_zero_and_sums_saturate);
  g_test_add_func("/base/pool-interns-and-repairs", test_pool_interns_and_repairs);
  g_test_add_func("/base/text-files-become-utf8", test_text_files_become_utf8);
  g_test_add_func("/base/pythons-numbers-stay-valid-json", test_pythons_numbers_stay_valid_json);
  g_test_add_func("/base/json-may-nest-up-to-the-limit", test_json_may_nest_up_to_the_limit);
  g_test_add_func("/base/blobs-decode-to-exactly-their-count", test_blobs_decode_to_exactly_their_count);
  g_test_add_func("/base/id-differences-are-summed", test_id_differences_are_summed);
  g_test_add_func("/base/ipus-take-pipeline-orders", test_ipus_take_pipeline_orders);
  g_test_add_func("/base/killed-writer-leaves-no-file", test_killed_writer_leaves_no_file);
  return g_test_run();
}
