/* The Source page, the ways to it, and the editor. */
#include "reports/source/file-pane.h"
#include "source/module.h"
#include "support/gui.h"
#include "widgets/links.h"
#include "widgets/settings.h"
#include "widgets/source/editor.h"
#include "widgets/table/table-view.h"

#define NET "def f(x):\n    # layers\n    y = x @ x\n    return tanh(y)\n"

static GtkTextBuffer *buffer_of(TsWindow *window) {
  return gtk_text_view_get_buffer(test_find(window, GTK_TYPE_TEXT_VIEW, 0));
}

static void assert_at(TsWindow *window, const char *expected) {
  GtkTextBuffer *buffer = buffer_of(window);
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_mark(buffer, &start, gtk_text_buffer_get_insert(buffer));
  GtkTextIter end = start;
  gtk_text_iter_forward_to_line_end(&end);
  g_autofree char *line = gtk_text_iter_get_text(&start, &end);
  assert_contains(line, expected);
}

static void move_to(TsWindow *window, int line) {
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line(buffer_of(window), &start, line - 1);
  gtk_text_buffer_place_cursor(buffer_of(window), &start);
  test_settle(window);
}

static TsTableView *tab_of(TsWindow *window, const char *title) {
  return test_find(test_open_tab(window, title), TS_TYPE_TABLE_VIEW, 0);
}

static void test_the_demo_has_its_source(void) {
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open_demo(window, "source");
  test_settle(window);
  assert_at(window, "table = weights(");
  g_assert_false(test_shows(window, "newer than the report"));
  g_assert_false(test_shows(window, "another file"));
}

static void test_a_line_leads_to_its_operations_and_their_text(void) {
  const char *folder = test_folder();
  test_set_age(test_write(folder, "net.py", NET, -1), -60);
  TsWindow *window = test_window(test_module(folder, "net.py", "dot:3 dot:3 tanh:4"), NULL, "source");
  assert_at(window, "y = x @ x");
  g_assert_true(test_shows(window, "FLOPs"));
  g_assert_false(test_shows(window, "newer than the report"));
  g_assert_cmpuint(ts_table_view_get_table(tab_of(window, "Operations"))->n_rows, ==, 2);
  move_to(window, 2);
  g_assert_cmpuint(ts_table_view_get_table(tab_of(window, "Operations"))->n_rows, ==, 0);
  move_to(window, 4);
  const PvaTable *table = ts_table_view_get_table(tab_of(window, "Operations"));
  g_assert_cmpstr(test_table_text(table, 0, "type"), ==, "tanh");
  gtk_toggle_button_set_active(test_find_named(window, GTK_TYPE_TOGGLE_BUTTON, "HLO"), TRUE);
  test_settle(window);
  assert_at(window, "%x.3 = f32[4,4] tanh(%x.2)");
  ts_link_follow(test_find(window, GTK_TYPE_TEXT_VIEW, 0), table->rows[0].link);
  test_settle(window);
  g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "operations");
}

static void test_what_has_no_line_is_listed_too(void) {
  TsWindow *window = test_window(test_module(test_folder(), "net.py", "dot:3"), NULL, "source");
  test_select_row(tab_of(window, "All Lines"), 1);
  g_assert_true(test_shows(window, "No Source Line"));
  TsTableView *operations = tab_of(window, "Operations");
  test_select_row(operations, test_table_row(ts_table_view_get_table(operations), "x.0"));
  assert_at(window, "parameter(0)");
}

static void test_a_folder_is_pointed_to_once(void) {
  const char *sources = test_folder();
  const char *report = test_module(test_folder(), "/gone/net.py", "dot:3");
  test_set_age(test_write(sources, "project/net.py", NET, -1), 60);
  TsWindow *window = test_window(report, NULL, "source");
  g_assert_true(test_shows(window, "“/gone/net.py” is not beside the report"));
  g_signal_emit_by_name(test_find(window, TS_TYPE_FILE_PANE, 0), "folder-chosen", sources);
  test_settle(window);
  assert_at(window, "y = x @ x");
  g_assert_true(test_shows(window, "newer than the report"));
  assert_at(test_window(report, NULL, "source"), "y = x @ x");
  g_settings_reset(ts_settings(), "source-folders");
}

static GtkLabel *find_link(GtkWidget *widget, const char *text) {
  const char *anchor = GTK_IS_LABEL(widget) ? strstr(gtk_label_get_label(GTK_LABEL(widget)), "<a href") : NULL;
  GtkLabel *found = anchor && strstr(anchor, text) && gtk_widget_get_mapped(widget) ? GTK_LABEL(widget) : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_link(child, text);
  return found;
}

static void click_link(TsWindow *window, const char *text) {
  gboolean is_handled = FALSE;
  GtkLabel *label = find_link(GTK_WIDGET(window), text);
  g_assert_nonnull(label);
  g_signal_emit_by_name(label, "activate-link", text, &is_handled);
  test_settle(window);
}

static void test_sentences_cells_and_facts_lead_here(void) {
  const char *report = test_synthetic("execution=0 plant=uneven");
  g_autoptr(GString) text = g_string_new("");
  for (guint line = 1; line <= 200; line++)
    g_string_append_printf(text, "line_%u = 0\n", line);
  test_write(report, "model.py", text->str, -1);
  TsWindow *window = test_window(report, NULL, "insights");
  click_link(window, "model.py:17");
  assert_at(window, "line_17 ");
  PvaLink tensor = ts_table_view_get_table(tab_of(window, "Variables"))->rows[0].link;
  move_to(window, 1);
  test_go(window, "memory", tensor);
  click_link(window, "model.py:17");
  assert_at(window, "line_17 ");
  test_go(window, "operations", PVA_NO_LINK);
  TsTableView *view = test_find(window, TS_TYPE_TABLE_VIEW, 0);
  const PvaTable *table = ts_table_view_get_table(view);
  guint row = 0;
  while (!test_table_text(table, row, "source"))
    row++;
  g_autofree char *expected = g_strdup_printf("line_%s ", strchr(test_table_text(table, row, "source"), ':') + 1);
  ts_link_follow_cell(GTK_WIDGET(view), table, row, pva_table_find_column(table, "source"));
  test_settle(window);
  assert_at(window, expected);
}

static void test_the_call_stack_leads_to_the_callers(void) {
  const char *folder = test_folder();
  test_write(folder, "net.py", NET, -1);
  test_write(folder, "train.py", "def main():\n    f(batch)\n", -1);
  const char *report = test_write(
      folder, "model.hlo",
      "HloModule m\n\nFileNames\n1 \"train.py\"\n2 \"net.py\"\n\nFunctionNames\n1 \"main\"\n2 \"f\"\n\nFileLocations\n"
      "1 {file_name_id=1 function_name_id=1 line=2}\n2 {file_name_id=2 function_name_id=2 line=4}\n\nStackFrames\n"
      "1 {file_location_id=1 parent_frame_id=0}\n2 {file_location_id=2 parent_frame_id=1}\n\n"
      "ENTRY main {\n  %x = f32[2] parameter(0)\n  ROOT %t = f32[2] tanh(%x), metadata={stack_frame_id=2}\n}\n",
      -1);
  TsWindow *window = test_window(report, NULL, "source");
  assert_at(window, "return tanh(y)");
  test_select_row(test_find(window, TS_TYPE_TABLE_VIEW, 1), 1);
  assert_at(window, "f(batch)");
}

static void test_two_reports_show_the_change(void) {
  const char *folder = test_folder();
  test_set_age(test_write(folder, "net.py", NET, -1), -60);
  TsWindow *window = test_window(test_module(test_path(folder, "a"), "net.py", "dot:3 dot:3 tanh:4"),
                                 test_module(test_path(folder, "b"), "net.py", "dot:3 dot:3 tanh:4 dot:4"), "source");
  assert_at(window, "return tanh(y)");
  g_assert_true(test_shows(window, "Δ"));
  g_assert_cmpuint(ts_table_view_get_table(tab_of(window, "Operations"))->n_rows, ==, 2);
  test_choose(window, "Whose lines to show", "Source of A");
  g_assert_cmpuint(ts_session_get_selection(ts_window_get_session(window)).side, ==, 0);
  assert_at(window, "return tanh(y)");
}

static void test_the_editor_gets_the_name_as_one_argument(void) {
  const char *folder = test_folder();
  const char *name = "a b;$(echo c) %l.py";
  const char *copy = test_path(folder, "at-3");
  const char *source = test_write(folder, name, NET, -1);
  g_autofree char *command = g_strdup_printf("ln -s %%f '%s/at-%%l'", folder);
  g_settings_set_string(ts_settings(), "editor-command", command);
  TsWindow *window = test_window(test_module(folder, name, "dot:3"), NULL, "source");
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Open in Editor"), "clicked");
  while (!g_file_test(copy, G_FILE_TEST_IS_SYMLINK))
    g_usleep(1000);
  g_autofree char *target = g_file_read_link(copy, NULL);
  g_assert_cmpstr(target, ==, source);
  g_settings_reset(ts_settings(), "editor-command");
}

static void test_the_files_type_does_not_choose_the_program(void) {
  const char *folder = test_folder();
  const char *source = test_write(folder, "net.py", "#!/usr/bin/python3\n\ny = 1\n", -1);
  static const char *const programs[][2] = {{"editor", "text/plain"}, {"runner", "text/x-python;text/x-python3"}};
  for (guint i = 0; i < G_N_ELEMENTS(programs); i++) {
    g_autofree char *name = g_strdup_printf("applications/%s.desktop", programs[i][0]);
    g_autofree char *entry =
        g_strdup_printf("[Desktop Entry]\nType=Application\nName=%s\nExec=ln -s %%f %s/%s\nMimeType=%s;\n",
                        programs[i][0], folder, programs[i][0], programs[i][1]);
    test_write(g_get_user_data_dir(), name, entry, -1);
  }
  test_write(g_get_user_config_dir(), "mimeapps.list",
             "[Default Applications]\ntext/plain=editor.desktop\ntext/x-python=runner.desktop\n"
             "text/x-python3=runner.desktop\n",
             -1);
  g_assert_true(ts_editor_open(GTK_WIDGET(test_window(NULL, NULL, NULL)), source, 3, NULL));
  while (!g_file_test(test_path(folder, "editor"), G_FILE_TEST_EXISTS) &&
         !g_file_test(test_path(folder, "runner"), G_FILE_TEST_EXISTS))
    g_usleep(10000);
  g_assert_true(g_file_test(test_path(folder, "editor"), G_FILE_TEST_EXISTS));
}

static void test_no_command_runs_the_file(void) {
  static const char *const commands[] = {"%f", "sh -c 'vi %f'", "xterm -e /bin/bash -c 'vi %f'", "python3", "'"};
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    g_assert_null(ts_editor_arguments(commands[i], "/net.py", 3, NULL));
  g_auto(GStrv) arguments = ts_editor_arguments("emacs +%l", "/net.py", 3, NULL);
  g_assert_cmpstrv(arguments, ((const char *[]){"emacs", "+3", "/net.py", NULL}));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/source-page/a-line-leads-to-its-operations", test_a_line_leads_to_its_operations_and_their_text);
  g_test_add_func("/source-page/the-demo-has-its-source", test_the_demo_has_its_source);
  g_test_add_func("/source-page/what-has-no-line-is-listed-too", test_what_has_no_line_is_listed_too);
  g_test_add_func("/source-page/a-folder-is-pointed-to-once", test_a_folder_is_pointed_to_once);
  g_test_add_func("/source-page/sentences-cells-and-facts-lead-here", test_sentences_cells_and_facts_lead_here);
  g_test_add_func("/source-page/the-call-stack-leads-to-the-callers", test_the_call_stack_leads_to_the_callers);
  g_test_add_func("/source-page/two-reports-show-the-change", test_two_reports_show_the_change);
  g_test_add_func("/source-page/the-editor-gets-the-name-as-one-argument",
                  test_the_editor_gets_the_name_as_one_argument);
  g_test_add_func("/source-page/the-files-type-does-not-choose-the-program",
                  test_the_files_type_does_not_choose_the_program);
  g_test_add_func("/source-page/no-command-runs-the-file", test_no_command_runs_the_file);
  return g_test_run();
}
