/* The buffer assignment as text: a section of allocations, then the schedule and the live ranges. */
#include "pva/formats/xla/hlo/clean.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/hlo/scanner.h"

typedef struct Parser Parser;
typedef gboolean (*LineReader)(Parser *parser, const char *line);

struct Parser {
  HloScanner *scanner; /* at the start of the line's text */
  const HloModule *module;
  HloAssignment *assignment;
  GHashTable *buffers; /* a name to its id + 1 */
  LineReader section;
};

/* The number that follows `label` in the line, or missing. */
static gint64 number_after(const char *line, const char *label) {
  const char *at = strstr(line, label);
  return at && g_ascii_isdigit(at[strlen(label)]) ? g_ascii_strtoll(at + strlen(label), NULL, 10) : PVA_MISSING;
}

/* "name{}" and "name" are the same buffer. */
static char *copy_buffer_name(const char *text) {
  text += *text == '%';
  gsize length = hlo_name_length(text);
  if (text[length] == '{' && text[length + 1] != '}')
    length += strcspn(text + length, "}") + 1;
  return g_strndup(text, length);
}

static guint32 find_instruction(const Parser *parser, const char *text) {
  text += *text == '%';
  g_autofree char *name = g_strndup(text, hlo_name_length(text));
  return hlo_module_find(parser->module, name);
}

static HloAllocation describe_allocation(const char *line) {
  static const struct {
    const char *mark;
    HloPurpose purpose;
  } marks[] = {{", parameter ", HLO_PARAMETER},
               {", constant", HLO_CONSTANT},
               {", thread-local", HLO_THREAD_LOCAL},
               {", maybe-live-out", HLO_OUTPUT}};
  HloPurpose purpose = HLO_TEMPORARY;
  for (guint i = G_N_ELEMENTS(marks); i-- > 0;)
    purpose = strstr(line, marks[i].mark) ? marks[i].purpose : purpose;
  return (HloAllocation){purpose, strstr(line, ", maybe-live-out") != NULL, number_after(line, " size "),
                         MAX(number_after(line, ", color "), 0)};
}

GArray *hlo_text_list_allocations(const char *original) {
  GArray *allocations = g_array_new(FALSE, FALSE, sizeof(HloAllocation));
  g_autofree char *text = hlo_text_clean(original);
  for (char *at = text; *(at += strspn(at, " \t\n")); at += strcspn(at, "\n")) {
    g_autofree char *line =
        strncmp(at, "allocation ", strlen("allocation ")) == 0 ? g_strndup(at, strcspn(at, "\n")) : NULL;
    if (line && pva_is_plausible(describe_allocation(line).bytes))
      g_array_append_vals(allocations, (HloAllocation[]){describe_allocation(line)}, 1);
  }
  return allocations;
}

static gboolean read_allocation(Parser *parser, const char *line) {
  return hlo_assignment_allocate(parser->assignment, describe_allocation(line)) ||
         hlo_scan_fail(parser->scanner, _("this allocation has no believable size"));
}

/* "value: <87 dot.5{0} (phi) @0> (size=4096,offset=0): f32[8,128]" */
static gboolean read_value(Parser *parser, const char *line) {
  const char *at = line + strcspn(line, "<");
  at += strspn(at, "<0123456789");
  at += strspn(at, " \t");
  g_autofree char *name = copy_buffer_name(at);
  HloAssignment *assignment = parser->assignment;
  if (!hlo_assignment_place(assignment, name, find_instruction(parser, at), number_after(line, "offset="),
                            number_after(line, "size=")))
    return hlo_scan_fail(parser->scanner, _("this value has no size and offset inside its allocation"));
  g_hash_table_insert(parser->buffers, (gpointer)hlo_buffer(assignment, assignment->buffers->len - 1)->name,
                      GUINT_TO_POINTER(assignment->buffers->len));
  return TRUE;
}

static gboolean read_allocations(Parser *parser, const char *line) {
  if (g_str_has_prefix(line, "allocation "))
    return read_allocation(parser, line);
  /* A second list repeats the values of other colours, without their places. */
  if (g_str_has_prefix(line, "value:") && !strstr(line, "> (color="))
    return read_value(parser, line);
  gint64 total = number_after(line, "Total bytes used: ");
  if (total == PVA_MISSING)
    return TRUE;
  parser->section = NULL;
  return total == parser->assignment->bytes ||
         hlo_scan_fail(parser->scanner, _("the allocations above add up to %s instead"),
                       pva_exact(PVA_UNIT_BYTES, parser->assignment->bytes).text);
}

/* "6:dot.5" */
static gboolean read_step(Parser *parser, const char *line) {
  char *end;
  GArray *steps = parser->assignment->steps;
  if (g_ascii_strtoull(line, &end, 10) != steps->len || *end != ':')
    return hlo_scan_fail(parser->scanner, _("expected step %u of the schedule"), steps->len);
  guint32 instruction = find_instruction(parser, end + 1);
  g_array_append_val(steps, instruction);
  return TRUE;
}

/* "dot.5{}:6-15", both ends included. */
static gboolean read_range(Parser *parser, const char *line) {
  gint64 first = number_after(line, "}:");
  if (g_str_has_prefix(line, "Live ranges at ")) {
    parser->section = NULL;
    return TRUE;
  }
  if (!strchr(line, '{'))
    return TRUE;
  gint64 last = first == PVA_MISSING ? first : number_after(strstr(line, "}:"), "-");
  if (last == PVA_MISSING)
    return hlo_scan_fail(parser->scanner, _("expected %s"), _("a live range such as 6-15"));
  g_autofree char *name = copy_buffer_name(line);
  guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(parser->buffers, name)) - 1;
  gint64 n_steps = parser->assignment->steps->len;
  if (id != PVA_NONE && first < n_steps && first <= last)
    hlo_buffer(parser->assignment, id)->live = (PvaRange){first, MIN(last, n_steps - 1) + 1};
  return TRUE;
}

static gboolean read_line(Parser *parser, const char *line) {
  if (parser->section == read_allocations)
    return read_allocations(parser, line);
  if (g_str_has_prefix(line, "InstructionSequence:"))
    parser->section = read_step;
  else if (g_str_has_prefix(line, "BufferLiveRange:"))
    parser->section = read_range;
  else if (parser->section && *line)
    return parser->section(parser, line);
  return TRUE;
}

/* Whether some instruction that always has a buffer of its own has had none. */
static gboolean lacks_buffers(const Parser *parser) {
  static const char *const opcodes[] = {"fusion", "dot", "convolution", "copy", "custom-call", NULL};
  const HloModule *module = parser->module;
  g_autofree guint8 *has_buffer = g_new0(guint8, module->instructions->len);
  for (guint32 id = 0; id < parser->assignment->buffers->len; id++)
    if (hlo_buffer(parser->assignment, id)->instruction != PVA_NONE)
      has_buffer[hlo_buffer(parser->assignment, id)->instruction] = TRUE;
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const HloInstruction *instruction = hlo_instruction(module, id);
    gboolean is_argument = instruction->computation == module->entry && hlo_is(instruction, "parameter");
    if (!has_buffer[id] && hlo_is_scheduled(module, id) &&
        (is_argument || g_strv_contains(opcodes, instruction->opcode)))
      return TRUE;
  }
  return parser->assignment->allocations->len == 0;
}

/* Whether some buffer of the schedule has had no live range. */
static gboolean lacks_ranges(const Parser *parser) {
  for (guint32 id = 0; id < parser->assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(parser->assignment, id);
    if (buffer->live.end == 0 && buffer->instruction != PVA_NONE &&
        hlo_is_scheduled(parser->module, buffer->instruction))
      return TRUE;
  }
  return FALSE;
}

static gboolean read_lines(Parser *parser) {
  HloScanner *scanner = parser->scanner;
  while (*(scanner->at += strspn(scanner->at, " \t\n"))) {
    gsize length = strcspn(scanner->at, "\n");
    if (!hlo_scan_advance(scanner) ||
        !read_line(parser, g_string_append_len(g_string_truncate(scanner->token, 0), scanner->at, length)->str))
      return FALSE;
    scanner->at += length;
  }
  /* Newer versions state the total in another file. */
  if (parser->section == read_allocations && lacks_buffers(parser))
    return hlo_scan_fail(scanner, _("expected %s"), _("further allocations"));
  if (parser->section == read_range && lacks_ranges(parser))
    return hlo_scan_fail(scanner, _("expected %s"), _("a live range such as 6-15"));
  /* Older versions end with the ranges, newer ones go on to the peak; none ends inside the schedule. */
  return parser->section != read_step || hlo_scan_fail(scanner, _("expected “%s”"), "BufferLiveRange");
}

static gboolean parse(const char *name, const char *original, const HloModule *module, HloAssignment *assignment,
                      LineReader first_section, GError **error) {
  g_autofree char *text = hlo_text_clean(original);
  g_auto(HloScanner) scanner = hlo_scanner_start(name, text);
  g_autoptr(GHashTable) buffers = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    g_hash_table_insert(buffers, (gpointer)hlo_buffer(assignment, id)->name, GUINT_TO_POINTER(id + 1));
  if (read_lines(&(Parser){&scanner, module, assignment, buffers, first_section}) &&
      (first_section || assignment->steps->len || hlo_scan_fail(&scanner, _("expected “%s”"), "InstructionSequence")))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&scanner.error));
  return FALSE;
}

HloAssignment *hlo_parse_assignment(const char *name, const char *original, const HloModule *module, GError **error) {
  g_autoptr(HloAssignment) assignment = hlo_assignment_new();
  return parse(name, original, module, assignment, read_allocations, error) ? g_steal_pointer(&assignment) : NULL;
}

gboolean hlo_parse_live_ranges(const char *name, const char *original, const HloModule *module,
                               HloAssignment *assignment, GError **error) {
  if (strstr(original, "HloLiveRange not available"))
    return pva_fail(error, PVA_ERROR_NOT_RECORDED,
                    _("XLA recorded no live ranges for this module. Add --xla_dump_hlo_as_proto to XLA_FLAGS, and "
                      "Tilescope works them out from the protobuf."));
  if (parse(name, original, module, assignment, NULL, error))
    return TRUE;
  g_array_set_size(assignment->steps, 0);
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    hlo_buffer(assignment, id)->live = (PvaRange){0};
  return FALSE;
}
