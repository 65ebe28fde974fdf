/* What a location that a user wrote leads to: a file or a folder, which may be inside an archive. */
#pragma once

#include "pva/io/archive.h"
#include "pva/io/folder.h"

typedef struct {
  char *path;            /* as it was named, made absolute */
  PvaArchive *extracted; /* keeps all that was extracted on the way; may be NULL */
  PvaArchive *archive;   /* the innermost that it is in, or NULL */
  char *archive_top;     /* the folder that the outermost archive stands for, or NULL */
  PvaFolder *folder;
  char *file; /* in `folder`; NULL when the folder itself is meant */
} PvaLocation;

/* `path` is from pva_path_resolve(). An archive stands for the folder that was packed in it, however deep that lies. */
PvaLocation *pva_location_new(const char *path, GError **error);
void pva_location_free(PvaLocation *location);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLocation, pva_location_free)

/* Ends work on a path that began at `n_outages`. Fails with `*failure`, which may be NULL, unless a lost connection or
 * a cancellation explains more. Those also make a success incomplete. */
gboolean pva_check_opening(const char *path, guint n_outages, GError **failure, GError **error);
