#include "pva/formats/xla/hlo/scanner.h"

#include "pva/base/loader.h"
#include "pva/io/text-file.h"

HloScanner hlo_scanner_start(const char *name, const char *text) {
  return (HloScanner){name, text, text, g_string_new(NULL), NULL};
}

void hlo_scanner_clear(HloScanner *scanner) {
  g_string_free(scanner->token, TRUE);
  g_clear_error(&scanner->error);
}

static gboolean fail(HloScanner *scanner, PvaError code, const char *problem, const char *way_out) {
  guint line;
  guint column;
  if (scanner->error)
    return FALSE;
  pva_text_locate(scanner->text, scanner->at - scanner->text, &line, &column);
  return pva_fail(&scanner->error, code, _("“%s”, line %u, column %u: %s. %s"), scanner->name, line, column, problem,
                  way_out);
}

gboolean hlo_scan_fail(HloScanner *scanner, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *problem = g_strdup_vprintf(format, args);
  va_end(args);
  return fail(scanner, PVA_ERROR_DAMAGED, problem,
              *scanner->at ? _("Correct it there, or dump the module again.")
                           : _("The file ends there, so it was cut off. Copy or dump it again."));
}

gboolean hlo_scan_advance(HloScanner *scanner) {
  scanner->length = scanner->length ? scanner->length : strlen(scanner->text) + 1;
  return pva_loader_advance((double)(scanner->at - scanner->text) / (double)scanner->length,
                            scanner->error ? NULL : &scanner->error);
}

gboolean hlo_scan_fail_nesting(HloScanner *scanner) {
  return fail(scanner, PVA_ERROR_LIMIT, _("this nests too deep"), _("Tilescope reads up to 1,000 levels."));
}

char hlo_scan_peek(HloScanner *scanner) {
  for (const char *at = scanner->at;; scanner->at = at) {
    if (g_ascii_isspace(*at)) {
      at++;
    } else if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      return *at;
    }
  }
}

gsize hlo_name_length(const char *text) {
  gsize length = 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '.' || text[length] == '-')
    length++;
  return length;
}

gboolean hlo_scan_take(HloScanner *scanner, const char *text) {
  gsize length = strlen(text);
  if (hlo_scan_peek(scanner) != *text || strncmp(scanner->at, text, length) != 0 ||
      (g_ascii_isalpha(*text) && hlo_name_length(scanner->at) != length))
    return FALSE;
  scanner->at += length;
  return TRUE;
}

gboolean hlo_scan_expect(HloScanner *scanner, const char *text) {
  return hlo_scan_take(scanner, text) || hlo_scan_fail(scanner, _("expected “%s”"), text);
}

static const char *token_since(HloScanner *scanner, const char *start) {
  gsize length = scanner->at - start;
  if (length > PVA_MAX_STRING_BYTES) {
    scanner->at = start;
    fail(scanner, PVA_ERROR_LIMIT, _("this value is longer than 256 MB"), _("Dump without large constants."));
    return NULL;
  }
  return g_string_append_len(g_string_truncate(scanner->token, 0), start, length)->str;
}

const char *hlo_scan_name(HloScanner *scanner, const char *what) {
  hlo_scan_take(scanner, "%");
  const char *start = scanner->at;
  scanner->at += hlo_name_length(start);
  if (scanner->at > start)
    return token_since(scanner, start);
  hlo_scan_fail(scanner, _("expected %s"), what);
  return NULL;
}

static gboolean skip_string(HloScanner *scanner) {
  const char *at = scanner->at + 1;
  while (*(at += strcspn(at, "\"\\")) == '\\' && at[1])
    at += 2;
  if (*at != '"')
    return hlo_scan_fail(scanner, _("this string is never closed"));
  scanner->at = at + 1;
  return TRUE;
}

static gboolean skip_group(HloScanner *scanner) {
  static const char pairs[] = "()[]{}";
  char closers[PVA_MAX_NESTING];
  guint depth = 0;
  do {
    const char *bracket = *scanner->at ? strchr(pairs, *scanner->at) : NULL;
    if (*scanner->at == '"') {
      if (!skip_string(scanner))
        return FALSE;
    } else if (bracket && (bracket - pairs) % 2 == 0) {
      if (depth == PVA_MAX_NESTING)
        return hlo_scan_fail_nesting(scanner);
      closers[depth++] = bracket[1];
      scanner->at++;
    } else if (depth && *scanner->at == closers[depth - 1]) {
      depth--;
      scanner->at++;
    } else {
      return hlo_scan_fail(scanner, _("expected “%s”"), (char[]){depth ? closers[depth - 1] : '(', 0});
    }
    if (depth)
      scanner->at += strcspn(scanner->at, "()[]{}\"");
  } while (depth);
  return TRUE;
}

const char *hlo_scan_group(HloScanner *scanner) {
  hlo_scan_peek(scanner);
  const char *start = scanner->at;
  return skip_group(scanner) ? token_since(scanner, start) : NULL;
}

/* Up to a space or a comma outside brackets. */
static gboolean skip_word(HloScanner *scanner) {
  const char *start = scanner->at;
  while (*(scanner->at += strcspn(scanner->at, "()[]{}\", \t\n")) && strchr("([{\"", *scanner->at))
    if (!skip_group(scanner))
      return FALSE;
  return scanner->at > start || hlo_scan_fail(scanner, _("expected %s"), _("a value"));
}

const char *hlo_scan_value(HloScanner *scanner) {
  hlo_scan_peek(scanner);
  const char *start = scanner->at;
  return skip_word(scanner) ? token_since(scanner, start) : NULL;
}

/* Whether more of a value follows on this line, and not an attribute, an instruction, a comment or the like. */
static gboolean continues_value(const char *at) {
  if (*at == '{' || *at == '(')
    return TRUE;
  gsize length = hlo_name_length(at);
  const char *next = at + length + strspn(at + length, " \t");
  return length > 0 && *next != '=' && strncmp(at, "ROOT ", strlen("ROOT ")) != 0;
}

const char *hlo_scan_long_value(HloScanner *scanner) {
  static const char device_ids[] = ", device_ids=";
  if (hlo_scan_peek(scanner) == '"')
    return hlo_scan_string(scanner);
  const char *start = scanner->at;
  while (skip_word(scanner)) {
    const char *next = scanner->at + strspn(scanner->at, " \t");
    if (strncmp(start, "mesh[", strlen("mesh[")) == 0 && strncmp(next, device_ids, strlen(device_ids)) == 0)
      scanner->at = next + strlen(device_ids);
    else if (continues_value(next))
      scanner->at = next;
    else
      return token_since(scanner, start);
  }
  return NULL;
}

const char *hlo_scan_string(HloScanner *scanner) {
  GString *token = scanner->token;
  if (hlo_scan_peek(scanner) != '"')
    return hlo_scan_value(scanner);
  if (!hlo_scan_group(scanner))
    return NULL;
  g_autofree char *plain = g_strcompress(g_string_truncate(token, token->len - 1)->str + 1);
  return g_string_assign(token, plain)->str;
}

static gboolean append_array(HloScanner *scanner) {
  gsize length = hlo_name_length(scanner->at);
  if (length == 0 || scanner->at[length] != '[')
    return hlo_scan_fail(scanner, _("expected %s"), _("a shape such as f32[8,128]"));
  g_string_append_len(scanner->token, scanner->at, length + 1);
  scanner->at += length + 1;
  for (char next; (next = hlo_scan_peek(scanner)) && strchr("0123456789,<=?", next); scanner->at++)
    g_string_append_c(scanner->token, next);
  if (!hlo_scan_expect(scanner, "]"))
    return FALSE;
  g_string_append_c(scanner->token, ']');
  /* A brace can also open a computation's body. */
  const char *start = scanner->at;
  if (start[0] != '{' || !(g_ascii_isdigit(start[1]) || start[1] == ':' || start[1] == '}'))
    return TRUE;
  if (!skip_group(scanner))
    return FALSE;
  g_string_append_len(scanner->token, start, scanner->at - start);
  return TRUE;
}

static gboolean starts_buffer_type(const char *at) {
  return at[0] == 'b' && at[1] == '(';
}

gboolean hlo_scan_is_at_shape(HloScanner *scanner) {
  return hlo_scan_peek(scanner) == '(' || starts_buffer_type(scanner->at) ||
         scanner->at[hlo_name_length(scanner->at)] == '[';
}

static gboolean append_shape(HloScanner *scanner, guint depth) {
  if (hlo_scan_peek(scanner) != '(' && !starts_buffer_type(scanner->at))
    return append_array(scanner);
  /* "b(f32[8])" is an array that may be written to. */
  if (hlo_scan_take(scanner, "b"))
    return hlo_scan_expect(scanner, "(") && append_array(scanner) && hlo_scan_expect(scanner, ")");
  if (depth == PVA_MAX_NESTING)
    return hlo_scan_fail_nesting(scanner);
  scanner->at++;
  g_string_append_c(scanner->token, '(');
  for (gboolean is_first = TRUE; !hlo_scan_take(scanner, ")"); is_first = FALSE) {
    if (!is_first && !hlo_scan_expect(scanner, ","))
      return FALSE;
    g_string_append(scanner->token, is_first ? "" : ", ");
    if (!append_shape(scanner, depth + 1))
      return FALSE;
  }
  g_string_append_c(scanner->token, ')');
  return TRUE;
}

const char *hlo_scan_shape(HloScanner *scanner) {
  g_string_truncate(scanner->token, 0);
  return append_shape(scanner, 0) ? scanner->token->str : NULL;
}
