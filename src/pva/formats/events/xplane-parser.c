#include "pva/formats/events/xplane-parser.h"

#include <math.h>

#include "pva/formats/events/xplane-contents.h"

#define EVENTS_PER_PROGRESS 8192
/* A line that starts later than this counts from 1970, and not from the start of the profile. */
#define YEAR_1980 ((gint64)315 * 1000 * 1000 * 1000 * 1000 * 1000)
#define MAX_PICOSECONDS ((guint64)1 << 60)

/* What all events of one kind share. */
typedef struct {
  guint32 name;
  PvaRange arguments;
} Metadata;

typedef struct {
  ProtoScanner *scanner;
  PvaEventLog *log;
  PvaStrings *strings;
  gint64 start;
  /* Of one plane: */
  guint32 process;
  PvaKeyMap stat_names;          /* by id, their ids in the strings */
  guint32 first_stat_names[256]; /* the same for the ids that nearly all events use */
  PvaKeyMap metadata_ids;
  GArray *metadata;  /* Metadata */
  GArray *arguments; /* PvaArgument */
} Parser;

static guint32 stat_name(const Parser *parser, guint64 id) {
  if (id < G_N_ELEMENTS(parser->first_stat_names))
    return parser->first_stat_names[id];
  guint32 name = pva_key_map_get(&parser->stat_names, id);
  return name == PVA_NONE ? 0 : name;
}

/* Its type is absent if it holds bytes. */
static PvaArgument read_stat(Parser *parser, ProtoMessage stat) {
  PvaArgument argument = {0};
  for (ProtoField field; proto_next(parser->scanner, &stat, &field);) {
    if (field.number == XSTAT_KEY) {
      argument.key = stat_name(parser, field.value);
    } else if (field.number == XSTAT_TEXT || field.number == XSTAT_REFERENCE) {
      argument.type = PVA_VALUE_TEXT;
      argument.integer = field.number == XSTAT_TEXT ? proto_intern(parser->scanner, field.inner, parser->strings)
                                                    : stat_name(parser, field.value);
    } else if (field.number == XSTAT_UNSIGNED || field.number == XSTAT_INTEGER) {
      argument.type = field.number == XSTAT_UNSIGNED ? PVA_VALUE_UNSIGNED : PVA_VALUE_INTEGER;
      argument.integer = (gint64)field.value;
    } else if (field.number == XSTAT_REAL && isfinite(field.real)) {
      argument.type = PVA_VALUE_REAL;
      argument.real = field.real;
    }
  }
  return argument;
}

/* Nearly every stat of an event is a key below 128 and then one varint. FALSE for any other. */
static inline gboolean read_usual_stat(const Parser *parser, ProtoMessage stat, PvaArgument *argument) {
  static const guint8 types[G_MAXUINT8 + 1] = {[XSTAT_UNSIGNED << 3] = PVA_VALUE_UNSIGNED,
                                               [XSTAT_INTEGER << 3] = PVA_VALUE_INTEGER,
                                               [XSTAT_REFERENCE << 3] = PVA_VALUE_TEXT};
  const guint8 *bytes = proto_peek(parser->scanner, stat);
  if (!bytes || bytes[0] != XSTAT_KEY << 3 || bytes[1] >= 0x80 || types[bytes[2]] == PVA_VALUE_ABSENT)
    return FALSE;
  const guint8 *at = bytes + 3;
  guint64 value = proto_read_varint(&at);
  *argument = (PvaArgument){stat_name(parser, bytes[1]), types[bytes[2]],
                            .integer = types[bytes[2]] == PVA_VALUE_TEXT ? stat_name(parser, value) : (gint64)value};
  return at - bytes == stat.end - stat.at;
}

static void add_stat_name(Parser *parser, ProtoMessage entry) {
  ProtoScanner *scanner = parser->scanner;
  ProtoField name = proto_find(scanner, proto_find(scanner, entry, XMAP_VALUE).inner, XMETADATA_NAME);
  guint64 id = proto_find(scanner, entry, XMAP_KEY).value;
  *(id < G_N_ELEMENTS(parser->first_stat_names) ? &parser->first_stat_names[id]
                                                : pva_key_map_at(&parser->stat_names, id)) =
      proto_intern(scanner, name.inner, parser->strings);
}

static void add_metadata(Parser *parser, ProtoMessage entry) {
  ProtoScanner *scanner = parser->scanner;
  ProtoMessage message = proto_find(scanner, entry, XMAP_VALUE).inner;
  Metadata metadata = {proto_intern(scanner, proto_find(scanner, message, XMETADATA_NAME).inner, parser->strings),
                       {parser->arguments->len}};
  /* A TPU's operation is named by its whole line of HLO. */
  guint32 short_name =
      strstr(pva_strings_get(parser->strings, metadata.name), " = ")
          ? proto_intern(scanner, proto_find(scanner, message, XMETADATA_DISPLAY_NAME).inner, parser->strings)
          : 0;
  if (short_name) {
    PvaArgument line = {pva_strings_add(parser->strings, "long_name"), PVA_VALUE_TEXT, .integer = metadata.name};
    g_array_append_val(parser->arguments, line);
    metadata.name = short_name;
  }
  for (ProtoField field; proto_next(scanner, &message, &field);) {
    PvaArgument argument = field.number == XMETADATA_STAT ? read_stat(parser, field.inner) : (PvaArgument){0};
    if (argument.type != PVA_VALUE_ABSENT && parser->arguments->len - metadata.arguments.first < PVA_MAX_ARGUMENTS / 2)
      g_array_append_val(parser->arguments, argument);
  }
  metadata.arguments.end = parser->arguments->len;
  *pva_key_map_at(&parser->metadata_ids, proto_find(scanner, entry, XMAP_KEY).value) =
      g_array_append_val(parser->metadata, metadata)->len - 1;
}

static void add_event(Parser *parser, ProtoMessage message, guint32 thread, gint64 line_start) {
  PvaArgument arguments[PVA_MAX_ARGUMENTS];
  guint n = 0;
  guint64 values[XEVENT_COUNT + 1] = {0};
  for (ProtoField field; proto_next(parser->scanner, &message, &field);) {
    if (field.number == XEVENT_STAT && n < PVA_MAX_ARGUMENTS / 2) {
      if (!read_usual_stat(parser, field.inner, &arguments[n]))
        arguments[n] = read_stat(parser, field.inner);
      n += arguments[n].type != PVA_VALUE_ABSENT;
    } else if (field.number <= XEVENT_COUNT) {
      values[field.number] = field.value;
    }
  }
  guint32 id = pva_key_map_get(&parser->metadata_ids, values[XEVENT_METADATA_ID]);
  gint64 offset = (gint64)values[XEVENT_OFFSET];
  /* An event with a count sums up others, and has no time of its own. */
  if (parser->scanner->error || values[XEVENT_COUNT])
    return;
  if (id == PVA_NONE || line_start == PVA_MISSING || values[XEVENT_OFFSET] + MAX_PICOSECONDS >= 2 * MAX_PICOSECONDS ||
      values[XEVENT_DURATION] >= MAX_PICOSECONDS) {
    parser->log->n_unusable++;
    return;
  }
  const Metadata *metadata = &g_array_index(parser->metadata, Metadata, id);
  for (guint32 i = metadata->arguments.first; i < metadata->arguments.end; i++)
    arguments[n++] = g_array_index(parser->arguments, PvaArgument, i);
  PvaLogEvent event = {line_start + (offset + 500) / 1000,
                       line_start + (offset + (gint64)values[XEVENT_DURATION] + 500) / 1000, metadata->name,
                       .thread = thread,
                       .arguments = pva_arguments_add(&parser->log->trace->arguments, metadata->name, arguments, n)};
  g_array_append_val(parser->log->events, event);
}

/* Writers put a message's fields in the order of their numbers, so the line's start comes before its events. */
static void add_line(Parser *parser, ProtoMessage line) {
  PvaEventLog *log = parser->log;
  guint32 thread = pva_log_add_thread(log, parser->process);
  gint64 start = parser->start;
  for (ProtoField field; proto_next(parser->scanner, &line, &field);) {
    if (field.number == XLINE_EVENT) {
      add_event(parser, field.inner, thread, start);
      if (log->events->len % EVENTS_PER_PROGRESS == 0)
        pva_log_set_progress(log, (double)line.at / pva_file_size(parser->scanner->file));
    } else if (field.number == XLINE_ID) {
      pva_log_thread(log, thread)->tid = (gint64)field.value;
    } else if (field.number == XLINE_START) {
      gint64 stated = (gint64)field.value;
      start = stated < -YEAR_1980 || stated >= (gint64)1 << 62 ? PVA_MISSING
                                                               : stated + (stated < YEAR_1980 ? parser->start : 0);
    } else if (field.number == XLINE_NAME || (field.number == XLINE_DISPLAY_NAME && field.value)) {
      pva_log_thread(log, thread)->name =
          pva_log_text(log, proto_intern(parser->scanner, field.inner, parser->strings));
    }
  }
}

static void read_each(Parser *parser, ProtoMessage plane, guint32 number, void (*read)(Parser *, ProtoMessage)) {
  for (ProtoField field; proto_next(parser->scanner, &plane, &field);)
    if (field.number == number)
      read(parser, field.inner);
}

static void add_plane(Parser *parser, ProtoMessage plane) {
  if (proto_find(parser->scanner, plane, XPLANE_LINE).number == 0)
    return;
  g_autofree char *name = proto_text(parser->scanner, proto_find(parser->scanner, plane, XPLANE_NAME).inner);
  g_autoptr(GArray) metadata = parser->metadata = g_array_new(FALSE, FALSE, sizeof(Metadata));
  g_autoptr(GArray) arguments = parser->arguments = g_array_new(FALSE, FALSE, sizeof(PvaArgument));
  parser->process = pva_log_add_process(parser->log);
  pva_log_process(parser->log, parser->process)->pid = (gint64)proto_find(parser->scanner, plane, XPLANE_ID).value;
  pva_log_name_process(parser->log, parser->process, name);
  read_each(parser, plane, XPLANE_STAT_METADATA, add_stat_name);
  read_each(parser, plane, XPLANE_EVENT_METADATA, add_metadata);
  read_each(parser, plane, XPLANE_LINE, add_line);
  pva_key_map_clear(&parser->stat_names);
  memset(parser->first_stat_names, 0, sizeof parser->first_stat_names);
  pva_key_map_clear(&parser->metadata_ids);
}

gboolean xplane_parse(PvaFile *file, PvaEventLog *log, GError **error) {
  g_autoptr(XplaneContents) contents = xplane_contents_new(file);
  g_auto(ProtoScanner) scanner = {file};
  Parser parser = {&scanner, log, log->trace->strings, contents->start};
  read_each(&parser, proto_whole_file(&scanner), XSPACE_PLANE, add_plane);
  if (!scanner.error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&scanner.error));
  return FALSE;
}
