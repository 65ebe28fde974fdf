/* A report's file, wherever it is (see path.h), read at offsets from any thread. It is never written, locked or
 * mapped, because a rerun may rewrite it at any time; pva_file_check() tells whether that has happened. */
#pragma once

#include "pva/base/basics.h"

typedef struct PvaFile PvaFile;

/* A file that is compressed with gzip or xz reads as what it holds. The thread's current GCancellable interrupts the
 * decompression. */
PvaFile *pva_file_open(const char *path, GError **error);
/* The same in two steps, of which only the second can take long. The first gives the bytes as they are stored. */
PvaFile *pva_file_open_packed(const char *path, GError **error);
PvaFile *pva_file_decompress(PvaFile *file, GError **error);
/* Whether it opens, and starts with these bytes. */
gboolean pva_file_starts_with(const char *path, const char *magic);
PvaFile *pva_file_ref(PvaFile *file);
void pva_file_unref(PvaFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaFile, pva_file_unref)

const char *pva_file_path(const PvaFile *file);
/* The path as valid UTF-8, for messages. */
const char *pva_file_name(const PvaFile *file);
/* In bytes, when it was opened. */
gint64 pva_file_size(const PvaFile *file);
/* A text that differs between versions of the file: its size, its time and a digest of its first bytes, where SQLite
 * keeps its change counter. All are as they were when it was opened. */
const char *pva_file_identity(const PvaFile *file);
/* Returns the bytes read, which are fewer than `length` only at the end of the file; or -1. */
gssize pva_file_read(PvaFile *file, gint64 offset, void *buffer, gsize length, GError **error);
/* The whole file, followed by a NUL that `length` (which may be NULL) does not count. */
char *pva_file_read_all(PvaFile *file, gsize *length, GError **error);
/* Fails with PVA_ERROR_CHANGED unless the file is as it was when opened. Call it after reading. */
gboolean pva_file_check(PvaFile *file, GError **error);
/* For a library that reads with pread(). It belongs to the file. It may first have to be fetched or copied, so
 * call it before sharing the file between threads. -1 on failure. */
int pva_file_descriptor(PvaFile *file, GError **error);

/* Explains an errno from reading the file, and returns FALSE. */
gboolean pva_file_fail(const PvaFile *file, int code, GError **error);
/* The errno of the last read that failed, or 0. */
int pva_file_last_failure(const PvaFile *file);
/* NULL for a local file. */
struct RemoteFile *pva_file_remote(PvaFile *file);
