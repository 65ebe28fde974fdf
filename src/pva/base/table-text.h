/* Tables and facts as text: for a terminal, a spreadsheet or a script. A name from a report stays text in all three. */
#pragma once

#include <json.h>

#include "pva/base/facts.h"
#include "pva/base/table-order.h"

/* Appends `text` with its control characters made visible, so that it can neither drive a terminal nor reorder the
 * text around it. */
void pva_append_printable(GString *out, const char *text);
/* Appends JSON in which those characters are escaped. `style` is json-c's. */
void pva_append_json(GString *out, json_object *value, int style);

/* Aligned, with every digit, the totals on top and the note below. Lists `max_rows` rows at most, or all for 0. */
void pva_table_write_plain(const PvaTable *table, guint max_rows, GString *out);
void pva_facts_write_plain(const PvaFacts *facts, GString *out);

/* CSV, or with tabs for the clipboard. Figures are bare and never follow the locale; a missing one is empty. A tree
 * gets a `depth` column. A text that a spreadsheet would run as a formula gets an apostrophe before it. */
void pva_table_write_delimited(const PvaTableOrder *rows, char delimiter, gboolean with_header, GString *out);
/* One text of those. */
void pva_append_field(GString *out, const char *text, char delimiter);

/* An array with an object for each row; a tree's have `depth` too. Missing cells are null, and ratios are fractions. */
json_object *pva_table_to_json(const PvaTable *table);
/* An exact integer, or null. */
json_object *pva_json_number(gint64 value);
/* A string made valid UTF-8, or null. */
json_object *pva_json_text(const char *text);
