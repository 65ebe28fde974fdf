#include "pva/base/language.h"

char *pva_build_folder(const char *name) {
  g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
  for (int depth = 0; path && depth < 3; depth++) {
    char *slash = strrchr(path, '/');
    if (!slash)
      break;
    *slash = '\0';
    g_autofree char *marker = g_build_filename(path, "meson-info", NULL);
    if (g_file_test(marker, G_FILE_TEST_IS_DIR))
      return g_build_filename(path, name, NULL);
  }
  return NULL;
}

void pva_language_init(void) {
  g_autofree char *built = pva_build_folder("po");
  if (!setlocale(LC_ALL, "") || !g_get_charset(NULL))
    setlocale(LC_CTYPE, "C.UTF-8"); /* names and messages are UTF-8 */
  bindtextdomain(GETTEXT_PACKAGE, built ? built : LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}

gboolean pva_language_is_translated(void) {
  const char *header = ""; /* the message under which a catalogue describes itself */
  return *dgettext(GETTEXT_PACKAGE, header) != '\0';
}

void pva_language_neutralise(void) {
  setlocale(LC_ALL, "C");
  setlocale(LC_CTYPE, "C.UTF-8");
}

PvaNeutral pva_language_neutral_scope(void) {
  locale_t neutral = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  return (PvaNeutral){uselocale(neutral), neutral};
}

void pva_neutral_clear(PvaNeutral *scope) {
  uselocale(scope->before);
  if (scope->neutral)
    freelocale(scope->neutral);
}
