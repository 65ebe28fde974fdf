#include "widgets/paint/glyph-cache.h"

/* Of each generation. */
#define MAX_LINES 1024
#define MAX_GLYPHS (2 * TS_MAX_LINE_BYTES)
#define DIGITS "0123456789"

struct TsGlyphCache {
  PangoLayout *layout;
  GHashTable *young; /* a letter for the weight, and the text, to TsLine, whose font is NULL if it needs a layout */
  GHashTable *old;   /* dropped when the young are too many */
  PangoGlyphInfo glyphs[MAX_GLYPHS + 1];
  int clusters[MAX_GLYPHS + 1];
};

static void free_line(gpointer data) {
  TsLine *line = data;
  g_clear_object(&line->font);
  g_free(line->glyphs.glyphs);
  g_free(line);
}

TsGlyphCache *ts_glyph_cache_new(void) {
  TsGlyphCache *cache = g_new0(TsGlyphCache, 1);
  cache->young = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_line);
  cache->old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_line);
  return cache;
}

void ts_glyph_cache_free(TsGlyphCache *cache) {
  g_clear_object(&cache->layout);
  g_hash_table_unref(cache->young);
  g_hash_table_unref(cache->old);
  g_free(cache);
}

void ts_glyph_cache_follow(TsGlyphCache *cache, PangoLayout *layout) {
  if (cache->layout && pango_font_description_equal(pango_layout_get_font_description(layout),
                                                    pango_layout_get_font_description(cache->layout)))
    return;
  g_clear_object(&cache->layout);
  cache->layout = pango_layout_copy(layout);
  g_hash_table_remove_all(cache->young);
  g_hash_table_remove_all(cache->old);
}

void ts_layout_set_bold(PangoLayout *layout, gboolean is_bold) {
  g_autoptr(PangoAttrList) attributes = is_bold ? pango_attr_list_new() : NULL;
  if (attributes)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, attributes);
}

static TsLine *lay_out(PangoLayout *layout, const char *text, gboolean is_bold) {
  TsLine *line = g_new0(TsLine, 1);
  ts_layout_set_bold(layout, is_bold);
  pango_layout_set_text(layout, text, -1);
  const GSList *runs = pango_layout_get_line_readonly(layout, 0)->runs;
  const PangoGlyphItem *run = runs && !runs->next ? runs->data : NULL;
  if (!run || !run->item->analysis.font || run->item->analysis.level % 2 || run->glyphs->num_glyphs > MAX_GLYPHS)
    return line;
  line->font = g_object_ref(run->item->analysis.font);
  line->glyphs.num_glyphs = run->glyphs->num_glyphs;
  line->glyphs.glyphs = g_memdup2(run->glyphs->glyphs, run->glyphs->num_glyphs * sizeof(PangoGlyphInfo));
  line->baseline = pango_units_to_double(pango_layout_get_baseline(layout));
  pango_layout_get_pixel_size(layout, &line->width, &line->height);
  return line;
}

/* It outlives the next call. */
static const TsLine *find(TsGlyphCache *cache, const char *text, gboolean is_bold) {
  char wanted[TS_MAX_LINE_BYTES + 2];
  gpointer key;
  wanted[0] = is_bold ? 'b' : 'n';
  g_strlcpy(wanted + 1, text, sizeof wanted - 1);
  gpointer line = g_hash_table_lookup(cache->young, wanted);
  if (line)
    return line;
  if (!g_hash_table_steal_extended(cache->old, wanted, &key, &line)) {
    key = g_strdup(wanted);
    line = lay_out(cache->layout, text, is_bold);
  }
  if (g_hash_table_size(cache->young) >= MAX_LINES) {
    GHashTable *emptied = cache->old;
    g_hash_table_remove_all(emptied);
    cache->old = cache->young;
    cache->young = emptied;
  }
  g_hash_table_insert(cache->young, key, line);
  return line;
}

static void take_own_glyphs(TsGlyphCache *cache, int n_glyphs, TsLine *line) {
  line->glyphs.glyphs = cache->glyphs;
  line->glyphs.num_glyphs = n_glyphs;
  line->width = PANGO_PIXELS_CEIL(pango_glyph_string_get_width(&line->glyphs));
}

/* Whole numbers are too many to keep, so they are put together from the ten digits, unless the font joins those. */
static gboolean spell_number(TsGlyphCache *cache, const char *text, gboolean is_bold, TsLine *line) {
  int length = strspn(text, DIGITS);
  const TsLine *digits = length > 0 && !text[length] ? find(cache, DIGITS, is_bold) : NULL;
  if (!digits || digits->glyphs.num_glyphs != 10)
    return FALSE;
  for (int i = 0; i < length; i++)
    cache->glyphs[i] = digits->glyphs.glyphs[text[i] - '0'];
  *line = *digits;
  take_own_glyphs(cache, length, line);
  return TRUE;
}

static gboolean ellipsize(TsGlyphCache *cache, gboolean is_bold, double max_width, TsLine *line) {
  const TsLine *ellipsis = find(cache, "…", is_bold);
  if (ellipsis->font != line->font || ellipsis->glyphs.num_glyphs != 1)
    return FALSE;
  const PangoGlyphInfo *glyphs = line->glyphs.glyphs;
  double room = max_width * PANGO_SCALE - ellipsis->glyphs.glyphs[0].geometry.width;
  int n_kept = 0;
  for (int i = 0, used = 0; i < line->glyphs.num_glyphs && used <= room; used += glyphs[i++].geometry.width)
    n_kept = glyphs[i].attr.is_cluster_start ? i : n_kept;
  memmove(cache->glyphs, glyphs, n_kept * sizeof *glyphs);
  cache->glyphs[n_kept] = ellipsis->glyphs.glyphs[0];
  take_own_glyphs(cache, n_kept + 1, line);
  return TRUE;
}

gboolean ts_glyph_cache_shape(TsGlyphCache *cache, const char *text, gboolean is_bold, double max_width, TsLine *line) {
  if (strnlen(text, TS_MAX_LINE_BYTES + 1) > TS_MAX_LINE_BYTES)
    return FALSE;
  if (!spell_number(cache, text, is_bold, line))
    *line = *find(cache, text, is_bold);
  line->glyphs.log_clusters = cache->clusters;
  return line->font && (max_width <= 0 || line->width <= max_width || ellipsize(cache, is_bold, max_width, line));
}
