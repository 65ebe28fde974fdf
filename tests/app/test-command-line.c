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
  g_test_add_func("/command-line/scripts-get-one-language", test_scripts_get_one_language);
  g_test_add_func("/command-line/people-get-their-language", test_people_get_their_language);
  return g_test_run();
}
