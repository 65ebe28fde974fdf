/* Noticing a rerun, and finding the same things in it. */
#include <glib/gstdio.h>

#include "pva/analysis/bookmark.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/open/rerun.h"
#include "remote/server.h"
#include "synth/synth.h"

#define QUIET_MICROSECONDS 100000

static PvaRerunState look(PvaRerun *rerun, PvaReport *report) {
  pva_rerun_look(rerun, report);
  return rerun->state;
}

static PvaRerunState look_after_a_pause(PvaRerun *rerun, PvaReport *report) {
  look(rerun, report);
  g_usleep(QUIET_MICROSECONDS);
  return look(rerun, report);
}

static void test_waits_until_the_files_are_left_alone(gconstpointer host) {
  if (host && !test_server_start())
    return;
  const char *folder = test_synthetic("tiles=8");
  PvaReport *report = test_open(host ? test_remote(host, folder) : folder);
  PvaRerun rerun = {0};
  test_write(folder, "notes.txt", "no part of the report", -1);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_NONE);
  g_unlink(test_path(folder, "profile.pop"));
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_WRITING);
  g_assert_true(synth_write_report(folder, "tiles=16", NULL, NULL));
  g_assert_cmpint(look(&rerun, report), ==, PVA_RERUN_WRITING);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_FINISHED);
  g_autofree char *location = pva_rerun_location(report);
  g_assert_cmpuint(pva_report_target(test_open(location))->n_tiles, ==, 32);
}

static void test_waits_for_a_writer_that_pauses(void) {
  const char *folder = test_synthetic("tiles=8");
  PvaReport *report = test_open(folder);
  PvaRerun rerun = {0};
  FILE *debug = fopen(test_path(folder, "debug.cbor"), "ae");
  g_assert_true(fputc(0, debug) == 0 && fflush(debug) == 0);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_WRITING);
  const char *journal = test_write(folder, "profile.pop-journal", "unfinished", -1);
  g_assert_cmpint(fclose(debug), ==, 0);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_WRITING);
  g_unlink(journal);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_FINISHED);
}

static void test_a_lost_host_is_no_rerun(void) {
  if (!test_server_start())
    return;
  PvaReport *report = test_open(test_remote("box", test_synthetic("tiles=8")));
  PvaRerun rerun = {0};
  test_server_set_link(TEST_LINK_DOWN);
  g_assert_cmpint(look_after_a_pause(&rerun, report), ==, PVA_RERUN_NONE);
}

static guint32 find_tensor(PvaReport *report, const char *name) {
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  for (guint32 id = 0; id < tensors->tensors->len; id++)
    if (g_str_equal(pva_tensors_title(tensors, id), name))
      return id;
  g_error("there is no tensor %s", name);
}

static PvaLink carry(PvaLink link, PvaReport *from, PvaReport *to) {
  PvaBookmark bookmark = {link};
  pva_bookmark_name(&bookmark, from);
  return pva_bookmark_find(&bookmark, to);
}

static void test_a_bookmark_follows_the_name(void) {
  static const char name[] = "layer_3/attention/scores";
  PvaReport *old = test_open(test_synthetic("tiles=16"));
  PvaReport *new = test_open(test_synthetic("tiles=8 insert-layer=0"));
  g_assert_cmpuint(find_tensor(old, name), !=, find_tensor(new, name));
  g_assert_cmpuint(carry(PVA_LINK(TENSOR, find_tensor(old, name)), old, new).id, ==, find_tensor(new, name));
  g_assert_cmpuint(carry(PVA_LINK(TILE, 15), old, new).id, ==, 15);
  g_assert_cmpint(carry(PVA_LINK(TILE, 16), old, new).kind, ==, PVA_LINK_NONE);
  PvaReport *shorter = test_open(test_synthetic("tiles=8 layers=2"));
  g_assert_cmpint(carry(PVA_LINK(TENSOR, find_tensor(old, name)), old, shorter).kind, ==, PVA_LINK_NONE);
}

static void test_a_bookmark_finds_itself(gconstpointer name) {
  const char *path = name ? test_sample(name) : test_synthetic("tiles=8");
  PvaReport *report = path ? test_open(path) : NULL;
  static const PvaLinkKind kinds[] = {PVA_LINK_TENSOR,    PVA_LINK_LIVENESS_STEP, PVA_LINK_PROGRAM,
                                      PVA_LINK_CONTEXT,   PVA_LINK_COMPUTE_SET,   PVA_LINK_VERTEX_TYPE,
                                      PVA_LINK_TRACE_STEP};
  for (guint i = 0; report && i < G_N_ELEMENTS(kinds); i++) {
    PvaLink link = {kinds[i], 0, 1, PVA_NONE};
    if (link.kind == PVA_LINK_CONTEXT && !pva_report_has(report, PVA_HAS_DEBUG))
      continue;
    g_assert_true(pva_link_equal(carry(link, report, report), link));
    link.id = 1 << 30;
    g_assert_cmpint(carry(link, report, report).kind, ==, PVA_LINK_NONE);
  }
}

int main(int argc, char **argv) {
  test_server_init(argc, argv);
  test_init(&argc, &argv);
  pva_rerun_set_quiet(QUIET_MICROSECONDS);
  g_test_add_data_func("/rerun/waits-until-local-files-are-left-alone", NULL,
                       test_waits_until_the_files_are_left_alone);
  g_test_add_data_func("/rerun/waits-until-remote-files-are-left-alone", "box",
                       test_waits_until_the_files_are_left_alone);
  g_test_add_func("/rerun/waits-for-a-writer-that-pauses", test_waits_for_a_writer_that_pauses);
  g_test_add_func("/rerun/a-lost-host-is-no-rerun", test_a_lost_host_is_no_rerun);
  g_test_add_func("/rerun/a-bookmark-follows-the-name", test_a_bookmark_follows_the_name);
  g_test_add_data_func("/rerun/a-bookmark-finds-itself", NULL, test_a_bookmark_finds_itself);
  g_test_add_data_func("/rerun/a-bookmark-finds-itself-in-a-real-report", "ipu/integrals",
                       test_a_bookmark_finds_itself);
  return g_test_run();
}
