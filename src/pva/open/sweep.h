/* Finds the reports of a sweep: all those in a folder and below it. It goes by names and first bytes, and opens none.
 */
#pragma once

#include "pva/open/open.h"

#define PVA_MAX_SWEEP_FOLDERS 20000
#define PVA_MAX_SWEEP_FILES 1000000

/* A PvaFound for each, damaged ones included, in the order of their names. An engine is a report, and so is a dump with
 * all its modules. A path is that of a folder where it holds nothing else. Fails if there is none. */
GPtrArray *pva_sweep_find(const char *location, GError **error);
/* The same, but NULL without an error where the location is one program's: a file, a report's own folder, or a folder
 * of its engines, modules, captures or executables. */
GPtrArray *pva_sweep_find_unless_one_program(const char *location, GError **error);
