/* HLO text. */
#include "pva/formats/xla/hlo/clean.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/hlo/scanner.h"

#define KEYWORD "HloModule"
#define MAX_LITERAL_BYTES 200

typedef enum { FILE_NAMES, FUNCTION_NAMES, FILE_LOCATIONS, STACK_FRAMES, N_TABLES } Table;

typedef struct {
  HloScanner *scanner;
  HloModule *module;
  GHashTable *computations; /* a name to its id + 1 */
  GHashTable *instructions; /* the same, within the current computation */
  GArray *operands;         /* guint32: those of the instruction that is being read */
  gboolean is_printed;      /* by XLA, which always marks the entry */
} Parser;

/* A row of one of the tables: a text, or up to three numbers. */
typedef struct {
  const char *text;
  gint64 numbers[3];
} Row;

static const char *keep(Parser *parser, const char *text) {
  return pva_strings_keep(parser->module->strings, text);
}

static const char *keep_name(Parser *parser, const char *what) {
  return keep(parser, hlo_scan_name(parser->scanner, what));
}

/* Reads "key=". */
static const char *read_key(Parser *parser) {
  const char *key = keep_name(parser, _("the name of an attribute"));
  return key && hlo_scan_expect(parser->scanner, "=") ? key : NULL;
}

static gboolean starts_header(const char *keyword) {
  const char *name = keyword + strlen(KEYWORD);
  gsize gap = strspn(name, " \t");
  const char *end = name + gap + strspn(name + gap, "%");
  gsize length = hlo_name_length(end);
  end += length + strspn(end + length, ": \t");
  if (gap == 0 || length == 0)
    return FALSE;
  if (*end != ',')
    return !*end || *end == '\n' || *end == '\r' || g_str_has_prefix(end, "ENTRY ");
  end += 1 + strspn(end + 1, " \t\r\n");
  return end[hlo_name_length(end)] == '=';
}

static gboolean starts_line(const char *text, const char *at) {
  while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
    at--;
  return at == text || at[-1] == '\n';
}

/* Whether a computation's first line starts here: a name, then a brace or parameters. */
static gboolean starts_computation(const char *at) {
  at += strspn(at, " \t");
  if (strncmp(at, "ENTRY ", strlen("ENTRY ")) == 0)
    return TRUE;
  gboolean is_marked = *at == '%';
  gsize length = hlo_name_length(at + is_marked);
  const char *next = at + is_marked + length;
  next += strspn(next, " \t");
  const char *arrow = *next == '(' ? g_strstr_len(next, strcspn(next, "\n"), ") -> ") : NULL;
  return length && (arrow || (*next == '{' && (next[1] == '\n' || is_marked)));
}

static gpointer compile_instruction_pattern(gpointer unused) {
  return g_regex_new("^\\s*(?:ROOT )?%?[\\w.-]+ = \\(*(?:pred|token|[bcfsu]+\\d\\w*)\\[", G_REGEX_RAW, 0, NULL);
}

static gboolean starts_instruction(const char *at) {
  static GOnce once = G_ONCE_INIT;
  g_autofree char *line = g_strndup(at, 1000);
  return g_regex_match(g_once(&once, compile_instruction_pattern, NULL), line, 0, NULL);
}

/* Computations without a module around them. */
static const char *find_bare_computation(const char *line) {
  for (const char *end; (end = strchr(line, '\n')); line = end + 1)
    if (starts_computation(line) && starts_instruction(end))
      return line;
  return NULL;
}

/* Those that start a line, or else the first inside one. */
static GPtrArray *find_headers(const char *text) {
  GPtrArray *headers = g_ptr_array_new();
  const char *inside_line = NULL;
  for (const char *at = text; (at = strstr(at, KEYWORD)); at++) {
    if (!starts_header(at))
      continue;
    if (starts_line(text, at))
      g_ptr_array_add(headers, (gpointer)at);
    inside_line = inside_line ? inside_line : at;
  }
  if (headers->len == 0 && inside_line)
    g_ptr_array_add(headers, (gpointer)inside_line);
  return headers;
}

/* Where the nth module starts, below any lines of a log; or NULL. */
static const char *find_module(const char *text, guint nth) {
  g_autoptr(GPtrArray) headers = find_headers(text);
  if (headers->len > 0)
    return nth < headers->len ? headers->pdata[nth] : NULL;
  /* A paste may start at the first computation. */
  const char *entry = strstr(text, "ENTRY ");
  if (!entry || !starts_line(text, entry))
    return find_bare_computation(text);
  while (text < entry && !starts_computation(text))
    text += strcspn(text, "\n") + 1;
  return MIN(text, entry);
}

/* The attributes of a module or a computation. */
static gboolean read_outer_attributes(Parser *parser) {
  while (hlo_scan_take(parser->scanner, ",")) {
    const char *key = read_key(parser);
    const char *value = key ? hlo_scan_value(parser->scanner) : NULL;
    if (!value)
      return FALSE;
    parser->is_printed |= g_str_equal(key, "entry_computation_layout") || g_str_equal(key, "is_scheduled");
    if (g_str_equal(key, "replica_count"))
      parser->module->n_replicas = g_ascii_strtoll(value, NULL, 10);
    else if (g_str_equal(key, "num_partitions"))
      parser->module->n_partitions = g_ascii_strtoll(value, NULL, 10);
  }
  return TRUE;
}

static gboolean read_row(Parser *parser, Row *row) {
  static const struct {
    const char *key;
    guint column;
  } fields[] = {
      {"file_name_id", 0}, {"function_name_id", 1}, {"line", 2}, {"file_location_id", 0}, {"parent_frame_id", 1}};
  HloScanner *scanner = parser->scanner;
  if (!hlo_scan_take(scanner, "{"))
    return (row->text = keep(parser, hlo_scan_string(scanner))) != NULL;
  while (!hlo_scan_take(scanner, "}")) {
    const char *key = read_key(parser);
    const char *value = key ? hlo_scan_value(scanner) : NULL;
    if (!value)
      return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
      if (g_str_equal(key, fields[i].key))
        row->numbers[fields[i].column] = g_ascii_strtoll(value, NULL, 10);
  }
  return TRUE;
}

static Row row_numbered(const GArray *table, gint64 number) {
  return number > 0 && number <= table->len ? g_array_index(table, Row, number - 1) : (Row){0};
}

static void add_frames(HloModule *module, GArray *const *tables) {
  /* The first frame has no parent. Where it names itself, every parent is one too high. */
  gint64 excess = row_numbered(tables[STACK_FRAMES], 1).numbers[1] == 1;
  for (guint number = 1; number <= tables[STACK_FRAMES]->len; number++) {
    Row frame = row_numbered(tables[STACK_FRAMES], number);
    Row location = row_numbered(tables[FILE_LOCATIONS], frame.numbers[0]);
    hlo_module_add_frame(module, row_numbered(tables[FILE_NAMES], location.numbers[0]).text,
                         row_numbered(tables[FUNCTION_NAMES], location.numbers[1]).text, location.numbers[2],
                         pva_subtract(frame.numbers[1], excess));
  }
}

static gboolean read_tables(Parser *parser) {
  static const char *const titles[N_TABLES] = {"FileNames", "FunctionNames", "FileLocations", "StackFrames"};
  HloScanner *scanner = parser->scanner;
  GArray *tables[N_TABLES];
  gboolean is_present = FALSE;
  for (guint t = 0; t < N_TABLES; t++) {
    tables[t] = g_array_new(FALSE, FALSE, sizeof(Row));
    if (scanner->error || !hlo_scan_take(scanner, titles[t]))
      continue;
    is_present = TRUE;
    for (Row row = {0}; g_ascii_isdigit(hlo_scan_peek(scanner)) && hlo_scan_name(scanner, "") && read_row(parser, &row);
         row = (Row){0})
      g_array_append_val(tables[t], row);
  }
  if (is_present && parser->module->frames->len == 0)
    add_frames(parser->module, tables);
  for (guint t = 0; t < N_TABLES; t++)
    g_array_unref(tables[t]);
  return !scanner->error;
}

static gboolean read_metadata(Parser *parser, HloInstruction *instruction) {
  HloScanner *scanner = parser->scanner;
  if (!hlo_scan_expect(scanner, "{"))
    return FALSE;
  while (!hlo_scan_take(scanner, "}")) {
    const char *key = read_key(parser);
    const char *value = key ? hlo_scan_string(scanner) : NULL;
    if (!value)
      return FALSE;
    if (g_str_equal(key, "op_name"))
      instruction->op_name = keep(parser, value);
    else if (g_str_equal(key, "op_type"))
      instruction->op_type = keep(parser, value);
    else if (g_str_equal(key, "source_file"))
      instruction->source_file = keep(parser, value);
    else if (g_str_equal(key, "source_line"))
      instruction->source_line = g_ascii_strtoull(value, NULL, 10);
    else if (g_str_equal(key, "stack_frame_id"))
      instruction->frame = g_ascii_strtoull(value, NULL, 10);
    else
      hlo_module_add_attribute(parser->module, key, value);
    hlo_scan_take(scanner, ",");
  }
  return TRUE;
}

/* The id that a table has for the next name, or PVA_NONE. */
static guint32 read_reference(Parser *parser, GHashTable *table, const char *what) {
  HloScanner *scanner = parser->scanner;
  hlo_scan_peek(scanner);
  const char *start = scanner->at;
  const char *name = hlo_scan_name(scanner, what);
  guint32 id = name ? GPOINTER_TO_UINT(g_hash_table_lookup(table, name)) - 1 : PVA_NONE;
  if (name && id == PVA_NONE) {
    scanner->at = *scanner->at ? start : scanner->at;
    hlo_scan_fail(scanner, _("“%.200s” is not defined above"), name);
  }
  return id;
}

static gboolean read_calls(Parser *parser, PvaCallKind kind) {
  HloScanner *scanner = parser->scanner;
  gboolean is_list = hlo_scan_take(scanner, "{");
  if (is_list && hlo_scan_take(scanner, "}"))
    return TRUE;
  do {
    guint32 callee = read_reference(parser, parser->computations, _("the name of a computation"));
    if (callee == PVA_NONE)
      return FALSE;
    if (!hlo_module_add_call(parser->module, callee, kind))
      return hlo_scan_fail_nesting(scanner);
  } while (is_list && hlo_scan_take(scanner, ","));
  return !is_list || hlo_scan_expect(scanner, "}");
}

static gboolean read_attribute(Parser *parser, HloInstruction *instruction) {
  static const char *const call_keys[] = {"calls",
                                          "to_apply",
                                          "body",
                                          "select",
                                          "true_computation",
                                          "false_computation",
                                          "scatter",
                                          "branch_computations",
                                          "called_computations",
                                          NULL};
  const char *key = read_key(parser);
  if (!key)
    return FALSE;
  if (g_str_equal(key, "metadata"))
    return read_metadata(parser, instruction);
  if (g_str_equal(key, "condition"))
    return read_calls(parser, PVA_CALL_CONDITION);
  if (g_strv_contains(call_keys, key))
    return read_calls(parser, hlo_call_kind(instruction->opcode));
  const char *value = hlo_scan_long_value(parser->scanner);
  if (value)
    hlo_module_add_attribute(parser->module, key, value);
  return value != NULL;
}

/* What a parameter or a constant has in place of operands. */
static gboolean read_literal(Parser *parser, const char *key) {
  GString *token = parser->scanner->token;
  if (!hlo_scan_group(parser->scanner))
    return FALSE;
  g_string_truncate(token, token->len - 1);
  if (token->len > MAX_LITERAL_BYTES)
    g_string_append(g_string_truncate(token, MAX_LITERAL_BYTES), "…");
  hlo_module_add_attribute(parser->module, key, g_strstrip(token->str + 1));
  return TRUE;
}

/* The "#1" of "%state#1" stands for a get-tuple-element that is not printed. Returns its id, or PVA_NONE. */
static guint32 read_element(Parser *parser, guint32 tuple) {
  HloScanner *scanner = parser->scanner;
  HloModule *module = parser->module;
  char *end = (char *)++scanner->at;
  guint64 index = g_ascii_isdigit(*end) ? g_ascii_strtoull(end, &end, 10) : G_MAXUINT64;
  const HloShape *shape = hlo_shape_member(hlo_instruction(module, tuple)->shape, index);
  if (!shape) {
    hlo_scan_fail(scanner, _("expected %s"), _("the number of an element of that tuple"));
    return PVA_NONE;
  }
  scanner->at = end;
  g_autofree char *name = g_strdup_printf("%s#%u", hlo_instruction(module, tuple)->name, (guint)index);
  if (!g_hash_table_contains(parser->instructions, name)) {
    const char *kept = hlo_module_add_instruction(module, name, "get-tuple-element", shape)->name;
    hlo_module_add_operand(module, tuple);
    hlo_module_add_attribute(module, "index", strrchr(name, '#') + 1);
    g_hash_table_insert(parser->instructions, (gpointer)kept, GUINT_TO_POINTER(module->instructions->len));
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(parser->instructions, name)) - 1;
}

static gboolean read_operands(Parser *parser) {
  HloScanner *scanner = parser->scanner;
  if (!hlo_scan_expect(scanner, "("))
    return FALSE;
  if (hlo_scan_take(scanner, ")"))
    return TRUE;
  do {
    if (hlo_scan_is_at_shape(scanner) && !hlo_scan_shape(scanner))
      return FALSE;
    guint32 operand = read_reference(parser, parser->instructions, _("the name of an operand"));
    while (operand != PVA_NONE && *scanner->at == '#')
      operand = read_element(parser, operand);
    if (operand == PVA_NONE)
      return FALSE;
    g_array_append_val(parser->operands, operand);
  } while (hlo_scan_take(scanner, ","));
  return hlo_scan_expect(scanner, ")");
}

static gboolean read_instruction(Parser *parser) {
  HloScanner *scanner = parser->scanner;
  hlo_scan_peek(scanner);
  const char *start = scanner->at;
  const char *name = keep_name(parser, _("an instruction, or “}”"));
  if (!name || !hlo_scan_expect(scanner, "="))
    return FALSE;
  if (g_hash_table_contains(parser->instructions, name)) {
    scanner->at = start;
    return hlo_scan_fail(scanner, _("“%.200s” is defined twice"), name);
  }
  const HloShape *shape = hlo_scan_shape(scanner) ? hlo_shapes_get(parser->module->shapes, scanner->token->str) : NULL;
  const char *opcode = shape ? keep_name(parser, _("an opcode")) : NULL;
  if (!opcode)
    return FALSE;
  const char *literal = g_str_equal(opcode, "parameter") ? "number" : g_str_equal(opcode, "constant") ? "value" : NULL;
  g_array_set_size(parser->operands, 0);
  if ((!literal || hlo_scan_peek(scanner) != '(') && !read_operands(parser))
    return FALSE;
  HloInstruction *instruction = hlo_module_add_instruction(parser->module, name, opcode, shape);
  for (guint n = 0; n < parser->operands->len; n++)
    hlo_module_add_operand(parser->module, g_array_index(parser->operands, guint32, n));
  if (literal && !read_literal(parser, literal))
    return FALSE;
  g_hash_table_insert(parser->instructions, (gpointer)name, GUINT_TO_POINTER(parser->module->instructions->len));
  while (hlo_scan_take(scanner, ","))
    if (!read_attribute(parser, instruction))
      return FALSE;
  return TRUE;
}

static gboolean read_computation(Parser *parser) {
  HloScanner *scanner = parser->scanner;
  gboolean is_entry = hlo_scan_take(scanner, "ENTRY");
  const char *name = keep_name(parser, _("the name of a computation"));
  if (!name)
    return FALSE;
  if (hlo_scan_peek(scanner) == '(' &&
      !(hlo_scan_group(scanner) && hlo_scan_expect(scanner, "->") && hlo_scan_shape(scanner)))
    return FALSE;
  if (!hlo_scan_expect(scanner, "{"))
    return FALSE;
  g_hash_table_remove_all(parser->instructions);
  guint32 root = PVA_NONE;
  do {
    gboolean is_root = hlo_scan_take(scanner, "ROOT");
    if (!hlo_scan_advance(scanner) || !read_instruction(parser))
      return FALSE;
    root = is_root ? parser->module->instructions->len - 1 : root;
  } while (!hlo_scan_take(scanner, "}"));
  guint32 id = hlo_module_end_computation(parser->module, name, root);
  g_hash_table_insert(parser->computations, (gpointer)name, GUINT_TO_POINTER(id + 1));
  if (is_entry)
    parser->module->entry = id;
  return read_outer_attributes(parser);
}

static gboolean read_module(Parser *parser) {
  HloScanner *scanner = parser->scanner;
  HloModule *module = parser->module;
  if (hlo_scan_take(scanner, KEYWORD)) {
    module->name = keep_name(parser, _("the name of the module"));
    hlo_scan_take(scanner, ":");
  }
  if (!read_outer_attributes(parser) || !read_tables(parser))
    return FALSE;
  /* Once the entry has been read, whatever is not a computation is the rest of the log. */
  do {
    if (!read_computation(parser) || !read_tables(parser))
      return FALSE;
  } while (hlo_scan_peek(scanner) && (module->entry == PVA_NONE || starts_computation(scanner->at)));
  module->is_entry_guessed = module->entry == PVA_NONE && module->computations->len > 1;
  if (module->entry == PVA_NONE && parser->is_printed)
    return hlo_scan_fail(scanner, _("expected %s"), _("the ENTRY computation"));
  hlo_module_finish(module);
  return TRUE;
}

gboolean hlo_text_has_module(const char *original) {
  g_autofree char *text = hlo_text_clean(original);
  return find_module(text, 0) != NULL;
}

static void clear_header(gpointer header) {
  g_free(((HloHeader *)header)->name);
}

GArray *hlo_text_list_modules(const char *original) {
  g_autofree char *text = hlo_text_clean(original);
  g_autoptr(GPtrArray) starts = find_headers(text);
  GArray *headers = g_array_new(FALSE, FALSE, sizeof(HloHeader));
  g_array_set_clear_func(headers, clear_header);
  for (guint n = 0; n < starts->len; n++) {
    const char *start = starts->pdata[n];
    const char *name = start + strlen(KEYWORD);
    name += strspn(name, " \t%");
    const char *end = n + 1 < starts->len ? starts->pdata[n + 1] : start + strlen(start);
    while (end > start && end[-1] != '}')
      end--;
    HloHeader header = {g_strndup(name, hlo_name_length(name)), end - start};
    g_array_append_val(headers, header);
  }
  return headers;
}

HloModule *hlo_parse_text(const char *name, const char *original, guint nth, GError **error) {
  g_autofree char *text = hlo_text_clean(original);
  const char *start = find_module(text, nth);
  if (!start) {
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             text[strspn(text, " \t\n")]
                 ? _("“%s” has no line that starts with HloModule. Save the whole module, from that line on.")
                 : _("“%s” is empty. Copy or dump it again."),
             name);
    return NULL;
  }
  g_auto(HloScanner) scanner = hlo_scanner_start(name, text);
  g_autoptr(HloModule) module = hlo_module_new();
  g_autoptr(GHashTable) computations = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) instructions = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(guint32));
  scanner.at = start;
  if (!read_module(&(Parser){&scanner, module, computations, instructions, operands})) {
    g_propagate_error(error, g_steal_pointer(&scanner.error));
    return NULL;
  }
  return g_steal_pointer(&module);
}
