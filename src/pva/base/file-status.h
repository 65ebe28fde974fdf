/* What kind of file something is, how large and how old. */
#pragma once

#include <sys/stat.h>

#include "pva/base/basics.h"

typedef enum { PVA_FILE_ABSENT, PVA_FILE_REGULAR, PVA_FILE_FOLDER, PVA_FILE_LINK, PVA_FILE_SPECIAL } PvaFileKind;

typedef struct {
  PvaFileKind kind;
  gint64 bytes;
  gint64 modified; /* nanoseconds since the epoch */
} PvaStatus;

static inline PvaFileKind pva_file_kind_of(guint32 mode) {
  return S_ISREG(mode)   ? PVA_FILE_REGULAR
         : S_ISDIR(mode) ? PVA_FILE_FOLDER
         : S_ISLNK(mode) ? PVA_FILE_LINK
                         : PVA_FILE_SPECIAL;
}

static inline PvaStatus pva_status_of(const struct stat *status) {
  return (PvaStatus){pva_file_kind_of(status->st_mode), status->st_size,
                     pva_add(pva_multiply(status->st_mtim.tv_sec, 1000000000), status->st_mtim.tv_nsec)};
}
