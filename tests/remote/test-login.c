/* Getting onto a host through the user's own ssh. */
#include "pva/io/remote/askpass.h"
#include "pva/io/remote/host.h"
#include "remote/server.h"

static struct {
  const char *const *answers; /* given in turn; NULL gives up */
  guint n_asked;
  PvaPromptKind kind;
  char text[1024];
} user;

static char *answer(const char *host, PvaPromptKind kind, const char *text, GCancellable *cancellable) {
  user.kind = kind;
  g_strlcpy(user.text, text, sizeof user.text);
  return g_strdup(user.answers[user.n_asked++]);
}

static void leave(gpointer unused) {
  pva_askpass_set_prompter(NULL);
}

static void will_answer(const char *const *answers) {
  user.answers = answers;
  user.n_asked = 0;
  pva_askpass_set_prompter(answer);
  g_test_queue_destroy(leave, NULL);
}

static void assert_opens(const char *location) {
  g_assert_cmpuint(pva_report_target(test_open(location))->n_tiles, ==, 8);
}

static const char *small_report(void) {
  return test_synthetic("ipus=2 tiles=4 layers=2");
}

static void assert_refused(const char *location, const char *reason) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_open(location, NULL, &error));
  assert_contains(error->message, reason);
}

static void test_every_notation_leads_to_the_report(void) {
  if (!test_server_start())
    return;
  const char *folder = small_report();
  g_assert_cmpint(symlink(folder, test_path(test_server_home(), "my run")), ==, 0);
  g_autofree char *uri = g_strconcat("sftp://box", folder, "/debug.cbor", NULL);
  g_autofree char *full = g_strdup_printf("sftp://tester@127.0.0.1:%u%s", test_server_port(), folder);
  const char *locations[] = {test_remote("box", folder), uri, "box:my run", "box:~/my run/", "sftp://box/~/my%20run"};
  for (guint i = 0; i < G_N_ELEMENTS(locations); i++)
    assert_opens(locations[i]);
  g_assert_cmpuint(test_server_count_connections(), ==, 1);
  assert_opens(full);
  assert_opens(pva_report_overview(test_open(full))->path);
}

static void test_jumps_through_another_host(void) {
  if (!test_server_start())
    return;
  assert_opens(test_remote("box-jumped", small_report()));
  g_assert_cmpuint(test_server_count_connections(), ==, 2);
}

static void test_uses_the_agent(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box-agent", small_report());
  assert_refused(location, "Permission denied");
  test_server_start_agent();
  assert_opens(location);
}

static void test_asks_for_a_password_once(void) {
  if (!test_server_start())
    return;
  will_answer((const char *[]){"a typing error", test_server_password(), NULL});
  assert_opens(test_remote("box-password", small_report()));
  assert_opens(test_remote("box-password", small_report()));
  g_assert_cmpuint(user.n_asked, ==, 2);
  g_assert_cmpint(user.kind, ==, PVA_PROMPT_SECRET);
  assert_contains(user.text, "password");
}

static void test_asks_for_a_passphrase(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box-locked", small_report());
  will_answer((const char *[]){NULL});
  assert_refused(location, "was cancelled");
  will_answer((const char *[]){test_server_password(), NULL});
  assert_opens(location);
  assert_contains(user.text, "passphrase");
}

static void test_an_unknown_key_is_the_users_decision(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box-unknown", small_report());
  const char *before = test_server_known_hosts();
  TestRun run = test_cli("summary", location, NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "is not known, and was not accepted");
  will_answer((const char *[]){"no", NULL});
  assert_refused(location, "was not accepted");
  g_assert_cmpint(user.kind, ==, PVA_PROMPT_HOST_KEY);
  assert_contains(user.text, "SHA256:");
  g_assert_cmpstr(test_server_known_hosts(), ==, before);
  will_answer((const char *[]){"yes", NULL});
  assert_opens(location);
  assert_contains(test_server_known_hosts(), "unknown ssh-ed25519");
}

static void test_a_changed_key_is_refused(void) {
  if (!test_server_start())
    return;
  const char *before = test_server_known_hosts();
  will_answer((const char *[]){"yes", NULL});
  assert_refused("box-changed:report", "The host key of box-changed has changed");
  assert_refused("box-changed:report", "known_hosts:2");
  g_assert_cmpuint(user.n_asked, ==, 0);
  g_assert_cmpstr(test_server_known_hosts(), ==, before);
}

static void test_failures_name_their_cause(void) {
  if (!test_server_start())
    return;
  test_server_set_link(TEST_LINK_DOWN);
  assert_refused("box:report", "Cannot connect to box");
  test_server_set_link(TEST_LINK_UP);
  assert_refused("box:report", "No such file");
  assert_refused(test_remote("box", test_write(test_folder(), "profile.pop", "", 0)), "empty");
}

static gpointer cancel_once_connected(gpointer cancellable) {
  while (test_server_count_connections() == 0)
    g_usleep(1000);
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void test_connecting_can_be_cancelled(void) {
  if (!test_server_start())
    return;
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  test_server_set_link(TEST_LINK_SILENT);
  GThread *canceller = g_thread_new("cancel", cancel_once_connected, cancellable);
  g_assert_false(pva_host_connect("box:", cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(canceller);
}

static void test_malformed_hosts_never_reach_ssh(void) {
  if (!test_server_start())
    return;
  static const char *const cases[][2] = {
      {"-V:report", "not the name of a host"},
      {"sftp://-v@box/report", "not the name of a host"},
      {"box;true:report", "not the name of a host"},
      {"sftp://$USER@box/report", "not the name of a host"},
      {"sftp:///report", "not the name of a host"},
      {"sftp://box:0/report", "from 1 to 65535"},
      {"sftp://a:b@box/report", "Leave the password out"},
      {"smb://box/report", "sftp://host/path or host:path"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(cases[i][0], cases[i][1]);
  g_assert_cmpuint(test_server_count_connections(), ==, 0);
}

static void test_a_path_is_taken_literally(void) {
  if (!test_server_start())
    return;
  const char *link = test_path(test_folder(), "it's \"$HOME\" `x`; *%41 & größe\n");
  g_assert_cmpint(symlink(small_report(), link), ==, 0);
  assert_opens(test_remote("box", link));
  assert_opens(pva_report_overview(test_open(test_remote("box", link)))->path);
}

int main(int argc, char **argv) {
  test_server_init(argc, argv);
  test_init(&argc, &argv);
  g_test_add_func("/login/every-notation-leads-to-the-report", test_every_notation_leads_to_the_report);
  g_test_add_func("/login/jumps-through-another-host", test_jumps_through_another_host);
  g_test_add_func("/login/uses-the-agent", test_uses_the_agent);
  g_test_add_func("/login/asks-for-a-password-once", test_asks_for_a_password_once);
  g_test_add_func("/login/asks-for-a-passphrase", test_asks_for_a_passphrase);
  g_test_add_func("/login/an-unknown-key-is-the-users-decision", test_an_unknown_key_is_the_users_decision);
  g_test_add_func("/login/a-changed-key-is-refused", test_a_changed_key_is_refused);
  g_test_add_func("/login/failures-name-their-cause", test_failures_name_their_cause);
  g_test_add_func("/login/connecting-can-be-cancelled", test_connecting_can_be_cancelled);
  g_test_add_func("/login/malformed-hosts-never-reach-ssh", test_malformed_hosts_never_reach_ssh);
  g_test_add_func("/login/a-path-is-taken-literally", test_a_path_is_taken_literally);
  return g_test_run();
}
