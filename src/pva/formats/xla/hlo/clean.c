#include "pva/formats/xla/hlo/clean.h"

#define KEYWORD "HloModule "
#define MAX_PREFIX_BYTES 300
#define MAX_PREFIX_CANDIDATES 100
#define DIGITS "0123456789"

static char *without_colours(const char *in) {
  GString *text = g_string_sized_new(strlen(in));
  for (const char *escape; (escape = strstr(in, "\033["));) {
    g_string_append_len(text, in, escape - in);
    in = escape + 2 + strspn(escape + 2, DIGITS ";");
    in += *in == 'm';
  }
  return g_string_free(g_string_append(text, in), FALSE);
}

/* The straight form of a typographic quote at the start of `text`, or 0. */
static char straight_quote(const char *text) {
  if (text[0] != '\xe2' || text[1] != '\x80')
    return 0;
  return text[2] == '\x9c' || text[2] == '\x9d' ? '"' : text[2] == '\x98' || text[2] == '\x99' ? '\'' : 0;
}

/* In place. Typographic quotes between straight ones are part of a name, and stay. */
static void replace_characters(char *text) {
  char *out = text;
  gboolean is_quoted = FALSE;
  for (const char *in = text; *in; in++) {
    if (*in == '\r' || *in == '\n') {
      if (*in == '\r')
        in += in[1] == '\r' && in[2] == '\n' ? 2 : in[1] == '\n';
      *out++ = '\n';
      is_quoted = FALSE;
    } else if (in[0] == '\xc2' && in[1] == '\xa0') {
      in++;
      *out++ = ' ';
    } else if (!is_quoted && straight_quote(in)) {
      *out++ = straight_quote(in);
      in += 2;
    } else {
      is_quoted ^= *in == '"' && (out == text || out[-1] != '\\');
      *out++ = *in;
    }
  }
  *out = 0;
}

/* In place: 'HloModule m\n…', as Python's repr() and JSON write it. */
static void unquote_modules(char *text) {
  for (char *at = text; (at = strstr(at, KEYWORD)); at++) {
    char quote = at > text ? at[-1] : 0;
    if (quote != '"' && quote != '\'')
      continue;
    char *end = at;
    while (*end && *end != quote && *end != '\n')
      end += *end == '\\' && end[1] && end[1] != '\n' ? 2 : 1;
    g_autofree char *literal = g_strndup(at, end - at - (end[-1] == '\\' && *end != quote));
    if (strstr(literal, "\\n")) {
      g_autofree char *plain = g_strcompress(literal);
      at[-1] = '\n';
      memset(at, ' ', end - at + (*end == quote));
      for (const char *in = plain; *in; in++)
        *at++ = *in;
    }
    at = end - 1;
  }
}

/* Where the line's copy of `prefix` ends, or NULL if it has none. Numbers and spacing may differ. */
static char *skip_prefix(char *line, const char *prefix) {
  while (*(prefix += strspn(prefix, " \t"))) {
    line += strspn(line, " \t");
    if (g_ascii_isdigit(*prefix) && g_ascii_isdigit(*line)) {
      prefix += strspn(prefix, DIGITS);
      line += strspn(line, DIGITS);
    } else if (*line++ != *prefix++) {
      return NULL;
    }
  }
  return line;
}

/* What precedes a word with which XLA starts a line is a prefix, if the next line has it too. NULL without the word. */
static char *find_prefix_before(char *text, const char *word) {
  char *at = text;
  for (guint n = 0; n < MAX_PREFIX_CANDIDATES && (at = strstr(at, word)); n++, at++) {
    const char *line = at;
    while (line > text && line[-1] != '\n' && at - line <= MAX_PREFIX_BYTES)
      line--;
    char *end = strchr(at, '\n');
    if (!end || at - line > MAX_PREFIX_BYTES)
      continue;
    g_autofree char *prefix = g_strstrip(g_strndup(line, at - line));
    if (skip_prefix(end + 1, prefix))
      return g_steal_pointer(&prefix);
  }
  return NULL;
}

static void blank_prefixes(char *text) {
  static const char *const words[] = {"ENTRY ", "allocation 0: ", "InstructionSequence:", "ROOT ", KEYWORD};
  g_autofree char *prefix = NULL;
  for (guint i = 0; !prefix && i < G_N_ELEMENTS(words); i++)
    prefix = find_prefix_before(text, words[i]);
  for (char *line = text; prefix && *prefix && *line; line += *line == '\n') {
    char *end = skip_prefix(line, prefix);
    if (end)
      memset(line, ' ', end - line);
    line += strcspn(line, "\n");
  }
}

char *hlo_text_clean(const char *original) {
  char *text = without_colours(original);
  replace_characters(text);
  unquote_modules(text);
  blank_prefixes(text);
  return text;
}
