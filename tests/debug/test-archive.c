/* The expected figures come from the profile.pop that was written with the archive. */
#include "pva/model/memory.h"
#include "pva/model/variables.h"
#include "support/support.h"

#define SETTINGS "ipus=2 tiles=8 execution=0 archive=1"
#define OF_TILE "SELECT %s FROM memory_by_tile ORDER BY rowid LIMIT 1 OFFSET %u"

static const char *alone(const char *folder) {
  return test_copy(test_path(folder, "archive.a"), test_folder(), "archive.a");
}

static void test_totals_and_sections_equal_the_profiles(void) {
  const char *folder = test_synthetic(SETTINGS);
  const char *profile = test_path(folder, "profile.pop");
  PvaReport *report = test_open(alone(folder));
  const PvaMemory *memory = pva_report_memory(report, NULL);
  g_assert_cmpuint(memory->n_tiles, ==, 16);
  for (guint32 tile = 0; tile < 16; tile++) {
    gint64 total = test_sql_number(profile, OF_TILE, "total_including_gaps", tile);
    g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL][tile], ==, PVA_MISSING);
    g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile], ==, total);
    g_autoptr(PvaVariables) sections = pva_report_read_variables(report, tile, NULL);
    g_assert_cmpint(pva_variables_covered(sections), ==, total);
    g_assert_true(g_str_has_prefix(pva_variables_nth(sections, 0)->name, "."));
  }
}

static void test_what_it_lacks_says_how_to_get_it(void) {
  g_autoptr(GError) error = NULL;
  g_assert_false(pva_report_require(test_open(alone(test_synthetic(SETTINGS))), PVA_HAS_LIVENESS, &error));
  assert_contains(error->message, "autoReport.all");
}

static void test_cut_archive_keeps_its_first_tiles(void) {
  g_autofree char *bytes = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(test_path(test_synthetic(SETTINGS), "archive.a"), &bytes, &length, NULL));
  PvaReport *report = test_open(test_write(test_folder(), "archive.a", bytes, (gssize)length / 2));
  g_assert_cmpuint(pva_report_target(report)->n_tiles, <, 16);
  g_assert_cmpint(pva_report_memory(report, NULL)->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][0], >, 0);
  g_assert_true(test_has_warning(report, "cut off"));
}

static void test_damaged_image_is_missing_not_zero(void) {
  g_autofree char *bytes = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(test_path(test_synthetic(SETTINGS), "archive.a"), &bytes, &length, NULL));
  enum { FIRST_IMAGE = 8 + 60 };
  bytes[FIRST_IMAGE + 1] = '?';
  PvaReport *report = test_open(test_write(test_folder(), "archive.a", bytes, (gssize)length));
  const PvaMemory *memory = pva_report_memory(report, NULL);
  g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][0], ==, PVA_MISSING);
  g_assert_cmpint(memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][1], >, 0);
  g_assert_true(test_has_warning(report, "no readable image of 1 tile"));
}

static void test_other_files_are_refused_with_the_cause(void) {
  static const char *const files[][2] = {
      {"some text", "not an ar archive"},
      {"!<arch>\nmain.o/         0           0     0     644     2         `\nab", "holds no tile images"},
      {"!<arch>\nt_0.elf/        0           0     0     644     2         `\nab", "no tile’s image can be read"},
      {"!<arch>\nt_99999999.elf/ 0           0     0     644     2         `\nab", "1024 IPUs"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(pva_report_open(test_write(test_folder(), "archive.a", files[i][0], -1), NULL, &error));
    assert_contains(error->message, files[i][1]);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/archive/totals-and-sections-equal-the-profiles", test_totals_and_sections_equal_the_profiles);
  g_test_add_func("/archive/what-it-lacks-says-how-to-get-it", test_what_it_lacks_says_how_to_get_it);
  g_test_add_func("/archive/cut-archive-keeps-its-first-tiles", test_cut_archive_keeps_its_first_tiles);
  g_test_add_func("/archive/damaged-image-is-missing-not-zero", test_damaged_image_is_missing_not_zero);
  g_test_add_func("/archive/other-files-are-refused-with-the-cause", test_other_files_are_refused_with_the_cause);
  return g_test_run();
}
