/* Small JSON files, and JSON as a tree of rows. */
#pragma once

#include <json.h>

#include "pva/base/table.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* NULL without an error for a file that is blank or holds `null`. An error gives the line and the column. */
json_object *pva_json_read(const char *path, GError **error);
/* Adds a row for each member of `value`, and below it for theirs, to a table whose first two columns are texts. */
void pva_json_add_rows(json_object *value, PvaTable *table, guint depth);
/* A string as it is, and anything else as JSON. Unlike json-c's own, it does not change `value`, so any thread may
 * call it. */
char *pva_json_to_text(json_object *value);
