/* Where the user pointed: a folder, and perhaps one file in it. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  char *folder; /* absolute */
  char *file;   /* absolute; NULL when the folder was given */
  GStrv names;  /* the folder's entries, sorted */
} PvaPlace;

/* A file in a folder that cannot be listed is taken to be alone there. */
PvaPlace *pva_place_new(const char *absolute_path, gboolean is_folder, GError **error);
void pva_place_free(PvaPlace *place);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPlace, pva_place_free)

/* The path of an entry, or NULL if the folder has none of that name. */
char *pva_place_find(const PvaPlace *place, const char *name);
/* Whether the file starts with these bytes. */
gboolean pva_path_starts_with(const char *path, const char *magic);
/* When it was last written, in nanoseconds; 0 if that is not known. */
gint64 pva_path_modified(const char *path);
