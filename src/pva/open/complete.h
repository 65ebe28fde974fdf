/* Completes a location as it is typed, on this machine or on a host that is connected. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  char *text;      /* a location, in the notation of what was typed. That of a folder ends in a slash */
  guint name;      /* where its last name starts in that */
  gint64 modified; /* as pva_path_modified() gives it */
} PvaCompletion;

/* A PvaCompletion for each location that starts with `typed`, in order. Hidden names are listed only once their dot is
 * typed. */
GArray *pva_complete(const char *typed, GError **error);
/* The longest text that all of them start with; NULL if there are none. */
char *pva_complete_common(const GArray *completions);
/* The folder above the one that `typed` is in, in its notation; NULL at the root, and before there is a folder. */
char *pva_complete_parent(const char *typed);
/* Whether `typed` names a host in full, so that completing it means connecting. */
gboolean pva_complete_needs_host(const char *typed);
