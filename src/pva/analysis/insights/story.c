#include "pva/analysis/insights/story.h"

#include "pva/model/debug/describe.h"

/* A longer one is a tuple of many parts, which the details show. */
#define MAX_FORM_LENGTH 48

void pva_story_init(PvaStory *story, PvaUnit unit) {
  *story = (PvaStory){.findings = g_array_new(FALSE, FALSE, sizeof(PvaFinding)),
                      .unit = unit,
                      .shares = g_array_new(FALSE, FALSE, sizeof(PvaShare)),
                      .limit = PVA_MISSING,
                      .strings = pva_strings_new()};
}

void pva_story_clear(PvaStory *story) {
  g_array_unref(story->findings);
  g_array_unref(story->shares);
  pva_strings_free(story->strings);
}

static const char *G_GNUC_PRINTF(2, 0) keep(PvaStory *story, const char *format, va_list args) {
  g_autofree char *text = g_strdup_vprintf(format, args);
  return pva_strings_keep(story->strings, text);
}

const char *pva_story_text(PvaStory *story, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *text = keep(story, format, args);
  va_end(args);
  return text;
}

void pva_story_say(PvaStory *story, PvaLink link, const char *format, ...) {
  va_list args;
  va_start(args, format);
  PvaFinding finding = {keep(story, format, args), link};
  va_end(args);
  g_array_append_val(story->findings, finding);
}

void pva_story_add_share(PvaStory *story, PvaShare share) {
  if (share.value == 0 || share.value == PVA_MISSING)
    return;
  share.name = pva_strings_keep(story->strings, share.name);
  g_array_append_val(story->shares, share);
}

gint64 pva_story_total(const PvaStory *story) {
  gint64 total = 0;
  for (guint i = 0; i < story->shares->len; i++)
    total = pva_add(total, pva_story_share(story, i)->value);
  return total;
}

PvaOrigin pva_origin_of(const PvaDebug *debug, guint32 context, PvaStrings *strings) {
  if (!pva_debug_has(debug, context))
    return (PvaOrigin){0};
  const char *type = pva_debug_type(debug, context);
  const char *shape = pva_debug_shape(debug, context);
  g_autofree char *form = type && shape ? g_strjoin(" ", type, shape, NULL) : g_strdup(shape);
  PvaText buffer;
  return (PvaOrigin){form && strlen(form) <= MAX_FORM_LENGTH ? pva_strings_keep(strings, form) : NULL,
                     pva_strings_keep(strings, pva_debug_source(debug, context, &buffer)),
                     pva_debug_scope(debug, context), context};
}
