#include "remote/server.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "pva/io/remote/askpass.h"
#include "pva/io/remote/host.h"

/* Each connection gets an sshd of its own, as under inetd, behind a relay that counts its bytes and can fail. */
static struct {
  char *folder;
  char *sshd;
  char *password;
  GSocket *listener;
  GCancellable *stopping;
  GThread *acceptor;
  guint16 port;
  atomic_int link;
  atomic_int failure;
  atomic_uint n_connections;
  _Atomic gint64 bytes_sent;
  _Atomic gint64 byte_limit;
} server;

static char *own_path(const char *name) {
  return g_build_filename(server.folder, name, NULL);
}

/* In `text`, "@/" stands for the folder. */
static void write_own(const char *name, const char *text, int mode) {
  g_autofree char *path = own_path(name);
  g_autoptr(GString) contents = g_string_new(text);
  g_autofree char *prefix = g_strconcat(server.folder, "/", NULL);
  g_string_replace(contents, "@/", prefix, 0);
  g_assert_true(g_file_set_contents_full(path, contents->str, -1, G_FILE_SET_CONTENTS_NONE, mode, NULL));
}

static char *read_own(const char *name) {
  g_autofree char *path = own_path(name);
  char *text;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static char *run(const char *const *argv) {
  char *out;
  int status;
  g_assert_true(g_spawn_sync(server.folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                             NULL, &out, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
  return out;
}

static void make_key(const char *name, const char *passphrase) {
  g_free(run((const char *[]){"ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", name, NULL}));
}

static void remove_folder(void) {
  g_free(run((const char *[]){"rm", "-r", "--", server.folder, NULL}));
}

static char *find_sshd(void) {
  static const char *const places[] = {"/usr/sbin/sshd", TESTS_DIR "/../.cache/sshd/usr/sbin/sshd"};
  for (guint i = 0; i < G_N_ELEMENTS(places); i++)
    if (g_file_test(places[i], G_FILE_TEST_IS_EXECUTABLE))
      return g_canonicalize_filename(places[i], NULL);
  return NULL;
}

/* nss_wrapper shows these accounts to sshd in place of the machine's. */
static void make_accounts(void) {
  g_autofree char *hash =
      run((const char *[]){"perl", "-e", "print crypt($ARGV[0], '$6$test$')", server.password, NULL});
  g_autofree char *accounts =
      g_strdup_printf("tester:%s:%u:%u::@/home:/bin/sh\nsshd:*:65534:65534::/:/bin/false\n", hash, getuid(), getgid());
  g_autofree char *groups = g_strdup_printf("tester:x:%u:\n", getgid());
  write_own("passwd", accounts, 0600);
  write_own("group", groups, 0600);
  if (getuid() == 0)
    g_mkdir("/run/sshd", 0755); /* where an sshd of root's confines itself */
}

void test_server_init(int argc, char **argv) {
  pva_askpass_intercept(argc, argv);
  g_autofree char *ssh = g_find_program_in_path("ssh");
  if (!ssh || !(server.sshd = find_sshd()))
    return;
  server.folder = g_dir_make_tmp("tilescope-sshd-XXXXXX", NULL);
  server.password = g_uuid_string_random();
  atexit(remove_folder);
  g_free(run((const char *[]){"mkdir", "bin", "home", NULL}));
  make_key("host-key", "");
  make_key("key", "");
  make_key("locked-key", server.password);
  make_accounts();
  g_autofree char *wrapper = g_strdup_printf("#!/bin/sh\nexec '%s' -F '@/config' \"$@\"\n", ssh);
  g_autofree char *search_path = g_strconcat(server.folder, "/bin:", g_getenv("PATH"), NULL);
  g_autofree char *agent = own_path("agent");
  write_own("bin/ssh", wrapper, 0700);
  g_setenv("PATH", search_path, TRUE);
  g_setenv("SSH_AUTH_SOCK", agent, TRUE);
  /* So that without a prompter nothing asks on the terminal of whoever runs the tests. */
  g_setenv("SSH_ASKPASS", "false", TRUE);
  g_setenv("SSH_ASKPASS_REQUIRE", "force", TRUE);
}

static void configure(void) {
  g_autofree char *host_key = read_own("host-key.pub");
  g_autofree char *other_key = read_own("key.pub");
  g_autofree char *known = g_strconcat("server ", host_key, "changed ", other_key, NULL);
  g_autofree char *daemon = g_strdup_printf("ListenAddress 127.0.0.1\nHostKey @/host-key\n"
                                            "AuthorizedKeysFile @/key.pub @/locked-key.pub\n"
                                            "StrictModes no\nUsePAM no\nPermitRootLogin yes\nPermitUserRC no\n"
                                            "KbdInteractiveAuthentication no\nAllowTcpForwarding local\n"
                                            "PermitOpen 127.0.0.1:%u\n"
                                            "Subsystem sftp internal-sftp\nForceCommand internal-sftp -R\n",
                                            server.port);
  g_autofree char *client = g_strdup_printf("Host box-jumped\n ProxyJump box\n"
                                            "Host box-password\n PubkeyAuthentication no\n"
                                            "Host box-locked\n IdentityFile @/locked-key\n"
                                            "Host box-agent\n IdentityFile @/absent-key\n IdentityAgent @/agent\n"
                                            " PasswordAuthentication no\n"
                                            "Host box-unknown\n HostKeyAlias unknown\n"
                                            "Host box-changed\n HostKeyAlias changed\n"
                                            "Host * !box-locked !box-agent\n IdentityFile @/key\n"
                                            "Host *\n HostName 127.0.0.1\n Port %u\n User tester\n"
                                            " HostKeyAlias server\n IdentityAgent none\n UpdateHostKeys no\n"
                                            " UserKnownHostsFile @/known_hosts\n GlobalKnownHostsFile /dev/null\n"
                                            " KexAlgorithms curve25519-sha256\n",
                                            server.port);
  write_own("known_hosts", known, 0600);
  write_own("sshd_config", daemon, 0600);
  write_own("config", client, 0600);
}

static GSubprocess *spawn_sshd(int socket) {
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *accounts = g_strconcat("NSS_WRAPPER_PASSWD=", server.folder, "/passwd", NULL);
  g_autofree char *groups = g_strconcat("NSS_WRAPPER_GROUP=", server.folder, "/group", NULL);
  g_autofree char *config = own_path("sshd_config");
  g_autofree char *log = own_path("sshd.log");
  g_subprocess_launcher_set_environ(launcher, (char *[]){"LD_PRELOAD=libnss_wrapper.so", accounts, groups, NULL});
  g_subprocess_launcher_take_stdin_fd(launcher, socket);
  g_subprocess_launcher_take_stdout_fd(launcher, fcntl(socket, F_DUPFD_CLOEXEC, 0));
  GSubprocess *sshd = g_subprocess_launcher_spawn(launcher, NULL, server.sshd, "-i", "-f", config, "-E", log, NULL);
  g_assert_nonnull(sshd);
  return sshd;
}

static gboolean pass_on(int from, int to, gboolean counts) {
  char buffer[1 << 16];
  gssize length = recv(from, buffer, sizeof buffer, 0);
  if (counts && length > 0 && atomic_fetch_add(&server.bytes_sent, length) + length > atomic_load(&server.byte_limit))
    atomic_compare_exchange_strong(&server.link, &(int){TEST_LINK_UP}, atomic_load(&server.failure));
  return length > 0 && send(to, buffer, length, MSG_NOSIGNAL) == length;
}

static gpointer relay(gpointer data) {
  g_autoptr(GSocket) connection = data;
  int client = g_socket_get_fd(connection);
  int ends[2];
  g_socket_set_option(connection, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
  fcntl(client, F_SETFL, 0);
  g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), ==, 0);
  g_autoptr(GSubprocess) sshd = spawn_sshd(ends[1]);
  for (gboolean is_open = TRUE; is_open && server.link != TEST_LINK_DOWN;) {
    struct pollfd waits[] = {{client, POLLIN}, {ends[0], POLLIN}};
    if (poll(waits, server.link == TEST_LINK_UP ? 2 : 0, 20) <= 0 || server.link != TEST_LINK_UP)
      continue;
    is_open =
        (!waits[0].revents || pass_on(client, ends[0], FALSE)) && (!waits[1].revents || pass_on(ends[0], client, TRUE));
  }
  close(ends[0]);
  g_socket_close(connection, NULL);
  g_subprocess_wait(sshd, NULL, NULL);
  return NULL;
}

static gpointer accept_connections(gpointer unused) {
  g_autoptr(GPtrArray) relays = g_ptr_array_new_with_free_func((GDestroyNotify)(void *)g_thread_join);
  for (GSocket *connection; (connection = g_socket_accept(server.listener, server.stopping, NULL));) {
    server.n_connections++;
    g_ptr_array_add(relays, g_thread_new("relay", relay, connection));
  }
  return NULL;
}

static void stop(gpointer unused) {
  pva_hosts_disconnect();
  server.link = TEST_LINK_DOWN;
  g_cancellable_cancel(server.stopping);
  g_thread_join(server.acceptor);
  g_clear_object(&server.stopping);
  g_clear_object(&server.listener);
}

gboolean test_server_start(void) {
  if (!server.sshd) {
    g_test_skip("there is no ssh or no sshd; scripts/deps test provides them");
    return FALSE;
  }
  g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  server.listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_assert_true(g_socket_bind(server.listener, any_port, FALSE, NULL) && g_socket_listen(server.listener, NULL));
  g_autoptr(GSocketAddress) bound = g_socket_get_local_address(server.listener, NULL);
  server.port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
  server.n_connections = 0;
  server.bytes_sent = 0;
  test_server_set_link(TEST_LINK_UP);
  configure();
  server.stopping = g_cancellable_new();
  server.acceptor = g_thread_new("accept", accept_connections, NULL);
  g_test_queue_destroy(stop, NULL);
  return TRUE;
}

static void stop_agent(gpointer agent) {
  g_subprocess_send_signal(agent, SIGTERM);
  g_subprocess_wait(agent, NULL, NULL);
  g_object_unref(agent);
}

void test_server_start_agent(void) {
  GSubprocess *agent = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                        "ssh-agent", "-D", "-a", test_path(server.folder, "agent"), NULL);
  g_assert_nonnull(agent);
  g_test_queue_destroy(stop_agent, agent);
  /* It speaks once it listens. */
  g_assert_cmpint(g_input_stream_read(g_subprocess_get_stdout_pipe(agent), &(char){0}, 1, NULL, NULL), ==, 1);
  g_free(run((const char *[]){"ssh-add", "./key", NULL}));
}

const char *test_remote(const char *host, const char *path) {
  char *location = g_strconcat(host, ":", path, NULL);
  g_test_queue_free(location);
  return location;
}

guint16 test_server_port(void) {
  return server.port;
}

const char *test_server_home(void) {
  return test_path(server.folder, "home");
}

const char *test_server_password(void) {
  return server.password;
}

const char *test_server_known_hosts(void) {
  char *text = read_own("known_hosts");
  g_test_queue_free(text);
  return text;
}

void test_server_set_link(TestLink link) {
  server.byte_limit = G_MAXINT64;
  server.link = link;
}

void test_server_fail_after(TestLink failure, gint64 bytes) {
  server.failure = failure;
  server.byte_limit = server.bytes_sent + bytes;
}

gint64 test_server_bytes_sent(void) {
  return server.bytes_sent;
}

guint test_server_count_connections(void) {
  return server.n_connections;
}
