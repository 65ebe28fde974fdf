/* Lines of text that were shaped once. A chart can hold a thousand labels, and a layout for each would take longer than
 * a frame. */
#pragma once

#include <pango/pangocairo.h>

/* The longest text that is kept, in bytes. */
#define TS_MAX_LINE_BYTES 200

/* Valid until the cache is next used. */
typedef struct {
  PangoFont *font;
  PangoGlyphString glyphs;
  int width; /* in pixels, as are the next two */
  int height;
  double baseline;
} TsLine;

typedef struct TsGlyphCache TsGlyphCache;

TsGlyphCache *ts_glyph_cache_new(void);
void ts_glyph_cache_free(TsGlyphCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsGlyphCache, ts_glyph_cache_free)

/* Shapes like `layout` from now on. What it holds stays if the font is the same. */
void ts_glyph_cache_follow(TsGlyphCache *cache, PangoLayout *layout);
/* The text, ellipsized to `max_width` unless that is 0. FALSE for one that needs a layout, because it is long, runs
 * from right to left or takes several fonts. */
gboolean ts_glyph_cache_shape(TsGlyphCache *cache, const char *text, gboolean is_bold, double max_width, TsLine *line);

/* Replaces its attributes. */
void ts_layout_set_bold(PangoLayout *layout, gboolean is_bold);
