#include "pva/formats/selector.h"

#define MODULE "#module="
#define SPACE "#space="

char *pva_selector_split(const char *location, PvaSelector *selector) {
  char *path = g_strdup(location);
  for (char *mark; (mark = strrchr(path, '#')) && !strchr(mark, '/'); *mark = 0) {
    char **value = g_str_has_prefix(mark, MODULE)  ? &selector->module
                   : g_str_has_prefix(mark, SPACE) ? &selector->space
                                                   : NULL;
    if (!value)
      break;
    if (!*value && !(*value = g_uri_unescape_string(strchr(mark, '=') + 1, NULL)))
      break;
  }
  return path;
}

char *pva_selector_join(const char *location, PvaSelector selector) {
  GString *text = g_string_new(location);
  if (selector.module)
    g_string_append_uri_escaped(g_string_append(text, MODULE), selector.module, "()", TRUE);
  if (selector.space)
    g_string_append_uri_escaped(g_string_append(text, SPACE), selector.space, NULL, TRUE);
  return g_string_free(text, FALSE);
}

void pva_selector_clear(PvaSelector *selector) {
  g_free(selector->module);
  g_free(selector->space);
}
