/* What all commands of tilescope-cli share: usage, exit status, the summary's keys, and the locale. */
#include <json.h>

#include "support/support.h"

static void test_summary_of_a_real_report(void) {
  const char *report = test_sample("ipu/integrals");
  if (!report)
    return;
  json_object *summary = test_cli_json("summary", report, NULL);
  g_assert_cmpint(test_json_number(summary, "/ipus"), ==, 1);
  g_assert_cmpint(test_json_number(summary, "/tiles"), ==, 1472);
  g_assert_cmpint(test_json_number(summary, "/bytes_per_tile"), ==, 638976);
  g_assert_cmpint(test_json_number(summary, "/cycles"), ==, 17661972);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(summary, "warnings")), ==, 0);
}

static void test_missing_is_null(void) {
  json_object *summary = test_cli_json("summary", test_synthetic("execution=0"), NULL);
  g_assert_cmpint(test_json_number(summary, "/cycles"), ==, PVA_MISSING);
}

static void assert_refused(TestRun run, const char *cause) {
  g_assert_cmpint(run.status, ==, 2);
  g_assert_cmpstr(run.out, ==, "");
  assert_contains(run.err, cause);
}

static void test_bad_usage(void) {
  const char *report = test_synthetic("");
  assert_refused(test_cli("sumary", report, NULL), "sumary");
  assert_refused(test_cli("summary", NULL), "REPORT");
  assert_refused(test_cli("diff", report, NULL), "OTHER");
  assert_refused(test_cli("summary", report, "--json", "--csv", NULL), "--csv");
  assert_refused(test_cli("memory", report, "--tile", "128", NULL), "127");
  assert_refused(test_cli("memory", report, "--tile", "70", "--ipu", "0", NULL), "IPU 1");
  assert_refused(test_cli("summary", test_path(report, "absent"), NULL), "absent");
}

static void test_ignored_options_are_refused(void) {
  static const char *const cases[][7] = {
      {"summary", "--tile", "0"},
      {"summary", "--ipu", "0"},
      {"check", "--rows", "5"},
      {"verify", "--rows", "5"},
      {"memory", "--rows", "5", "--json"},
      {"insights", "--tile", "0", "--csv"},
      {"trace", "--tile", "0", "--compiler"},
      {"trace", "--run", "0", "--from", "5"},
  };
  static const char *const exports[][4] = {
      {"summary", "x.png", "--tile", "0"},       {"graph", "x.png", "--ipu", "0"},
      {"trace", "x.png", "--tile", "0"},         {"trace", "x.json", "--run", "0"},
      {"memory", "x.csv", "--size", "900x500"},  {"memory", "x.svg", "--scale", "2"},
      {"memory", "x.png", "--layer", "poplibs"}, {"memory", "x.csv", "--ipu-order", "snake"},
  };
  const char *report = test_synthetic("");
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(test_cli(cases[i][0], report, cases[i][1], cases[i][2], cases[i][3], cases[i][4], NULL),
                   cases[i][1]);
  for (guint i = 0; i < G_N_ELEMENTS(exports); i++)
    assert_refused(test_cli("export", report, "--page", exports[i][0], "-o", test_path(test_folder(), exports[i][1]),
                            exports[i][2], exports[i][3], NULL),
                   exports[i][2]);
}

static void test_controls_in_a_name_stay_inert(void) {
  static const char *const controls[] = {"\xc2\x9b", "\xe2\x80\xae", "\xe2\x81\xa6"};
  g_autofree char *name = g_strjoin("x", "a", controls[0], controls[1], controls[2], "z", NULL);
  const char *report = test_synthetic("");
  test_sql_run(test_path(report, "profile.pop"), "UPDATE runs SET name = '%s'", name);
  const char *trace = test_path(test_folder(), "trace.json");
  g_autofree char *exported = NULL;
  test_cli("export", report, "--page", "trace", "-o", trace, NULL);
  g_assert_true(g_file_get_contents(trace, &exported, NULL, NULL));
  const char *outputs[] = {test_cli("summary", report, NULL).out, test_cli("summary", report, "--json", NULL).out,
                           exported};
  for (guint i = 0; i < G_N_ELEMENTS(outputs); i++) {
    assert_contains(outputs[i], "x\\u202ex");
    for (guint c = 0; c < G_N_ELEMENTS(controls); c++)
      g_assert_null(strstr(outputs[i], controls[c]));
  }
  json_object *found;
  g_assert_cmpint(json_pointer_get(test_cli_json("summary", report, NULL), "/run_list/0/name", &found), ==, 0);
  g_assert_cmpstr(json_object_get_string(found), ==, name);
}

static TestRun run_in(const char *locale, const char *command, const char *report, const char *format) {
  test_cli_set_locale(locale);
  TestRun run = test_cli(command, report, format, NULL);
  test_cli_set_locale(NULL);
  g_assert_cmpint(run.status, ==, 0);
  return run;
}

static void test_people_get_their_language(void) {
  const char *text = run_in("de_DE.UTF-8", "summary", test_synthetic(""), NULL).out;
  assert_contains(text, "638.976");
  assert_contains(text, "Architektur");
}

static void test_scripts_get_one_language(void) {
  static const char *const commands[] = {"summary", "insights",   "memory", "liveness",
                                         "program", "operations", "trace",  "verify"};
  static const char *const formats[] = {"--json", "--csv"};
  const char *report = test_synthetic("plant=uneven");
  for (guint c = 0; c < G_N_ELEMENTS(commands); c++)
    for (guint f = 0; f < G_N_ELEMENTS(formats); f++)
      g_assert_cmpstr(run_in("de_DE.UTF-8", commands[c], report, formats[f]).out, ==,
                      run_in("C", commands[c], report, formats[f]).out);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/command-line/summary-of-a-real-report", test_summary_of_a_real_report);
  g_test_add_func("/command-line/missing-is-null", test_missing_is_null);
  g_test_add_func("/command-line/bad-usage", test_bad_usage);
  g_test_add_func("/command-line/ignored-options-are-refused", test_ignored_options_are_refused);
  g_test_add_func("/command-line/controls-in-a-name-stay-inert", test_controls_in_a_name_stay_inert);
  g_test_add_func("/command-line/scripts-get-one-language", test_scripts_get_one_language);
  g_test_add_func("/command-line/people-get-their-language", test_people_get_their_language);
  return g_test_run();
}
