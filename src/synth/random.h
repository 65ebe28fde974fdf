/* Randomness without a sequence: every value is a function of a key, so adding a layer disturbs no other. */
#pragma once

#include <glib.h>

static inline guint64 synth_random(guint64 key, guint64 index) {
  guint64 value = key + (index + 1) * 0x9e3779b97f4a7c15U;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27) * 0x94d049bb133111ebU;
  return value ^ value >> 31;
}

/* From `low` to `high`, both included. */
static inline guint synth_random_between(guint64 key, guint64 index, guint low, guint high) {
  return low + (guint)((synth_random(key, index) >> 32) * (high - low + 1) >> 32);
}

static inline guint64 synth_key(guint64 seed, const char *name) {
  guint64 key = synth_random(seed, 0);
  for (; *name != '\0'; name++)
    key = synth_random(key, (guchar)*name);
  return key;
}
