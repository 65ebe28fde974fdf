/* Reports that are packed or compressed. The expected figures are those of the plain folder. */
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <json.h>

#include "pva/io/cache/cache.h"
#include "pva/io/output.h"
#include "pva/model/memory.h"
#include "pva/open/rerun.h"
#include "support/support.h"

#define TINY "tiles=4 ipus=1 layers=1 iterations=1"

/* The format is taken from the name: a zip or a tar, or else one compressed file. */
static struct archive *start(const char *path, const char *options) {
  struct archive *writer = archive_write_new();
  if (g_str_has_suffix(path, ".zip"))
    archive_write_set_format_zip(writer);
  else
    (strstr(path, ".tar") ? archive_write_set_format_pax_restricted : archive_write_set_format_raw)(writer);
  if (g_str_has_suffix(path, ".gz") || g_str_has_suffix(path, ".xz")) {
    (g_str_has_suffix(path, ".gz") ? archive_write_add_filter_gzip : archive_write_add_filter_xz)(writer);
    archive_write_set_filter_option(writer, NULL, "compression-level", "1");
  }
  archive_write_set_passphrase(writer, "secret");
  g_assert_cmpint(archive_write_set_options(writer, options), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_open_filename(writer, path), ==, ARCHIVE_OK);
  return writer;
}

static void put(struct archive *writer, const char *name, const void *bytes, gsize length, const char *link) {
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, (link ? AE_IFLNK : AE_IFREG) | 0644);
  archive_entry_set_symlink(entry, link);
  archive_entry_set_size(entry, (gint64)length);
  g_assert_cmpint(archive_write_header(writer, entry), >=, ARCHIVE_WARN);
  if (length > 0)
    g_assert_cmpint(archive_write_data(writer, bytes, length), ==, length);
  archive_entry_free(entry);
}

static GBytes *read_file(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_load_bytes(file, NULL, NULL, NULL);
}

/* A file, or all below a folder. */
static void put_path(struct archive *writer, const char *name, const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *entry; folder && (entry = g_dir_read_name(folder));)
    put_path(writer, *name ? test_path(name, entry) : entry, test_path(path, entry));
  g_autoptr(GBytes) bytes = folder ? NULL : read_file(path);
  if (bytes)
    put(writer, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
}

static const char *pack_at(const char *path, const char *top, const char *source) {
  struct archive *writer = start(path, NULL);
  put_path(writer, top, source);
  archive_write_free(writer);
  return path;
}

static const char *pack(const char *name, const char *top, const char *source) {
  return pack_at(test_path(test_folder(), name), top, source);
}

static void compress_each(const char *source, const char *target, const char *suffix) {
  g_autoptr(GDir) folder = g_dir_open(source, 0, NULL);
  g_autofree char *path = g_strconcat(target, suffix, NULL);
  if (folder)
    g_mkdir(target, 0700);
  else
    pack_at(path, "data", source);
  for (const char *entry; folder && (entry = g_dir_read_name(folder));)
    compress_each(test_path(source, entry), test_path(target, entry), suffix);
}

static const char *compressed_copy(const char *source, const char *suffix) {
  const char *target = test_folder();
  compress_each(source, target, suffix);
  return target;
}

static void assert_same_figures(const char *plain, const char *const *packed) {
  const char *commands[] = {"memory", "operations"};
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    json_object *expected = test_cli_json(commands[i], plain, NULL);
    for (const char *const *path = packed; *path; path++)
      g_assert_cmpstr(json_object_get_string(test_cli_json(commands[i], *path, NULL)), ==,
                      json_object_get_string(expected));
  }
}

static void assert_refused(const char *path, PvaError code, const char *cause) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_open(path, NULL, &error));
  g_assert_error(error, PVA_ERROR, (int)code);
  assert_contains(error->message, path);
  assert_contains(error->message, cause);
}

static guint32 count_tiles(const char *path) {
  return pva_report_target(test_open(path))->n_tiles;
}

static void test_sample_has_the_same_figures(gconstpointer name) {
  const char *plain = test_sample(name);
  if (plain)
    assert_same_figures(plain, (const char *[]){pack("a.zip", "run", plain), pack("a.tar.gz", ".", plain),
                                                compressed_copy(plain, ".gz"), compressed_copy(plain, ".xz"), NULL});
}

static void test_any_layout_opens(void) {
  const char *plain = test_synthetic(TINY " archive=1");
  const char *mac = test_path(test_folder(), "mac.zip");
  struct archive *writer = start(mac, NULL);
  put_path(writer, "run", plain);
  put(writer, "__MACOSX/run/._profile.pop", "x", 1, NULL);
  put(writer, "run/._profile.pop", "x", 1, NULL);
  put(writer, "README.txt", "x", 1, NULL);
  archive_write_free(writer);
  const char *renamed = test_copy(pack("a.tar.gz", "", plain), test_folder(), "a.tar (1).gz");
  assert_same_figures(plain,
                      (const char *[]){mac, renamed, pack("a.zip", "", plain), pack("a.tar.xz", "/home/me/run", plain),
                                       pack("a.tar", "../größe", plain), pack("outer.zip", "inner.tar.gz", renamed),
                                       pack("a.tar", "run", compressed_copy(plain, ".gz")), NULL});
  g_autoptr(GPtrArray) found = pva_reports_at(mac, NULL);
  g_assert_cmpuint(found->len, ==, 1);
  g_assert_cmpstr(((PvaFound *)found->pdata[0])->name, ==, "");

  const char *images = test_path(plain, "archive.a");
  writer = start(mac, NULL);
  put(writer, "notes.txt", "x", 1, NULL);
  put_path(writer, "archive.a", images);
  archive_write_free(writer);
  g_assert_cmpint(
      pva_report_memory(test_open(mac), NULL)->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==,
      test_sql_number(test_path(plain, "profile.pop"), "SELECT sum(total_including_gaps) FROM memory_by_tile"));
}

static void test_engines_are_listed_and_named(void) {
  const char *plain = test_synthetic(TINY);
  const char *folder = test_folder();
  test_copy(test_path(plain, "profile.pop"), folder, "inference/profile.pop");
  test_copy(test_path(test_synthetic("tiles=8 ipus=1 layers=1"), "profile.pop"), folder, "training/profile.pop");
  const char *zip = pack("run.zip", "top", folder);
  g_autoptr(GPtrArray) found = pva_reports_at(zip, NULL);
  g_assert_cmpuint(found->len, ==, 2);
  g_assert_cmpstr(((PvaFound *)found->pdata[1])->name, ==, "training");
  g_autofree char *path = g_strdup(((PvaFound *)found->pdata[1])->path);
  g_clear_pointer(&found, g_ptr_array_unref);
  g_assert_cmpstr(path, ==, test_path(zip, "top/training/profile.pop"));
  g_assert_cmpuint(count_tiles(path), ==, 8);
  g_assert_cmpstr(pva_report_overview(test_open(path))->title, ==, "run.zip: training");
  assert_refused(test_path(zip, "top/absent"), PVA_ERROR_UNREADABLE, "No such file");
}

static void test_report_speaks_of_its_archive(void) {
  const char *plain = test_synthetic(TINY);
  const char *zip = pack("run.zip", "monday", plain);
  PvaReport *report = test_open(zip);
  g_autofree char *location = pva_rerun_location(report);
  g_assert_cmpstr(pva_report_overview(report)->title, ==, "run.zip");
  g_assert_cmpstr(location, ==, zip);
  g_autoptr(GFile) file = g_file_new_for_path(zip);
  g_autoptr(GBytes) bytes = g_bytes_new_static("x", 1);
  g_assert_false(pva_write_bytes(file, bytes, NULL));

  PvaRerun rerun = {0};
  pva_rerun_set_quiet(0);
  pva_rerun_look(&rerun, report);
  g_assert_cmpint(rerun.state, ==, PVA_RERUN_NONE);
  pack_at(zip, "tuesday", test_synthetic("tiles=8 ipus=1 layers=1"));
  pva_rerun_look(&rerun, report);
  g_assert_cmpint(rerun.state, ==, PVA_RERUN_FINISHED);
  g_assert_cmpuint(count_tiles(location), ==, 8);
  g_assert_cmpuint(pva_report_memory(report, NULL)->n_tiles, ==, 4);

  g_assert_cmpint(g_unlink(zip), ==, 0);
  test_copy(test_path(plain, "profile.pop"), zip, "profile.pop");
  g_assert_cmpuint(count_tiles(zip), ==, 4);
}

static void test_files_beside_an_archive_are_not_its_companions(void) {
  const char *plain = test_synthetic(TINY);
  const char *zip = pack_at(test_path(plain, "a.zip"), "profile.pop", test_path(plain, "profile.pop"));
  g_assert_false(pva_report_has(test_open(zip), PVA_HAS_DEBUG));
}

static void test_compressed_file_opens_itself(void) {
  const char *folder = test_synthetic(TINY);
  const char *larger = test_path(test_synthetic("tiles=8 ipus=1 layers=1"), "profile.pop");
  g_assert_cmpuint(count_tiles(pack_at(test_path(folder, "after.pop.gz"), "data", larger)), ==, 8);
  g_assert_cmpuint(count_tiles(pack_at(test_path(folder, "profile.pop.xz"), "data", larger)), ==, 8);
  g_assert_cmpuint(count_tiles(folder), ==, 4);
}

static gint64 open_for_total(const char *path) {
  g_autoptr(PvaReport) report = pva_report_open(path, NULL, NULL);
  return pva_report_memory(report, NULL)->totals[PVA_MEMORY_TOTAL];
}

static void test_cache_is_private_bounded_and_never_stale(void) {
  const char *profile = test_path(test_synthetic(TINY), "profile.pop");
  const char *zip = test_path(test_folder(), "a.zip");
  gint64 total = test_sql_number(profile, "SELECT sum(total) FROM memory_by_tile");
  /* Both versions have the same size, the same time and the same first bytes. */
  for (int version = 0; version < 2; version++) {
    struct archive *writer = start(zip, "compression=store");
    put(writer, "padding.bin", (char[256]){0}, 256, NULL);
    put_path(writer, "profile.pop", profile);
    archive_write_free(writer);
    g_assert_cmpint(utimensat(AT_FDCWD, zip, (struct timespec[]){{100, 0}, {100, 0}}, 0), ==, 0);
    g_assert_cmpint(open_for_total(zip), ==, total + (gint64)version * 4);
    gint64 cached = test_cache_size();
    g_assert_cmpint(cached, >, 100000);
    g_assert_cmpint(open_for_total(zip), ==, total + (gint64)version * 4);
    g_assert_cmpint(test_cache_size(), ==, cached);
    test_sql_run(profile, "UPDATE memory_by_tile SET total = total + 1");
  }
  const char *folder = test_path(g_get_user_cache_dir(), "tilescope/indexes");
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name = "."; name; name = g_dir_read_name(entries)) {
    GStatBuf status;
    g_assert_cmpint(g_stat(test_path(folder, name), &status), ==, 0);
    g_assert_cmpint(status.st_mode & 077, ==, 0);
    if (status.st_size > 100000)
      g_assert_cmpint(truncate(test_path(folder, name), 5000), ==, 0);
  }
  g_assert_cmpint(open_for_total(zip), ==, total + 4);

  pva_cache_clear();
  pva_cache_set_limit(10000);
  g_assert_cmpint(open_for_total(zip), ==, total + 4);
  g_assert_cmpint(test_cache_size(), ==, 0);
  pva_cache_set_limit(PVA_CACHE_DEFAULT_LIMIT);
}

static void test_damage_is_refused(void) {
  const char *plain = test_synthetic(TINY);
  const char *profile = test_path(plain, "profile.pop");
  const char *names[] = {"a.zip", "a.tar.gz", "a.tar.xz", "a.pop.gz", "a.pop.xz"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    gsize length;
    g_autofree char *bytes = g_bytes_unref_to_data(read_file(pack(names[i], "profile.pop", profile)), &length);
    const gsize cuts[] = {8, length / 2, length - 5};
    for (guint n = 0; n < G_N_ELEMENTS(cuts); n++)
      assert_refused(test_write(plain, names[i], bytes, (gssize)cuts[n]), PVA_ERROR_DAMAGED, "cannot be unpacked");
    memset(bytes + length / 2, 'x', 16);
    assert_refused(test_write(plain, names[i], bytes, (gssize)length), PVA_ERROR_DAMAGED, "cannot be unpacked");
  }
  /* In a stored block, only the checksum shows a changed byte. */
  const char *stored = test_path(plain, "stored.pop.gz");
  struct archive *writer = start(stored, "compression-level=0");
  put_path(writer, "data", profile);
  archive_write_free(writer);
  gsize length;
  g_autofree char *bytes = g_bytes_unref_to_data(read_file(stored), &length);
  bytes[10000] ^= 1;
  assert_refused(test_write(plain, "stored.pop.gz", bytes, (gssize)length), PVA_ERROR_DAMAGED, "cannot be unpacked");
  g_assert_cmpint(test_cache_size(), ==, 0);
}

static void test_encrypted_and_oversized_are_refused(void) {
  const char *zip = test_path(test_folder(), "a.zip");
  struct archive *writer = start(zip, "encryption=zipcrypt");
  put_path(writer, "run", test_synthetic(TINY));
  archive_write_free(writer);
  assert_refused(zip, PVA_ERROR_UNREADABLE, "encrypted");

  const char *zeros = test_write(test_folder(), "zeros", "x", 1);
  g_assert_cmpint(truncate(zeros, 16 << 20), ==, 0);
  const char *names[] = {"a.zip", "a.tar.xz", "a.pop.xz"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    assert_refused(pack(names[i], "profile.pop", zeros), PVA_ERROR_LIMIT, "thousandfold");

  const char *nested = test_synthetic(TINY);
  for (int depth = 0; depth < 5; depth++)
    nested = pack("a.tar", "inner", nested);
  assert_refused(nested, PVA_ERROR_LIMIT, "too many archives");
}

static void test_members_stay_inside(void) {
  const char *profile = test_path(test_synthetic(TINY), "profile.pop");
  const char *folder = test_folder();
  const char *tar = test_path(folder, "a.tar");
  struct archive *writer = start(tar, NULL);
  put_path(writer, "real.db", profile);
  put(writer, "inside/profile.pop", NULL, 0, "../real.db");
  put(writer, "outside/profile.pop", NULL, 0, profile);
  put(writer, "link", NULL, 0, folder);
  put(writer, "link/escaped", "x", 1, NULL);
  put(writer, test_path(folder, "escaped"), "x", 1, NULL);
  archive_write_free(writer);
  g_assert_cmpuint(count_tiles(test_path(tar, "inside")), ==, 4);
  assert_refused(test_path(tar, "outside"), PVA_ERROR_UNREADABLE, "not a regular file");
  g_assert_false(g_file_test(test_path(folder, "escaped"), G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/archives/poplar-sample-has-the-same-figures", "ipu/qr", test_sample_has_the_same_figures);
  g_test_add_data_func("/archives/xla-sample-has-the-same-figures", "jax/two-shapes", test_sample_has_the_same_figures);
  g_test_add_func("/archives/any-layout-opens", test_any_layout_opens);
  g_test_add_func("/archives/engines-are-listed-and-named", test_engines_are_listed_and_named);
  g_test_add_func("/archives/report-speaks-of-its-archive", test_report_speaks_of_its_archive);
  g_test_add_func("/archives/files-beside-an-archive-are-not-its-companions",
                  test_files_beside_an_archive_are_not_its_companions);
  g_test_add_func("/archives/compressed-file-opens-itself", test_compressed_file_opens_itself);
  g_test_add_func("/archives/cache-is-private-bounded-and-never-stale", test_cache_is_private_bounded_and_never_stale);
  g_test_add_func("/archives/damage-is-refused", test_damage_is_refused);
  g_test_add_func("/archives/encrypted-and-oversized-are-refused", test_encrypted_and_oversized_are_refused);
  g_test_add_func("/archives/members-stay-inside", test_members_stay_inside);
  return g_test_run();
}
