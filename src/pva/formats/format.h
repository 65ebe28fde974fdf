/* What a format provides so that its reports are found. open/formats.c lists them all. */
#pragma once

#include "pva/formats/selector.h"
#include "pva/io/folder.h"
#include "pva/model/report.h"

typedef enum {
  PVA_ROLE_NONE,      /* not a file of this format */
  PVA_ROLE_REPORT,    /* it stands for one report */
  PVA_ROLE_COMPANION, /* it stands for all the reports of its folder */
} PvaFileRole;

typedef struct {
  /* A file whose name is the format's has its role even if it is damaged, so that the reader can say what is wrong. */
  PvaFileRole (*recognise)(const char *path);
  /* For a file that it has recognised. It never opens another report in place of one that cannot be read. */
  PvaReport *(*open_file)(const PvaFolder *folder, const char *path, const PvaSelector *selector, GError **error);
  /* NULL without an error when the folder holds nothing of this format. */
  PvaReport *(*open_folder)(const PvaFolder *folder, const PvaSelector *selector, GError **error);
  /* Adds the path of every report in the folder or below it, damaged ones too. Those of one folder come together, with
   * the one that this folder opens first. May be NULL, where a folder is one report. */
  void (*list)(const PvaFolder *folder, GPtrArray *paths);
  /* In place of that, for a format with modules: adds the name of each in the folder, and what opens it. */
  void (*list_modules)(const PvaFolder *folder, GPtrArray *names, GPtrArray *locations);
} PvaFormat;
