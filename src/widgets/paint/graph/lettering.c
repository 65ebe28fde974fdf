#include "widgets/paint/graph/lettering.h"

#include <math.h>

#define SHAPED_SIZE 12
#define MAX_WORDS 6000
#define MAX_BYTES 240
/* From the middle of a line of text to its baseline, in ems. */
#define BASELINE 0.36

struct TsLettering {
  PangoContext *context;
  char *family;
  GHashTable *words;
  GString *key;
};

static void free_word(gpointer word) {
  g_object_unref(((TsWord *)word)->layout);
  g_free(word);
}

TsLettering *ts_lettering_new(void) {
  TsLettering *lettering = g_new0(TsLettering, 1);
  lettering->words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_word);
  lettering->key = g_string_new(NULL);
  return lettering;
}

void ts_lettering_free(TsLettering *lettering) {
  g_hash_table_unref(lettering->words);
  g_clear_object(&lettering->context);
  g_string_free(lettering->key, TRUE);
  g_free(lettering->family);
  g_free(lettering);
}

/* Without hinting, so that widths scale with the size. */
static PangoContext *make_context(void) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  pango_context_set_round_glyph_positions(context, FALSE);
  cairo_font_options_destroy(options);
  return context;
}

void ts_lettering_begin(TsLettering *lettering, const TsTheme *theme) {
  if (!lettering->context)
    lettering->context = make_context();
  if (g_strcmp0(lettering->family, theme->font_family) == 0 && g_hash_table_size(lettering->words) < MAX_WORDS)
    return;
  g_hash_table_remove_all(lettering->words);
  g_free(lettering->family);
  lettering->family = g_strdup(theme->font_family);
}

static TsWord *make_word(const TsLettering *lettering, const char *text, gboolean is_bold, int max_ems) {
  PangoLayout *layout = pango_layout_new(lettering->context);
  PangoFontDescription *font = pango_font_description_new();
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  int width;
  pango_font_description_set_family(font, lettering->family);
  pango_font_description_set_absolute_size(font, SHAPED_SIZE * PANGO_SCALE);
  pango_font_description_set_weight(font, is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description(layout, font);
  pango_font_description_free(font);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width(layout, max_ems * SHAPED_SIZE * PANGO_SCALE);
  pango_layout_set_text(layout, valid, -1);
  pango_layout_get_size(layout, &width, NULL);
  return g_memdup2(&(TsWord){layout, (double)width / (SHAPED_SIZE * PANGO_SCALE)}, sizeof(TsWord));
}

const TsWord *ts_lettering_shape(TsLettering *lettering, const char *text, gboolean is_bold, int max_ems) {
  GString *key = g_string_truncate(lettering->key, 0);
  max_ems = CLAMP(max_ems, 1, 60);
  g_string_append_c(key, 2 * max_ems + (is_bold != 0));
  g_string_append_len(key, text, strnlen(text, MAX_BYTES));
  TsWord *word = g_hash_table_lookup(lettering->words, key->str);
  if (!word) {
    word = make_word(lettering, key->str + 1, is_bold, max_ems);
    g_hash_table_insert(lettering->words, g_strdup(key->str), word);
  }
  return word;
}

double ts_word_size(double size) {
  return size < 2 ? size : size < 16 ? floor(size * 2) / 2 : floor(size);
}

void ts_word_draw(const TsWord *word, TsCanvas *canvas, double x, double y, double size, TsColor color) {
  cairo_t *cr = canvas->cr;
  cairo_matrix_t matrix;
  cairo_get_matrix(cr, &matrix);
  ts_canvas_color(canvas, color);
  cairo_move_to(cr, x, size < 4 ? y + BASELINE * size : rint(y + BASELINE * size));
  cairo_scale(cr, size / SHAPED_SIZE, size / SHAPED_SIZE);
  pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(word->layout, 0));
  cairo_set_matrix(cr, &matrix);
  cairo_new_path(cr);
}
