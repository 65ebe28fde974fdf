/* The user's own ssh, running the server's SFTP subsystem. No shell is involved, and no path is on its command line. */
#pragma once

#include "pva/io/remote/address.h"

typedef struct {
  GSubprocess *process;
  int socket; /* its standard input and output */
  int log;    /* its standard error */
} RemoteSsh;

/* Sends `greeting`, and returns once the server has begun to answer; ssh may question the user meanwhile.
 * Clear `ssh` even after a failure. */
gboolean remote_ssh_start(RemoteSsh *ssh, const RemoteAddress *address, const void *greeting, gsize length,
                          GCancellable *cancellable, GError **error);
/* Ends the process, and wakes whoever waits on its socket. */
void remote_ssh_stop(RemoteSsh *ssh);
void remote_ssh_clear(RemoteSsh *ssh);
