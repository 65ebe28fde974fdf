/* Finds the profiles of a folder and of the engines' folders in it. */
#pragma once

#include "pva/io/folder.h"
#include "pva/model/report.h"

/* The folder's profile.pop, else its newest profile with data, else the newest engine's. NULL without an error if there
 * is no profile. */
PvaReport *pop_open_folder(const PvaFolder *folder, GError **error);
/* As PvaFormat's `list`. A profile without data is listed only where its folder has no other. */
void pop_list_profiles(const PvaFolder *folder, GPtrArray *paths);
