#include "pva/analysis/summary/recording.h"

/* Those that autoReport.all does not always turn on. */
static const char *const further_options[] = {"autoReport.outputArchive", "debug.instrument", "debug.allowOutOfMemory"};

static char *engine_options(const char *message) {
  GString *setting = g_string_new("POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"");
  for (guint i = 0; i < G_N_ELEMENTS(further_options); i++)
    if (strstr(message, further_options[i]))
      g_string_append_printf(setting, ",\"%s\":\"true\"", further_options[i]);
  return g_string_free(g_string_append(setting, "}'"), FALSE);
}

char *pva_recording_setting(const char *message) {
  gboolean is_for_poplar = strstr(message, "autoReport.") != NULL;
  gboolean is_for_xla = strstr(message, "--xla_dump_") != NULL;
  if (is_for_poplar && is_for_xla)
    return NULL;
  if (is_for_poplar)
    return engine_options(message);
  if (is_for_xla)
    return g_strdup("XLA_FLAGS=\"--xla_dump_to=DIR --xla_dump_hlo_as_text --xla_dump_hlo_as_proto\"");
  return strstr(message, "jax.profiler.trace(") ? g_strdup("with jax.profiler.trace(\"DIR\"):") : NULL;
}
