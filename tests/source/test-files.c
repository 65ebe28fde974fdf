/* Finding a source file, and refusing what is none. */
#include <sys/stat.h>
#include <unistd.h>

#include "pva/analysis/source/place.h"
#include "remote/server.h"
#include "source/module.h"

#define TEXT(mark) "# " mark "\n\ny = x @ x\n"

static PvaPlace *find(const char *a, const char *b, PvaLink subject, const char *chosen, const char *known) {
  PvaPlace *place =
      pva_place_new(pva_question_new(test_open(a), NULL, b ? test_open(b) : NULL, NULL), NULL, subject, (PvaFrame){0});
  place->chosen_folder = g_strdup(chosen);
  place->known_folders = g_strdupv((char *[]){(char *)known, NULL});
  g_assert_true(pva_place_find(place, NULL));
  return place;
}

static void assert_finds(const char *report, const char *chosen, const char *known, const char *mark) {
  g_autoptr(PvaPlace) place = find(report, NULL, PVA_NO_LINK, chosen, known);
  g_assert_no_error(place->failure);
  assert_contains(place->source->text, mark);
}

static void assert_refuses(const char *file, const char *reason) {
  g_autoptr(PvaPlace) place = find(test_module(test_folder(), file, "dot:3"), NULL, PVA_NO_LINK, NULL, NULL);
  g_assert_null(place->source);
  assert_contains(place->failure->message, reason);
}

static void test_the_nearest_copy_is_found(void) {
  const char *top = test_folder();
  const char *elsewhere = test_folder();
  const char *known = test_folder();
  const char *recorded = test_path(elsewhere, "models/net.py");
  const char *report = test_module(test_path(top, "runs/1"), recorded, "dot:3");
  test_write(known, "deep/down/other/net.py", TEXT("namesake"), -1);
  test_write(known, "deep/down/under/models/net.py", TEXT("known"), -1);
  assert_finds(report, NULL, known, "known");
  test_write(top, "models/net.py", TEXT("above"), -1);
  assert_finds(report, NULL, known, "above");
  test_write(elsewhere, "models/net.py", TEXT("recorded"), -1);
  assert_finds(report, NULL, known, "recorded");
  test_write(top, "runs/1/net.py", TEXT("beside"), -1);
  assert_finds(report, NULL, known, "beside");
  assert_finds(report, known, known, "known");
}

static void test_a_file_without_the_line_gives_way(void) {
  const char *folder = test_folder();
  const char *report = test_module(test_path(folder, "run"), "net.py", "dot:3");
  test_write(folder, "run/net.py", "# short\n", -1);
  g_autoptr(PvaPlace) place = find(report, NULL, PVA_NO_LINK, NULL, NULL);
  g_assert_true(place->source->is_another);
  test_write(folder, "net.py", TEXT("whole"), -1);
  assert_finds(report, NULL, NULL, "whole");
}

static void test_a_newer_file_is_told(void) {
  const char *folder = test_folder();
  const char *report = test_module(folder, "net.py", "dot:3");
  const char *source = test_write(folder, "net.py", TEXT(""), -1);
  for (int seconds = -60; seconds <= 60; seconds += 120) {
    test_set_age(source, seconds);
    g_autoptr(PvaPlace) place = find(report, NULL, PVA_NO_LINK, NULL, NULL);
    g_assert_cmpint(place->source->is_newer, ==, seconds > 0);
  }
}

static void test_after_an_edit_a_line_of_a_is_shown_where_it_is_now(void) {
  const char *folder = test_folder();
  const char *a = test_module(test_path(folder, "a"), "net.py", "tanh:1 dot:2");
  const char *b = test_module(test_path(folder, "b"), "net.py", "tanh:2 dot:3");
  test_set_age(a, -120);
  test_set_age(test_write(folder, "net.py", TEXT(""), -1), -60);
  g_autoptr(PvaPlace) place = find(a, b, PVA_LINK(CONTEXT, 3), NULL, NULL);
  g_assert_cmpuint(place->subject.side, ==, 1);
  g_assert_cmpuint(place->frame.line, ==, 3);
  g_assert_false(place->source->is_newer);
}

static void test_only_text_files_of_a_bounded_size_are_read(void) {
  const char *folder = test_folder();
  g_assert_cmpint(mkfifo(test_path(folder, "pipe.py"), 0600), ==, 0);
  g_assert_cmpint(truncate(test_write(folder, "large.py", "x", -1), PVA_MAX_SOURCE_BYTES + 1), ==, 0);
  assert_refuses(test_path(folder, "pipe.py"), "not a regular file");
  assert_refuses(folder, "not a regular file");
  assert_refuses(test_path(folder, "large.py"), "larger than 4.00 MiB");
  assert_refuses(test_write(folder, "binary.py", "\177ELF\0\0\n\n\n", 9), "not a text file");
  assert_refuses(test_path(folder, "absent.py"), "absent.py” is not beside the report");
}

static void test_text_keeps_its_lines(void) {
  guint32 n_lines;
  g_autofree char *text = pva_source_printable("\xef\xbb\xbf\ta\r\nb\x1b\xff\rc\u2029\xe2\x80\xae\n", &n_lines);
  g_assert_cmpstr(text, ==, "\ta\nb\\x1b\ufffd\nc\ufffd\\u202e");
  g_assert_cmpuint(n_lines, ==, 3);
}

static void test_a_remote_reports_file_is_read_from_its_host(void) {
  if (!test_server_start())
    return;
  const char *recorded = test_write(test_folder(), "net.py", TEXT("recorded"), -1);
  const char *top = test_folder();
  const char *const reports[] = {test_module(test_folder(), recorded, "dot:3"),
                                 test_module(test_path(top, "run"), "src/net.py", "dot:3")};
  test_set_age(test_write(top, "src/net.py", TEXT("above"), -1), 60);
  for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
    g_autoptr(PvaPlace) place = find(test_remote("box", reports[i]), NULL, PVA_NO_LINK, NULL, NULL);
    g_assert_true(g_str_has_prefix(place->source->path, "sftp://box/"));
    assert_contains(place->source->text, i ? "above" : "recorded");
    g_assert_cmpint(place->source->is_newer, ==, i == 1);
  }
}

static void test_a_recorded_path_chooses_no_host(void) {
  if (!test_server_start())
    return;
  g_autofree char *address = g_strconcat("sftp://box", test_write(test_folder(), "net.py", TEXT(""), -1), NULL);
  const char *report = test_module(test_path(test_folder(), "1/2/3/4/5"), address, "dot:3");
  g_autoptr(PvaPlace) place = find(report, NULL, PVA_NO_LINK, NULL, NULL);
  g_assert_null(place->source);
  g_assert_cmpuint(test_server_count_connections(), ==, 0);
}

int main(int argc, char **argv) {
  test_server_init(argc, argv);
  test_init(&argc, &argv);
  g_test_add_func("/source-files/the-nearest-copy-is-found", test_the_nearest_copy_is_found);
  g_test_add_func("/source-files/one-without-the-line-gives-way", test_a_file_without_the_line_gives_way);
  g_test_add_func("/source-files/a-newer-one-is-told", test_a_newer_file_is_told);
  g_test_add_func("/source-files/a-line-of-a-is-shown-where-it-is-now",
                  test_after_an_edit_a_line_of_a_is_shown_where_it_is_now);
  g_test_add_func("/source-files/only-bounded-text-is-read", test_only_text_files_of_a_bounded_size_are_read);
  g_test_add_func("/source-files/text-keeps-its-lines", test_text_keeps_its_lines);
  g_test_add_func("/source-files/a-remote-one-is-read-from-its-host", test_a_remote_reports_file_is_read_from_its_host);
  g_test_add_func("/source-files/a-recorded-path-chooses-no-host", test_a_recorded_path_chooses_no_host);
  return g_test_run();
}
