/* Tooltips that say what a term means, such as a memory category or an engine option, unless the user has turned them
 * off. The meanings come from the help, which the application supplies. */
#pragma once

#include <adwaita.h>

/* Plain text that lives as long as the program, or NULL for an unknown term. */
typedef const char *(*TsGlossary)(const char *term);
void ts_explain_set_glossary(TsGlossary glossary);

/* Where the term is unknown, the widget's own tooltip shows. */
void ts_explain(GtkWidget *widget, const char *term);
/* For a "query-tooltip" handler of a widget whose term changes. Returns whether it filled the tooltip. */
gboolean ts_explain_in(GtkTooltip *tooltip, GtkWidget *widget, const char *term);
/* The term that the pointer rests on, or NULL. */
const char *ts_explained_term(void);
