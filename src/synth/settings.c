#include "synth/settings.h"

#include "synth/target.h"

#include <math.h>

typedef struct {
  const char *key;
  gsize offset;
  guint fallback; /* 0 with a minimum above 0: worked out from other settings */
  guint minimum;
  guint maximum;
  gboolean accumulates;
  const char *words; /* instead of a number: the choices, in the order of their values */
} Key;

#define FIELD(name) G_STRUCT_OFFSET(SynthSettings, name)

static const Key keys[] = {
    {"seed", FIELD(seed), 1, 0, G_MAXUINT},
    {"arch", FIELD(arch), SYNTH_ARCH_IPU2, .words = "ipu2|ipu1"},
    {"ipus", FIELD(ipus), 2, 1, 1024},
    {"tiles", FIELD(tiles), 0, 4, 1472},
    {"replicas", FIELD(replicas), 1, 1, 1024},
    {"profiled-replicas", FIELD(profiled_replicas), 0, 1, 1024},
    {"layers", FIELD(layers), 4, 1, 4096},
    {"width", FIELD(width), 0, 8, 16384},
    {"batch", FIELD(batch), 4, 1, 1024},
    {"precision", FIELD(precision), SYNTH_PRECISION_HALF, .words = "half|float"},
    {"runs", FIELD(runs), 2, 1, 1000000},
    {"iterations", FIELD(iterations), 4, 1, 1000000},
    {"oom", FIELD(oom), 0, 0, 1},
    {"execution", FIELD(execution), 1, 0, 1},
    {"markers", FIELD(markers), 1, 0, 1},
    {"flops", FIELD(flops), 1, 0, 1},
    {"all-programs", FIELD(all_programs), 0, 0, 1},
    {"lightweight", FIELD(lightweight), 0, 0, 1},
    {"counter-overflow", FIELD(counter_overflow), 0, 0, 1},
    {"archive", FIELD(archive), 0, 0, 1},
    {"insert-layer", FIELD(insert_layer), SYNTH_NO_LAYER, 0, 4095},
    {"framework", FIELD(framework), SYNTH_TENSORFLOW, .words = "none|tensorflow|popart|poptorch"},
    {"debug-detail", FIELD(debug_detail), 0, 0, 100000},
    {"plant", FIELD(plants), 0, .words = "oversized|uneven|long-lived|slow-tile", .accumulates = TRUE},
    {"slow-tile-percent", FIELD(slow_tile_percent), 400, 100, 10000},
};

static const struct {
  const char *name;
  const char *settings;
} presets[] = {
    {"demo", "ipus=4 tiles=1472 layers=7 width=1024 runs=3 iterations=6 plant=uneven plant=slow-tile "
             "slow-tile-percent=140"},
    {"small", "ipus=2 tiles=1472 layers=3 runs=3"},
    {"usual", "ipus=16 tiles=1472 layers=95 runs=4 iterations=32 debug-detail=315"},
    {"many-runs", "ipus=8 replicas=4 tiles=64 layers=7 runs=200 iterations=1"},
    {"huge", "ipus=16 replicas=4 tiles=1472 layers=265 runs=4 iterations=32 debug-detail=1250"},
};

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, format, arguments));
  va_end(arguments);
  return FALSE;
}

static gboolean parse_value(SynthSettings *settings, const Key *key, const char *text, GError **error) {
  guint *field = G_STRUCT_MEMBER_P(settings, key->offset);
  if (key->words == NULL) {
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, key->minimum, key->maximum, &number, NULL))
      return refuse(error, "%s must be a number from %u to %u, not “%s”", key->key, key->minimum, key->maximum, text);
    *field = number;
    return TRUE;
  }

  g_auto(GStrv) words = g_strsplit(key->words, "|", -1);
  for (guint i = 0; words[i] != NULL; i++) {
    if (g_str_equal(words[i], text)) {
      *field = key->accumulates ? *field | 1U << i : i;
      return TRUE;
    }
  }
  return refuse(error, "%s must be one of %s, not “%s”", key->key, key->words, text);
}

static gboolean parse_pair(SynthSettings *settings, const char *pair, GError **error) {
  g_auto(GStrv) parts = g_strsplit(pair, "=", 2);
  if (parts[1] == NULL)
    return refuse(error, "The setting “%s” must have the form key=value", pair);

  g_autoptr(GString) known = g_string_new("preset");
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    if (g_str_equal(keys[i].key, parts[0]))
      return parse_value(settings, &keys[i], parts[1], error);
    g_string_append_printf(known, ", %s", keys[i].key);
  }
  return refuse(error, "There is no setting “%s”. The settings are %s", parts[0], known->str);
}

static gboolean parse_pairs(SynthSettings *settings, const char *text, GError **error) {
  g_auto(GStrv) pairs = g_strsplit_set(text, " \t\n", -1);
  for (char **pair = pairs; *pair != NULL; pair++) {
    if (**pair != '\0' && !g_str_has_prefix(*pair, "preset=") && !parse_pair(settings, *pair, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean apply_preset(SynthSettings *settings, const char *name, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(presets); i++) {
    if (g_str_equal(presets[i].name, name))
      return parse_pairs(settings, presets[i].settings, error);
    g_string_append_printf(known, "%s%s", i > 0 ? "|" : "", presets[i].name);
  }
  return refuse(error, "preset must be one of %s, not “%s”", known->str, name);
}

static gboolean apply_presets(SynthSettings *settings, const char *text, GError **error) {
  g_auto(GStrv) pairs = g_strsplit_set(text, " \t\n", -1);
  for (char **pair = pairs; *pair != NULL; pair++) {
    if (g_str_has_prefix(*pair, "preset=") && !apply_preset(settings, *pair + strlen("preset="), error))
      return FALSE;
  }
  return TRUE;
}

/* Roughly what the first stage holds, in half precision with a batch of 4: layers, embedding table and stash. */
static double first_stage_bytes_per_squared_width(const SynthSettings *settings) {
  guint layers = MAX(3, (settings->layers + settings->ipus) / settings->ipus);
  return 152.0 * layers + 48 + 8.0 * settings->ipus;
}

static void derive_defaults(SynthSettings *settings) {
  if (settings->tiles == 0)
    settings->tiles = settings->arch == SYNTH_ARCH_IPU1 ? synth_chip(settings->arch)->tiles : 64;
  if (settings->profiled_replicas == 0)
    settings->profiled_replicas = settings->replicas;
  if (settings->width == 0) {
    double budget_bytes = 0.36 * settings->tiles * synth_chip(settings->arch)->bytes_per_tile;
    guint width = sqrt(budget_bytes / first_stage_bytes_per_squared_width(settings));
    settings->width = MAX(8, width / 8 * 8);
  }
}

static gboolean check_combination(const SynthSettings *settings, GError **error) {
  double tile_bytes = first_stage_bytes_per_squared_width(settings) * settings->width * settings->width *
                      settings->batch / settings->tiles;
  if (tile_bytes > 1 << 29)
    return refuse(error, "The model is hundreds of times too large for its tiles: lower width, batch or layers");
  if (settings->ipus * settings->replicas > 2048)
    return refuse(error, "ipus times replicas must be at most 2048");
  if (settings->profiled_replicas > settings->replicas)
    return refuse(error, "profiled-replicas must be at most replicas, which is %u", settings->replicas);
  if (settings->insert_layer != SYNTH_NO_LAYER && settings->insert_layer >= settings->layers)
    return refuse(error, "insert-layer must name a layer from 0 to %u", settings->layers - 1);
  if ((settings->plants & (SYNTH_PLANT_OVERSIZED | SYNTH_PLANT_LONG_LIVED)) && settings->layers < 2)
    return refuse(error, "plant=oversized and plant=long-lived need at least 2 layers");
  if ((settings->plants & SYNTH_PLANT_UNEVEN) && settings->tiles < 32)
    return refuse(error, "plant=uneven needs at least 32 tiles");
  if ((settings->plants & SYNTH_PLANT_SLOW_TILE) && (settings->layers < 3 || settings->tiles < 64))
    return refuse(error, "plant=slow-tile needs at least 3 layers and 64 tiles");
  return TRUE;
}

gboolean synth_settings_parse(SynthSettings *settings, const char *text, GError **error) {
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    G_STRUCT_MEMBER(guint, settings, keys[i].offset) = keys[i].fallback;
  if (text != NULL && !(apply_presets(settings, text, error) && parse_pairs(settings, text, error)))
    return FALSE;
  derive_defaults(settings);
  return check_combination(settings, error);
}
