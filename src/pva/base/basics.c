#include "pva/base/basics.h"

G_DEFINE_QUARK(pva - error, pva_error)

gboolean pva_fail(GError **error, PvaError code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_propagate_error(error, g_error_new_valist(PVA_ERROR, code, format, args));
  va_end(args);
  return FALSE;
}

gint64 *pva_missing_new(gsize n) {
  gint64 *values = g_new(gint64, MAX(n, 1));
  for (gsize i = 0; i < n; i++)
    values[i] = PVA_MISSING;
  return values;
}

guint32 *pva_nones_new(gsize n) {
  return memset(g_new(guint32, n + 1), 0xff, (n + 1) * sizeof(guint32));
}
