/* Asks about a path, which is local and absolute, or remote ("sftp://host/path"). Both kinds can be joined and split
 * with g_build_filename() and g_path_get_dirname(). Readers use these and file.h, never the system's calls. */
#pragma once

#include "pva/base/basics.h"

typedef enum { PVA_FILE_ABSENT, PVA_FILE_REGULAR, PVA_FILE_FOLDER, PVA_FILE_LINK, PVA_FILE_SPECIAL } PvaFileKind;

typedef struct {
  PvaFileKind kind;
  gint64 bytes;
  gint64 modified; /* nanoseconds since the epoch */
} PvaStatus;

/* From what a user wrote (a path, "~/path", a URI or "host:path") to a path. It connects if need be, which the
 * thread's current GCancellable can interrupt. */
char *pva_path_resolve(const char *location, GError **error);
gboolean pva_location_is_remote(const char *location);
gboolean pva_path_is_remote(const char *path);

/* Follows links. Returns 0 or an errno. */
int pva_path_status(const char *path, PvaStatus *status);
PvaFileKind pva_path_kind(const char *path);
/* Adds the names in a folder, unsorted. Returns 0 or an errno. */
int pva_path_list(const char *path, GPtrArray *names);
/* The path without links, or NULL. */
char *pva_path_follow(const char *path);

/* Rises whenever something could not be read because the connection to the path's host is lost; 0 for a local path.
 * Whatever was worked out while it rose may lack something, and must not be kept. */
guint pva_path_count_outages(const char *path);
/* Fails, saying that the connection was lost, if the count is no longer `n_outages`. */
gboolean pva_path_check_outages(const char *path, guint n_outages, GError **error);

PvaFileKind pva_file_kind_of(guint32 mode);
struct stat;
PvaStatus pva_status_of(const struct stat *status);
