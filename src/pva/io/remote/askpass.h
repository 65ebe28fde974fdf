/* Brings the questions of ssh (a password, a passphrase, whether to trust a host) to a program that has windows.
 * ssh runs that same program as its SSH_ASKPASS, which passes the question on through a private socket. Without a
 * prompter, ssh asks on the terminal. */
#pragma once

#include "pva/base/basics.h"

typedef enum {
  PVA_PROMPT_SECRET,
  PVA_PROMPT_HOST_KEY, /* to be answered with "yes" or "no" */
  PVA_PROMPT_CONFIRM,  /* any answer agrees */
} PvaPromptKind;

/* Called on the thread that connects, which it may block until `cancellable` is cancelled. `text` is ssh's own, and
 * may come from the server. Returns the answer, which is wiped after use, or NULL to give up connecting. */
typedef char *(*PvaPrompter)(const char *host, PvaPromptKind kind, const char *text, GCancellable *cancellable);

void pva_askpass_set_prompter(PvaPrompter prompter);
/* A program that sets a prompter calls this first in main(). It exits if the process is ssh's askpass. */
void pva_askpass_intercept(int argc, char **argv);

typedef struct RemoteAskpass RemoteAskpass;

/* Sets up the environment of ssh. NULL without a prompter, and if no socket can be made. */
RemoteAskpass *remote_askpass_new(GSubprocessLauncher *launcher);
void remote_askpass_free(RemoteAskpass *askpass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RemoteAskpass, remote_askpass_free)
/* Readable when a question is waiting. */
int remote_askpass_descriptor(RemoteAskpass *askpass);
/* Puts the waiting question to the user. FALSE if they gave up; ssh then waits until `askpass` is freed. */
gboolean remote_askpass_serve(RemoteAskpass *askpass, const char *host, GCancellable *cancellable);
