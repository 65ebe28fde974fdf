#include "pva/formats/xla/hlo/scanner.h"

#include "pva/io/text-file.h"

#define MAX_LOG_PREFIX 200

/* The length of "I0412 10:03:11.52 4711 dump.cc:91] " at the start of a line, or 0. */
static gsize log_prefix_length(const char *line) {
  for (gsize i = 0; g_ascii_isalnum(*line) && i < MAX_LOG_PREFIX && line[i] && !strchr("\r\n\"=", line[i]); i++) {
    if (line[i] != '.' || strncmp(line + i, ".cc:", 4) != 0)
      continue;
    gsize end = i + 4 + strspn(line + i + 4, "0123456789");
    return line[end] == ']' ? end + 1 : 0;
  }
  return 0;
}

static char *without_colours(const char *in) {
  GString *text = g_string_sized_new(strlen(in));
  for (const char *escape; (escape = strstr(in, "\033["));) {
    g_string_append_len(text, in, escape - in);
    in = escape + 2 + strspn(escape + 2, "0123456789;");
    in += *in == 'm';
  }
  return g_string_free(g_string_append(text, in), FALSE);
}

char *hlo_text_clean(const char *original) {
  char *text = without_colours(original);
  char *out = text;
  for (char *in = text; *in; in++) {
    if (out == text || out[-1] == '\n')
      memset(in, ' ', log_prefix_length(in));
    if (*in == '\r') {
      in += strspn(in, "\r") == 2 && in[2] == '\n' ? 2 : in[1] == '\n';
      *out++ = '\n';
    } else if (in[0] == '\xc2' && in[1] == '\xa0') {
      in++;
      *out++ = ' ';
    } else {
      *out++ = *in;
    }
  }
  *out = 0;
  return text;
}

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

const char *hlo_scan_value(HloScanner *scanner) {
  hlo_scan_peek(scanner);
  const char *start = scanner->at;
  for (;;) {
    scanner->at += strcspn(scanner->at, "()[]{}\", \t\n");
    /* A space ends a value, except in "mesh['x'=2] {'x'}". */
    if (scanner->at > start && scanner->at[-1] == ']' && scanner->at[0] == ' ' && scanner->at[1] == '{')
      scanner->at++;
    if (!*scanner->at || !strchr("([{\"", *scanner->at))
      break;
    if (!skip_group(scanner))
      return NULL;
  }
  if (scanner->at > start)
    return token_since(scanner, start);
  hlo_scan_fail(scanner, _("expected %s"), _("a value"));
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

static gboolean append_array(HloScanner *scanner, GString *layout) {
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
  if (layout)
    g_string_append_len(layout, start, scanner->at - start);
  return TRUE;
}

static gboolean append_shape(HloScanner *scanner, GString *layout, guint depth) {
  if (hlo_scan_peek(scanner) != '(')
    return append_array(scanner, layout);
  if (depth == PVA_MAX_NESTING)
    return hlo_scan_fail_nesting(scanner);
  scanner->at++;
  g_string_append_c(scanner->token, '(');
  for (gboolean is_first = TRUE; !hlo_scan_take(scanner, ")"); is_first = FALSE) {
    if (!is_first && !hlo_scan_expect(scanner, ","))
      return FALSE;
    g_string_append(scanner->token, is_first ? "" : ", ");
    if (!append_shape(scanner, NULL, depth + 1))
      return FALSE;
  }
  g_string_append_c(scanner->token, ')');
  return TRUE;
}

const char *hlo_scan_shape(HloScanner *scanner, GString *layout) {
  g_string_truncate(scanner->token, 0);
  if (layout)
    g_string_truncate(layout, 0);
  return append_shape(scanner, layout, 0) ? scanner->token->str : NULL;
}
