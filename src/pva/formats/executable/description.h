/* What an executable's file says beside the tiles' images, whichever container it has. */
#pragma once

#include "pva/io/file.h"
#include "pva/model/executable.h"

#define EXE_MAX_DIMENSIONS 64

typedef struct {
  PvaFile *file;       /* the one with Poplar's executable; NULL where that is a file of its own, and absent */
  gint64 offset, end;  /* of Poplar's executable in it; both 0 when there is none */
  gboolean is_packed;  /* by PopEF's own compression */
  guint n_executables; /* only the first is described */
  gint64 n_ipus;       /* these three may be missing */
  gint64 n_replicas;
  gint64 ipu_version;
  gboolean is_from_tensorflow;
  GArray *tensors; /* PvaHostTensor */
  GArray *options; /* PvaOption */
  PvaStrings *strings;
} ExeDescription;

ExeDescription *exe_description_new(void);
void exe_description_free(ExeDescription *description);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExeDescription, exe_description_free)

typedef struct {
  const char *name; /* NULL when it is not known */
  guint bytes;
} ExeElementType;

void exe_add_tensor(ExeDescription *description, PvaHostRole role, const char *name, ExeElementType type,
                    const gint64 *dimensions, guint n_dimensions);
void exe_add_option(ExeDescription *description, PvaOptionKind kind, const char *name, const char *value);
/* A count of IPUs or replicas as it was stated; missing for 0 and for what no system has. */
gint64 exe_count(guint64 stated);
/* Says that the file is damaged at this byte, and returns FALSE. */
gboolean exe_fail_damaged(PvaFile *file, gint64 offset, GError **error);
