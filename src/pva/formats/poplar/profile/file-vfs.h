/* SQLite on a PvaFile. All connections read the one descriptor, so they see the same file even after it is renamed or
 * replaced. Nothing is locked, written or looked up by name: no journal, and no URI to escape. */
#pragma once

#include <sqlite3.h>

#include "pva/io/file.h"

/* A read-only, defensive connection for one thread at a time. `file` must outlive it. Returns an SQLite result code;
 * close the connection even after a failure. */
int pop_vfs_connect(PvaFile *file, sqlite3 **connection);
