#include "pva/io/json-file.h"

#include <json_visit.h>
#include <math.h>

#include "pva/io/file.h"
#include "pva/io/text-file.h"

/* Python writes NaN and Infinity, which JSON lacks, so they are passed on as texts. */
static int quote_if_not_finite(json_object *value, int flags, json_object *parent, const char *key, size_t *index,
                               void *data) { /* NOLINT(readability-non-const-parameter) */
  double number = json_object_is_type(value, json_type_double) ? json_object_get_double(value) : 0;
  if (!isfinite(number))
    json_object_set_serializer(value, json_object_userdata_to_json_string,
                               strdup(isnan(number) ? "\"NaN\""
                                      : number > 0  ? "\"Infinity\""
                                                    : "\"-Infinity\""),
                               json_object_free_userdata);
  return JSON_C_VISIT_RETURN_CONTINUE;
}

json_object *pva_json_read(const char *path, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  if (file && (gsize)pva_file_size(file) > PVA_MAX_STRING_BYTES) {
    pva_fail(error, PVA_ERROR_LIMIT, _("“%s” is larger than 256 MB, so it is left out."), pva_file_name(file));
    return NULL;
  }
  gsize length;
  g_autofree char *text = file ? pva_text_read(path, &length, error) : NULL;
  if (!text || !text[strspn(text, " \t\r\n")])
    return NULL;
  json_tokener *tokener = json_tokener_new_ex(PVA_MAX_NESTING);
  g_autoptr(json_object) value = json_tokener_parse_ex(tokener, text, length + 1);
  enum json_tokener_error problem = json_tokener_get_error(tokener);
  gsize end = MIN(json_tokener_get_parse_end(tokener), length);
  json_tokener_free(tokener);
  if (problem == json_tokener_success && !text[end + strspn(text + end, " \t\r\n\x1a")]) {
    json_c_visit(value, 0, quote_if_not_finite, NULL);
    return g_steal_pointer(&value);
  }
  guint line;
  guint column;
  pva_text_locate(text, end, &line, &column);
  pva_fail(error, problem == json_tokener_error_depth ? PVA_ERROR_LIMIT : PVA_ERROR_DAMAGED,
           _("“%s” is not valid JSON (line %u, column %u: %s), so it is left out."), pva_file_name(file), line, column,
           problem == json_tokener_success ? _("text after the end") : json_tokener_error_desc(problem));
  return NULL;
}

char *pva_json_to_text(json_object *value) {
  if (!value || json_object_is_type(value, json_type_string))
    return g_strdup(value ? json_object_get_string(value) : "null");
  g_autoptr(json_object) copy = NULL;
  json_object_deep_copy(value, &copy, NULL);
  return g_strdup(json_object_to_json_string_ext(copy, JSON_C_TO_STRING_NOSLASHESCAPE));
}

static void add_member(const char *name, json_object *value, PvaTable *table, guint depth) {
  gboolean nests = (json_object_is_type(value, json_type_object) && json_object_object_length(value)) ||
                   (json_object_is_type(value, json_type_array) && json_object_array_length(value));
  g_autofree char *text = nests ? NULL : pva_json_to_text(value);
  PVA_TABLE_ADD(table, PVA_NO_LINK, depth, PVA_TEXT(name), PVA_TEXT(text));
  if (nests)
    pva_json_add_rows(value, table, depth + 1);
}

void pva_json_add_rows(json_object *value, PvaTable *table, guint depth) {
  if (json_object_is_type(value, json_type_object)) {
    json_object_iter member;
    json_object_object_foreachC(value, member) add_member(member.key, member.val, table, depth);
  } else if (json_object_is_type(value, json_type_array)) {
    for (gsize i = 0; i < json_object_array_length(value); i++) {
      g_autofree char *index = g_strdup_printf("[%" G_GSIZE_FORMAT "]", i);
      add_member(index, json_object_array_get_idx(value, i), table, depth);
    }
  } else {
    add_member("", value, table, depth);
  }
}
