/* The entries of a folder, listed once. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  char *path;
  GStrv names; /* sorted, and without the “._” files that macOS adds */
} PvaFolder;

/* `path` may also be that of an open archive. */
PvaFolder *pva_folder_new(const char *path, GError **error);
/* The folder that a file is in. If that cannot be listed, the file is taken to be alone there. */
PvaFolder *pva_folder_around(const char *file);
void pva_folder_free(PvaFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaFolder, pva_folder_free)

/* A time of pva_path_modified() in the local time zone, as "2026-03-01 14:05"; NULL if it is not known. */
char *pva_format_modified(gint64 nanoseconds);

/* The path of an entry, or of its compressed form; NULL if the folder has neither. */
char *pva_folder_find(const PvaFolder *folder, const char *name);
