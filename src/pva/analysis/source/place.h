/* Everything that is shown about one place in the source: its line, the calls that led to it, and its file. */
#pragma once

#include "pva/analysis/source/find-file.h"
#include "pva/analysis/source/listing.h"

typedef struct {
  /* What is asked: */
  PvaQuestion *question;
  PvaListing *listing;     /* made unless it is given */
  PvaLink subject;         /* without one, the costliest line's; or if the side is chosen, all that has no line */
  PvaFrame frame;          /* of the subject's report. Without a `file`, the subject's source line */
  gboolean is_side_chosen; /* else B stands in for A, where A's lines have moved and its file has changed since */
  char *chosen_folder;
  GStrv known_folders;
  char *shown_files[2]; /* as each report names the file that need not be read again; may be NULL */

  /* The answer, beside the three above: */
  PvaStack *stack;
  char *instruction;     /* printable; may be NULL */
  guint row;             /* of the listing, or PVA_NONE */
  PvaSourceText *source; /* this or `failure`, unless the file is shown already or there is no frame */
  GError *failure;
  PvaStrings *strings;
} PvaPlace;

/* Takes `question`, and copies the texts of `frame`. `listing` may be NULL. */
PvaPlace *pva_place_new(PvaQuestion *question, const PvaListing *listing, PvaLink subject, PvaFrame frame);
/* Fills in the answer. Fails only where the listing does, or when cancelled. Blocks. */
gboolean pva_place_find(PvaPlace *place, GError **error);
void pva_place_free(PvaPlace *place);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPlace, pva_place_free)

/* For the margin of the frame's file: the number of each line, and its figures. For two reports, B's and the change. */
PvaTable *pva_place_margin(const PvaPlace *place);
