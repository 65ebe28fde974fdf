/* File system queries. A path is local and absolute, or remote ("sftp://host/path"), and may lead into an open archive.
 * All kinds can be joined and split with g_build_filename() and g_path_get_dirname(). Readers use these and file.h,
 * never the system's calls. */
#pragma once

#include "pva/base/file-status.h"

/* From what a user wrote (a path, "~/path", a URI or "host:path") to a path. It connects if need be, which the
 * thread's current GCancellable can interrupt. */
char *pva_path_resolve(const char *location, GError **error);
gboolean pva_path_is_remote(const char *path);

/* Follows links. Returns 0 or an errno. */
int pva_path_status(const char *path, PvaStatus *status);
/* The same, without looking into archives. */
int pva_path_status_on_disk(const char *path, PvaStatus *status);
PvaFileKind pva_path_kind(const char *path);
/* When it was last written, in nanoseconds; 0 if that is not known. */
gint64 pva_path_modified(const char *path);
/* Adds the names in a folder, unsorted. Returns 0 or an errno. */
int pva_path_list(const char *path, GPtrArray *names);
/* The path without links, or NULL. */
char *pva_path_follow(const char *path);

/* The file's name without .gz or .xz. */
char *pva_path_plain_name(const char *path);
/* The path of a folder's entry, or of its compressed form; NULL if there is neither. */
char *pva_path_find(const char *folder, const char *name);

/* Rises whenever something could not be read because the connection to the path's host is lost; 0 for a local path.
 * Whatever was worked out while it rose may lack something, and must not be kept. */
guint pva_path_count_outages(const char *path);
/* Fails, saying that the connection was lost, if the count is no longer `n_outages`. */
gboolean pva_path_check_outages(const char *path, guint n_outages, GError **error);
