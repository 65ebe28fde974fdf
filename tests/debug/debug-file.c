#include "debug-file.h"

#include <glib/gstdio.h>

#include "pva/io/json-file.h"
#include "pva/model/debug/describe.h"

enum { UNSIGNED, NEGATIVE, TEXT = 3, ARRAY, MAP };

static void put_head(GByteArray *out, guint type, guint64 number) {
  guint8 first = type << 5 | 27;
  guint64 rest = GUINT64_TO_BE(number);
  g_byte_array_append(g_byte_array_append(out, &first, 1), (const guint8 *)&rest, sizeof rest);
}

static void put_text(GByteArray *out, const char *text) {
  put_head(out, TEXT, strlen(text));
  g_byte_array_append(out, (const guint8 *)text, strlen(text));
}

static void put(GByteArray *out, json_object *value) {
  if (json_object_is_type(value, json_type_object)) {
    put_head(out, MAP, json_object_object_length(value));
    json_object_object_foreach(value, key, member) {
      put_text(out, key);
      put(out, member);
    }
  } else if (json_object_is_type(value, json_type_array)) {
    put_head(out, ARRAY, json_object_array_length(value));
    for (gsize i = 0; i < json_object_array_length(value); i++)
      put(out, json_object_array_get_idx(value, i));
  } else if (json_object_is_type(value, json_type_int)) {
    gint64 number = json_object_get_int64(value);
    put_head(out, number < 0 ? NEGATIVE : UNSIGNED, number < 0 ? -1 - number : number);
  } else {
    put_text(out, json_object_get_string(value));
  }
}

GByteArray *test_cbor(const char *json) {
  g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
  g_autoptr(json_object) value = json_tokener_parse(text);
  g_assert_nonnull(value);
  GByteArray *out = g_byte_array_new();
  g_test_queue_destroy((GDestroyNotify)g_byte_array_unref, out);
  put(out, value);
  return out;
}

PvaReport *test_open_with_debug(const void *bytes, gsize length) {
  const char *folder = test_synthetic("ipus=1 tiles=4 layers=1 execution=0");
  g_assert_cmpint(g_remove(test_path(folder, "debug.cbor")), ==, 0);
  /* A profile that points at no context goes with any file. */
  test_sql_run(test_path(folder, "profile.pop"),
               "UPDATE programs SET debug_id = 0; UPDATE compute_sets SET debug_id = 0");
  test_write(folder, "debug.cbor", bytes, (gssize)length);
  return test_open(folder);
}

PvaReport *test_open_with_contexts(const char *contexts) {
  g_autofree char *json = g_strdup_printf("{'contexts': [%s], 'stringTable': []}", contexts);
  const GByteArray *bytes = test_cbor(json);
  return test_open_with_debug(bytes->data, bytes->len);
}

const char *test_describe(PvaReport *report, guint32 context) {
  g_autoptr(PvaFacts) facts = pva_facts_new();
  pva_debug_describe(report, context, facts);
  GString *lines = g_string_new(NULL);
  for (guint i = 0; i < facts->facts->len; i++) {
    const PvaFact *fact = pva_facts_nth(facts, i);
    PvaText buffer;
    if (fact->is_heading)
      g_string_append_printf(lines, "[%s]\n", fact->label);
    else
      g_string_append_printf(lines, "%s=%s\n", fact->label ? fact->label : "",
                             pva_fact_format(fact, fact->value, &buffer));
  }
  g_test_queue_free(lines->str);
  return g_string_free(lines, FALSE);
}
