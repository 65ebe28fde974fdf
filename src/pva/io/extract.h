/* Extracts an archive or a compressed file with libarchive. The contents of all members go back to back into one file,
 * so no name from an archive ever reaches the file system. */
#pragma once

#include "pva/base/string-pool.h"
#include "pva/io/file.h"
#include "pva/io/path.h"

typedef struct {
  PvaStatus status;
  gint64 offset;                     /* of its contents in the extracted file */
  guint32 first_child, next_sibling; /* 0 for none */
} PvaMember;

/* Member 0 is named "". It is the top folder of an archive, or all that a compressed file holds. */
typedef struct {
  PvaStrings *names; /* such as "/run/profile.pop"; a name's id is its member's index */
  GArray *members;   /* PvaMember */
  gint64 bytes;      /* of the extracted file */
} PvaContents;

typedef enum { PVA_PACKING_NONE, PVA_PACKING_ZIP, PVA_PACKING_TAR, PVA_PACKING_GZIP, PVA_PACKING_XZ } PvaPacking;

/* Goes by the first bytes of the file. */
PvaPacking pva_packing_of(PvaFile *file);
/* Writes to `fd` and fills `contents`, which must be empty. `outer_bytes` is the size of the file, or of the outermost
 * archive around it, which bounds the output. The thread's current GCancellable interrupts it. */
gboolean pva_extract(PvaFile *file, gint64 outer_bytes, int fd, PvaContents *contents, GError **error);
