/* What to generate, parsed from key=value pairs. */
#pragma once

#include <gio/gio.h>

typedef enum { SYNTH_ARCH_IPU2, SYNTH_ARCH_IPU1 } SynthArch;
typedef enum { SYNTH_PRECISION_HALF, SYNTH_PRECISION_FLOAT } SynthPrecision;
typedef enum { SYNTH_NO_FRAMEWORK, SYNTH_TENSORFLOW, SYNTH_POPART, SYNTH_POPTORCH } SynthFramework;

typedef enum {
  SYNTH_PLANT_OVERSIZED = 1 << 0,
  SYNTH_PLANT_UNEVEN = 1 << 1,
  SYNTH_PLANT_LONG_LIVED = 1 << 2,
  SYNTH_PLANT_SLOW_TILE = 1 << 3,
} SynthPlant;

#define SYNTH_NO_LAYER G_MAXUINT

/* Every field is a guint, so that one table can parse them all. */
typedef struct {
  guint seed;
  guint arch;  /* SynthArch */
  guint ipus;  /* per replica */
  guint tiles; /* per IPU */
  guint replicas;
  guint profiled_replicas;
  guint layers;
  guint width;
  guint batch;
  guint precision; /* SynthPrecision */
  guint runs;
  guint iterations;
  guint oom;
  guint execution;
  guint markers;
  guint flops;
  guint all_programs;
  guint lightweight;
  guint counter_overflow;
  guint archive;
  guint insert_layer; /* or SYNTH_NO_LAYER */
  guint framework;    /* SynthFramework */
  guint debug_detail;
  guint plants; /* SynthPlant flags */
  guint slow_tile_percent;
} SynthSettings;

/* Fills in every field, including those whose defaults follow from others. `text` may be NULL. */
gboolean synth_settings_parse(SynthSettings *settings, const char *text, GError **error);
