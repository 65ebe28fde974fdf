/* The reports that one folder holds itself, without those of its subfolders. */
#pragma once

#include "pva/io/folder.h"

typedef struct {
  GPtrArray *reports;      /* the path of a file for each */
  gboolean is_one_report;  /* all of them together, as the ranks of a job are; the first then gives its date */
  gboolean is_log_folder;  /* they are its captures, the newest first */
  gboolean is_one_program; /* one program wrote them, so the folder stands for the newest */
  char *remainder;         /* a file that is a report only for want of any other, such as debug.cbor; may be NULL */
  GPtrArray *folders;      /* the paths of those that may hold further reports */
  GPtrArray *archives;
} PvaFolderContents;

PvaFolderContents *pva_folder_contents_new(const PvaFolder *folder);
void pva_folder_contents_free(PvaFolderContents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaFolderContents, pva_folder_contents_free)

/* The Poplar engines that opening the folder would choose among. These may lie in its subfolders. */
guint pva_folder_count_engines(const PvaFolder *folder);
