#include "pva/io/remote/ssh.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "pva/io/remote/askpass.h"

#define LOG_TAIL_BYTES 4096

static GStrv make_arguments(const RemoteAddress *address) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  /* Turns off what the user's configuration may set for logins, but is wrong for SFTP. */
  g_strv_builder_add_many(builder, "ssh", "-T", "-oForwardX11=no", "-oForwardAgent=no", "-oClearAllForwardings=yes",
                          "-oPermitLocalCommand=no", "-oRemoteCommand=none", "-oControlMaster=no", NULL);
  if (address->user)
    g_strv_builder_add_many(builder, "-l", address->user, NULL);
  if (address->port)
    g_strv_builder_add_many(builder, "-p", address->port, NULL);
  g_strv_builder_add_many(builder, "-s", "--", address->host, "sftp", NULL);
  return g_strv_builder_end(builder);
}

static char *read_log(RemoteSsh *ssh) {
  char tail[LOG_TAIL_BYTES];
  gssize length = pread(ssh->log, tail, sizeof tail, MAX(lseek(ssh->log, 0, SEEK_END) - LOG_TAIL_BYTES, 0));
  return g_strstrip(g_utf8_make_valid(tail, MAX(length, 0)));
}

/* The group of the last match, or NULL. */
static char *find_last(const char *log, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  char *found = NULL;
  for (g_regex_match(regex, log, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_free(found);
    found = g_match_info_fetch(match, 1);
  }
  return found;
}

static gboolean explain_exit(RemoteSsh *ssh, const char *host, GError **error) {
  g_subprocess_wait(ssh->process, NULL, NULL);
  g_autofree char *log = read_log(ssh);
  g_autofree char *cause = find_last(log, "((?:[^\r\n]+[\r\n]+)?[^\r\n]+)$");
  g_autofree char *fingerprint = find_last(log, "((?:SHA256|MD5):[\\w+/:]+)");
  g_autofree char *old_key = find_last(log, "Offending [^\r\n]* in ([^\r\n]+)");
  if (strstr(log, "HOST IDENTIFICATION HAS CHANGED") && fingerprint && old_key &&
      strstr(log, "Host key verification failed"))
    return pva_fail(error, PVA_ERROR_UNREADABLE,
                    _("The host key of %s has changed: the machine was set up anew, or someone is posing as it. Its "
                      "fingerprint is now %s. If its administrator confirms that, remove the old key at %s and connect "
                      "again."),
                    host, fingerprint, old_key);
  if (strstr(log, "Host key verification failed"))
    return pva_fail(error, PVA_ERROR_UNREADABLE,
                    _("The host key of %s is not known, and was not accepted. Connect once with ssh in a terminal to "
                      "check its fingerprint."),
                    host);
  if (strstr(log, "subsystem request failed"))
    return pva_fail(error, PVA_ERROR_UNREADABLE,
                    _("%s does not offer SFTP. Ask its administrator to enable it, or copy the report."), host);
  return pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot connect to %s. Check that ssh can log in there. It says: %s"),
                  host, cause ? g_strdelimit(cause, "\r\n", ' ') : "—");
}

static gboolean await_answer(RemoteSsh *ssh, RemoteAskpass *askpass, const char *host, GCancellable *cancellable,
                             GError **error) {
  GPollFD waits[] = {{ssh->socket, G_IO_IN},
                     {askpass ? remote_askpass_descriptor(askpass) : -1, G_IO_IN},
                     {g_cancellable_get_fd(cancellable), G_IO_IN}};
  gboolean is_wanted = TRUE;
  while (is_wanted && !waits[0].revents && !g_cancellable_is_cancelled(cancellable))
    if (g_poll(waits, G_N_ELEMENTS(waits), -1) > 0 && waits[1].revents)
      is_wanted = remote_askpass_serve(askpass, host, cancellable);
  g_cancellable_release_fd(cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  if (!is_wanted) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Connecting to %s was cancelled."), host);
    return FALSE;
  }
  char first;
  return recv(ssh->socket, &first, 1, MSG_PEEK) == 1 || explain_exit(ssh, host, error);
}

gboolean remote_ssh_start(RemoteSsh *ssh, const RemoteAddress *address, const void *greeting, gsize length,
                          GCancellable *cancellable, GError **error) {
  int ends[2];
  *ssh = (RemoteSsh){NULL, -1, memfd_create("ssh-log", MFD_CLOEXEC)};
  if (ssh->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot run ssh: %s."), g_strerror(errno));
  ssh->socket = ends[0];
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autoptr(RemoteAskpass) askpass = remote_askpass_new(launcher);
  g_autoptr(GError) failure = NULL;
  g_auto(GStrv) arguments = make_arguments(address);
  g_subprocess_launcher_take_stdin_fd(launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd(launcher, fcntl(ends[1], F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_take_stderr_fd(launcher, fcntl(ssh->log, F_DUPFD_CLOEXEC, 0));
  ssh->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, &failure);
  g_subprocess_launcher_close(launcher);
  if (!ssh->process)
    return pva_fail(error, PVA_ERROR_UNREADABLE, _("Remote reports need OpenSSH’s ssh. Install it. (%s)"),
                    failure->message);
  send(ssh->socket, greeting, length, MSG_NOSIGNAL);
  if (await_answer(ssh, askpass, address->authority, cancellable, error))
    return TRUE;
  /* Before the askpass gives up, which ssh would send to the server as an empty password. */
  g_subprocess_force_exit(ssh->process);
  g_subprocess_wait(ssh->process, NULL, NULL);
  return FALSE;
}

void remote_ssh_stop(RemoteSsh *ssh) {
  if (ssh->process) {
    shutdown(ssh->socket, SHUT_RDWR);
    g_subprocess_send_signal(ssh->process, SIGTERM);
  }
}

void remote_ssh_clear(RemoteSsh *ssh) {
  remote_ssh_stop(ssh);
  g_clear_object(&ssh->process);
  if (ssh->socket >= 0)
    close(ssh->socket);
  if (ssh->log >= 0)
    close(ssh->log);
}
