/* A zip or tar archive, or a compressed file, extracted into the cache folder. For as long as an archive is open, its
 * members have paths below its own, such as /data/run.zip/training/profile.pop. Safe from any thread. */
#pragma once

#include "pva/io/extract.h"

typedef struct PvaArchive PvaArchive;

/* Extracts `file`, which is at `path`, unless this very version of it is open or in the cache. */
PvaArchive *pva_archive_open(const char *path, PvaFile *file, GError **error);
/* Opens the archives and the compressed file that a path leads through or names. `archive` gets the innermost, which
 * keeps the others open; or NULL if there is none. */
gboolean pva_archive_open_along(const char *path, PvaArchive **archive, GError **error);
/* Takes NULL. */
PvaArchive *pva_archive_ref(PvaArchive *archive);
void pva_archive_unref(PvaArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaArchive, pva_archive_unref)

/* The path of the outermost archive around this one, or its own: a file on a disk. */
const char *pva_archive_outer_path(const PvaArchive *archive);
/* Whether `path` is that of an open zip or tar archive. */
gboolean pva_archive_is_at(const char *path);
/* The innermost open archive that `path` lies below, or NULL. With `may_be_top`, also the one that it names. */
PvaArchive *pva_archive_around(const char *path, gboolean may_be_top);

/* For file.h and path.h. */

/* `path` is the archive's or lies below it. NULL if there is no such member. */
const PvaMember *pva_archive_member(const PvaArchive *archive, const char *path);
/* As pva_path_list(). */
int pva_archive_list(const PvaArchive *archive, const char *path, GPtrArray *names);
/* Of the extracted file. It belongs to the archive. */
int pva_archive_descriptor(const PvaArchive *archive);
/* As pva_file_identity(). */
const char *pva_archive_identity(const PvaArchive *archive);
