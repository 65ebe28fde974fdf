#include "pva/formats/events/json-scanner.h"

#include "pva/io/json-file.h"
#include "pva/io/text-file.h"

#define BUFFER_BYTES ((gsize)256 << 10)

/* Moves what has not been passed to the front, and reads more after it. */
static gboolean refill(JsonScanner *scanner) {
  gsize kept = scanner->end - scanner->at;
  if (scanner->has_all || scanner->error ||
      g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), &scanner->error))
    return FALSE;
  if (kept >= PVA_MAX_STRING_BYTES)
    return json_fail(scanner, PVA_ERROR_LIMIT, _("this value is longer than 256 MB"));
  scanner->offset += scanner->at - scanner->buffer;
  memmove(scanner->buffer, scanner->at, kept);
  if (kept > scanner->capacity / 2)
    scanner->buffer = g_realloc(scanner->buffer, (scanner->capacity *= 2) + 1);
  gssize got = pva_file_read(scanner->file, scanner->offset + kept, scanner->buffer + kept, scanner->capacity - kept,
                             &scanner->error);
  scanner->at = scanner->buffer;
  scanner->end = scanner->buffer + kept + MAX(got, 0);
  *scanner->end = 0;
  scanner->has_all = got <= 0;
  return got > 0;
}

void json_scanner_init(JsonScanner *scanner, PvaFile *file) {
  char *buffer = g_malloc0(BUFFER_BYTES + 1);
  *scanner = (JsonScanner){file, NULL, buffer, buffer, buffer, BUFFER_BYTES};
  refill(scanner);
  if (g_str_has_prefix(scanner->at, "\xef\xbb\xbf"))
    scanner->at += 3;
  gsize length = 0;
  /* UTF-16, which only an editor writes, is converted all at once. */
  char *text = (guchar)*scanner->at >= 0xfe ? pva_text_read_file(file, &length, NULL) : NULL;
  if (text) {
    g_free(scanner->buffer);
    *scanner = (JsonScanner){file, NULL, text, text, text + length, .has_all = TRUE};
  }
}

void json_scanner_clear(JsonScanner *scanner) {
  g_free(scanner->buffer);
  g_clear_error(&scanner->error);
}

static void count_lines(const char *text, gsize length, gint64 *line, gint64 *column) {
  for (gsize i = 0; i < length; i++) {
    *line += text[i] == '\n';
    *column = text[i] == '\n' ? 1 : *column + ((text[i] & 0xc0) != 0x80);
  }
}

gboolean json_fail(JsonScanner *scanner, PvaError code, const char *problem) {
  if (scanner->error)
    return FALSE;
  gint64 line = 1;
  gint64 column = 1;
  g_autofree char *piece = g_malloc(BUFFER_BYTES);
  for (gint64 at = 0; at < scanner->offset; at += BUFFER_BYTES) {
    gssize got = pva_file_read(scanner->file, at, piece, MIN(BUFFER_BYTES, (gsize)(scanner->offset - at)), NULL);
    count_lines(piece, MAX(got, 0), &line, &column);
  }
  count_lines(scanner->buffer, scanner->at - scanner->buffer, &line, &column);
  return pva_fail(&scanner->error, code, _("The trace “%s” cannot be read from line %u, column %u on: %s."),
                  pva_file_name(scanner->file), (guint)line, (guint)column,
                  scanner->at < scanner->end ? problem : _("the file is cut off there"));
}

double json_progress(const JsonScanner *scanner) {
  return (double)scanner->offset / MAX(pva_file_size(scanner->file), 1);
}

static gboolean is_space(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline char peek(JsonScanner *scanner) {
  do {
    while (is_space(*scanner->at))
      scanner->at++;
  } while (scanner->at == scanner->end && refill(scanner));
  return scanner->error ? 0 : *scanner->at;
}

gboolean json_take_after_space(JsonScanner *scanner, char punctuation) {
  gboolean is_next = peek(scanner) == punctuation;
  scanner->at += is_next;
  return is_next;
}

gboolean json_fail_to_find(JsonScanner *scanner, char punctuation) {
  g_autofree char *problem = g_strdup_printf(_("expected “%s”"), (char[]){punctuation, 0});
  return json_fail(scanner, PVA_ERROR_DAMAGED, problem);
}

/* Each of these three returns the value's last character, or a NUL if that comes first. */
static inline char *find_closing_quote(char *at) {
  for (gboolean is_escaped = TRUE; is_escaped && *at;) {
    at = strchrnul(at + 1, '"');
    is_escaped = FALSE;
    for (const char *before = at - 1; *before == '\\'; before--)
      is_escaped = !is_escaped;
  }
  return at;
}

static char *find_closing_bracket(char *at) {
  for (gsize depth = 0; *at; at++) {
    if (*at == '"' && !*(at = find_closing_quote(at)))
      break;
    depth += *at == '[' || *at == '{';
    if ((*at == ']' || *at == '}') && --depth == 0)
      break;
  }
  return at;
}

static inline char *find_last(char *at) {
  if (*at == '"')
    return find_closing_quote(at);
  if (*at == '[' || *at == '{')
    return find_closing_bracket(at);
  while (g_ascii_isalnum(*at) || *at == '.' || *at == '-' || *at == '+')
    at++;
  return *at ? at - 1 : at;
}

JsonValue json_read(JsonScanner *scanner) {
  char first = peek(scanner);
  char *last = find_last(scanner->at);
  while (last == scanner->end) {
    gboolean has_more = refill(scanner);
    last = find_last(scanner->at);
    if (!has_more)
      break;
  }
  if (scanner->error || last < scanner->at || !*last) {
    scanner->at = MAX(scanner->at, last);
    json_fail(scanner, PVA_ERROR_DAMAGED, _("expected a value"));
    return (JsonValue){scanner->end};
  }
  gboolean is_string = first == '"';
  JsonValue value = {scanner->at + is_string, last - scanner->at + (is_string ? -1 : 1), is_string};
  scanner->at = last + 1;
  return value;
}

static guint32 unescape_and_add(JsonValue value, PvaStrings *strings) {
  char *after = value.text + value.length;
  gboolean has_escapes = value.is_string && memchr(value.text, '\\', value.length);
  after += has_escapes;
  char saved = *after;
  *after = 0;
  json_object *unescaped = has_escapes ? json_tokener_parse(value.text - 1) : NULL;
  guint32 id = pva_strings_add(strings, unescaped ? json_object_get_string(unescaped) : value.text);
  json_object_put(unescaped);
  *after = saved;
  return id;
}

guint32 json_intern(JsonTexts *texts, JsonValue value) {
  if (value.length == 0)
    return 0;
  const guchar *bytes = (const guchar *)value.text;
  guint32 sample =
      bytes[0] | bytes[value.length / 2] << 8 | bytes[value.length - 1] << 16 | (guint32)value.length << 24;
  JsonText *recent = &texts->recent[(sample * 2654435761U >> 16) % G_N_ELEMENTS(texts->recent)];
  if (recent->length == value.length && memcmp(recent->text, value.text, value.length) == 0)
    return recent->id;
  guint32 id = unescape_and_add(value, texts->strings);
  const char *text = pva_strings_get(texts->strings, id);
  if (!strchr(text, '\\'))
    *recent = (JsonText){text, strlen(text), id};
  return id;
}
