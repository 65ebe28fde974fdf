#include "pva/formats/xla/hlo/dot-label.h"

#include "pva/formats/xla/hlo/flops.h"
#include "pva/formats/xla/hlo/scanner.h"

static gsize append_entity(GString *text, const char *at) {
  static const char *const entities[][2] = {{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}};
  for (guint i = 0; i < G_N_ELEMENTS(entities); i++)
    if (strncmp(at, entities[i][0], strlen(entities[i][0])) == 0) {
      g_string_append(text, entities[i][1]);
      return strlen(entities[i][0]);
    }
  g_string_append_c(text, *at);
  return 1;
}

GStrv hlo_label_lines(const char *html) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *at = html ? html : ""; *at;) {
    if (*at != '<') {
      at += append_entity(text, at);
      continue;
    }
    g_string_append(text, strncmp(at, "<br", strlen("<br")) == 0 ? "\n" : "");
    at += strcspn(at, ">");
    at += *at == '>';
  }
  return g_strsplit(text->str, "\n", -1);
}

/* The shape that the text starts with, or NULL. `rest` gets what follows it. XLA cuts a long tuple short. */
static char *read_shape(const char *text, const char **rest) {
  g_auto(HloScanner) scanner = hlo_scanner_start("", text);
  const char *shape = hlo_scan_shape(&scanner);
  *rest = scanner.at + strspn(scanner.at, " ");
  return g_strdup(shape ? shape : *text == '(' ? "(…)" : NULL);
}

/* "tuple-element 1 of while.3 f32[8]" or "f32[] 0.5". */
static void add_operand(HloLabel *label, guint32 slot, const char *text) {
  HloInlineOperand operand = {slot};
  gboolean is_element = g_str_has_prefix(text, "tuple-element ");
  if (is_element) {
    operand.index = g_ascii_strtoll(text + strlen("tuple-element "), NULL, 10);
    for (guint word = 0; word < 4; word++) {
      text += strcspn(text, " ");
      text += *text == ' ';
    }
  } else if (g_str_has_prefix(text, "constant ")) {
    text = strrchr(text, ' ') + 1;
  }
  const char *rest;
  operand.shape = read_shape(text, &rest);
  operand.value = is_element || !operand.shape ? NULL : g_strdup(rest);
  if (operand.shape)
    g_array_append_val(label->operands, operand);
}

static void add_attribute(HloLabel *label, const char *key, const char *value) {
  g_ptr_array_add(label->attributes, g_strdup(key));
  g_ptr_array_add(label->attributes, g_strdup(value));
}

static void add_attributes(HloLabel *label, const char *line) {
  g_auto(HloScanner) scanner = hlo_scanner_start("", line);
  do {
    g_autofree char *key = g_strdup(hlo_scan_name(&scanner, ""));
    const char *value = key && hlo_scan_take(&scanner, "=") ? hlo_scan_string(&scanner) : NULL;
    if (!value)
      return;
    add_attribute(label, key, value);
  } while (hlo_scan_take(&scanner, ","));
}

static void read_line(HloLabel *label, const char *line) {
  gsize word = hlo_name_length(line);
  const char *rest;
  if (g_str_has_prefix(line, "operand ") && strstr(line, "= "))
    add_operand(label, g_ascii_strtoull(line + word, NULL, 10), strstr(line, "= ") + 2);
  else if (g_str_has_prefix(line, "tuple-element "))
    add_operand(label, 0, line);
  else if (g_str_has_prefix(line, "Subcomputation: "))
    add_attribute(label, "to_apply", line + word + 2);
  else if (line[word] == '=')
    add_attributes(label, line);
  else if (word && !line[word] && !label->opcode)
    label->opcode = g_strdup(line);
  else if (!label->shape)
    label->shape = read_shape(line, &rest);
}

static void clear_operand(gpointer data) {
  HloInlineOperand *operand = data;
  g_free(operand->shape);
  g_free(operand->value);
}

void hlo_label_parse(HloLabel *label, GStrv lines) {
  const char *title = *lines ? *lines : "";
  *label = (HloLabel){.attributes = g_ptr_array_new_with_free_func(g_free),
                      .operands = g_array_new(FALSE, FALSE, sizeof(HloInlineOperand)),
                      .parameter = PVA_NONE};
  g_array_set_clear_func(label->operands, clear_operand);
  if (g_str_has_prefix(title, "Parameter ")) {
    const char *number = title + strlen("Parameter ");
    label->name = g_strconcat("parameter.", number, NULL);
    label->opcode = g_strdup("parameter");
    label->parameter = g_ascii_strtoull(number, NULL, 10);
    add_attribute(label, "number", number);
  } else if (g_str_has_prefix(title, "Fused expression for ")) {
    label->name = g_strdup(title + strlen("Fused expression for "));
    label->opcode = g_strdup("fusion");
  } else {
    label->name = g_strdup(title);
  }
  for (guint i = 1; *lines && lines[i]; i++)
    read_line(label, lines[i]);
  /* The opcode is left out where the name starts with it. */
  if (!label->opcode)
    label->opcode =
        hlo_opcode_prefix(title) ? g_strdup(hlo_opcode_prefix(title)) : g_strndup(title, strcspn(title, "."));
}

void hlo_label_clear(HloLabel *label) {
  g_free(label->name);
  g_free(label->opcode);
  g_free(label->shape);
  g_ptr_array_unref(label->attributes);
  g_array_unref(label->operands);
}

/* "model.py:loss:89:16", or in older versions "source: model.py:89". Returns `parent` for any other line. */
static guint32 add_frame(HloModule *module, const char *line, guint32 parent, GHashTable *frames) {
  g_autofree char *key = g_strdup_printf("%u %s", parent, line);
  guint32 frame = GPOINTER_TO_UINT(g_hash_table_lookup(frames, key));
  if (frame)
    return frame;
  g_autoptr(GMatchInfo) match = NULL;
  g_autoptr(GRegex) pattern = g_regex_new("^(?|source: (.*)():(\\d+)|(.*):([^:]*):(\\d+):\\d+)$", G_REGEX_RAW, 0, NULL);
  if (!g_regex_match(pattern, line, 0, &match))
    return parent;
  g_auto(GStrv) parts = g_match_info_fetch_all(match);
  frame = hlo_module_add_frame(module, parts[1], parts[2], g_ascii_strtoll(parts[3], NULL, 10), parent);
  g_hash_table_insert(frames, g_steal_pointer(&key), GUINT_TO_POINTER(frame));
  return frame;
}

void hlo_tooltip_apply(HloModule *module, HloInstruction *instruction, const char *tooltip, GHashTable *frames) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *at = tooltip ? tooltip : ""; *at;)
    at += append_entity(text, at);
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", PVA_MAX_NESTING);
  for (guint i = g_strv_length(lines); i-- > 0;) {
    const char *line = g_strstrip(lines[i]);
    guint32 caller = instruction->frame;
    if (g_str_has_prefix(line, "op_type: "))
      instruction->op_type = pva_strings_keep(module->strings, line + strlen("op_type: "));
    else if (strchr(line, ':'))
      instruction->frame = add_frame(module, line, caller, frames);
    if (i == 0 && *line && instruction->frame == caller)
      instruction->op_name = pva_strings_keep(module->strings, line);
  }
}
