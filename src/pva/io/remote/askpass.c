#include "pva/io/remote/askpass.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>
#include <stdio.h>

#define SOCKET_VARIABLE "TILESCOPE_ASKPASS_SOCKET"
#define MAX_MESSAGE_BYTES 8192

/* A question is one message: a PvaPromptKind and the text. Its answer is one message: the text and a newline. */

struct RemoteAskpass {
  char *folder; /* only its owner can enter it */
  char *path;
  GSocket *listener;
  GSocket *asker;
};

static PvaPrompter prompter;

void pva_askpass_set_prompter(PvaPrompter new_prompter) {
  prompter = new_prompter;
}

static GSocket *make_socket(void) {
  return g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_SEQPACKET, G_SOCKET_PROTOCOL_DEFAULT, NULL);
}

static gboolean relay(const char *path, PvaPromptKind kind, const char *text) {
  g_autoptr(GSocket) socket = make_socket();
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
  char message[MAX_MESSAGE_BYTES] = {kind};
  g_strlcpy(message + 1, text, sizeof message - 1);
  if (!socket || !g_socket_connect(socket, address, NULL, NULL) ||
      g_socket_send(socket, message, 1 + strlen(message + 1), NULL, NULL) < 0)
    return FALSE;
  gssize length = g_socket_receive(socket, message, sizeof message, NULL, NULL);
  return length > 0 && fwrite(message, length, 1, stdout) == 1 && fflush(stdout) == 0;
}

void pva_askpass_intercept(int argc, char **argv) {
  const char *path = g_getenv(SOCKET_VARIABLE);
  const char *hint = g_getenv("SSH_ASKPASS_PROMPT");
  if (!path || argc != 2)
    return;
  /* "none" is a notice, such as to touch a security key, which ssh ends by itself. */
  if (g_strcmp0(hint, "none") == 0)
    _exit(EXIT_SUCCESS);
  PvaPromptKind kind = g_strcmp0(hint, "confirm") == 0 ? PVA_PROMPT_CONFIRM
                       : strstr(argv[1], "(yes/no")    ? PVA_PROMPT_HOST_KEY
                                                       : PVA_PROMPT_SECRET;
  _exit(relay(path, kind, argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE);
}

RemoteAskpass *remote_askpass_new(GSubprocessLauncher *launcher) {
  if (!prompter)
    return NULL;
  g_autoptr(RemoteAskpass) askpass = g_new0(RemoteAskpass, 1);
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  if (!program || !(askpass->folder = g_dir_make_tmp("tilescope-XXXXXX", NULL)))
    return NULL;
  askpass->path = g_build_filename(askpass->folder, "ask", NULL);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(askpass->path);
  if (!(askpass->listener = make_socket()) || !g_socket_bind(askpass->listener, address, FALSE, NULL) ||
      !g_socket_listen(askpass->listener, NULL))
    return NULL;
  /* After an upgrade, the link names a deleted file. */
  if (g_str_has_suffix(program, " (deleted)"))
    *strrchr(program, ' ') = '\0';
  g_subprocess_launcher_setenv(launcher, SOCKET_VARIABLE, askpass->path, TRUE);
  g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS", program, TRUE);
  g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS_REQUIRE", "force", TRUE);
  return g_steal_pointer(&askpass);
}

void remote_askpass_free(RemoteAskpass *askpass) {
  g_clear_object(&askpass->listener);
  g_clear_object(&askpass->asker);
  if (askpass->folder) {
    g_unlink(askpass->path);
    g_rmdir(askpass->folder);
  }
  g_free(askpass->path);
  g_free(askpass->folder);
  g_free(askpass);
}

int remote_askpass_descriptor(RemoteAskpass *askpass) {
  return g_socket_get_fd(askpass->listener);
}

gboolean remote_askpass_serve(RemoteAskpass *askpass, const char *host, GCancellable *cancellable) {
  char message[MAX_MESSAGE_BYTES] = {0};
  askpass->asker = g_socket_accept(askpass->listener, cancellable, NULL);
  if (!askpass->asker || g_socket_receive(askpass->asker, message, sizeof message - 1, cancellable, NULL) <= 0)
    return FALSE;
  g_autofree char *text = g_utf8_make_valid(message + 1, -1);
  g_autofree char *answer = prompter(host, message[0], g_strstrip(g_strdelimit(text, "\r", ' ')), cancellable);
  if (!answer)
    return FALSE;
  g_snprintf(message, sizeof message, "%s\n", answer);
  g_socket_send(askpass->asker, message, strlen(message), cancellable, NULL);
  explicit_bzero(answer, strlen(answer));
  explicit_bzero(message, sizeof message);
  g_clear_object(&askpass->asker);
  return TRUE;
}
