/* A real sshd on loopback, and a client configuration for it. Both live in a temporary folder with keys of their own,
 * so the user's ~/.ssh and agent play no part, and every host name leads to this server. It serves this machine's
 * files, read only, and runs no commands.
 *
 * Hosts:
 *   box            logs in with a key
 *   box-jumped     is reached through box
 *   box-password   wants test_server_password()
 *   box-locked     has a key with that same passphrase
 *   box-agent      has its key in an agent, once test_server_start_agent() was called
 *   box-unknown    is not in known_hosts
 *   box-changed    is in known_hosts with another key
 */
#pragma once

#include "support/support.h"

typedef enum {
  TEST_LINK_UP,
  TEST_LINK_DOWN,   /* connections are closed, old and new */
  TEST_LINK_SILENT, /* they stay open, and nothing passes */
} TestLink;

/* Call first in main(), before any thread starts. */
void test_server_init(int argc, char **argv);
/* Call first in each test. Without an sshd, marks the test skipped and returns FALSE. */
gboolean test_server_start(void);
void test_server_start_agent(void);

/* "host:path" */
const char *test_remote(const char *host, const char *path);
guint16 test_server_port(void);
const char *test_server_home(void);
const char *test_server_password(void);
const char *test_server_known_hosts(void);

void test_server_set_link(TestLink link);
/* The link fails like this once that many more bytes have come from the server. */
void test_server_fail_after(TestLink failure, gint64 bytes);
/* These two count from the start of the test, on the wire. */
gint64 test_server_bytes_sent(void);
guint test_server_count_connections(void);
