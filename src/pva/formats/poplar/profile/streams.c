#include "pva/formats/poplar/profile/streams.h"

#define MAX_LISTED_STREAMS 3
/* The profiler adds one of these to nearly every copy. */
#define TIMING_STREAM "streamCopyTimingInfoStream"

static gboolean is_timing(const PopStreamUse *use) {
  return g_str_has_prefix(use->stream, TIMING_STREAM);
}

static int compare_uses(gconstpointer first, gconstpointer second) {
  const PopStreamUse *a = first;
  const PopStreamUse *b = second;
  if (a->program != b->program)
    return PVA_COMPARE(a->program, b->program);
  return is_timing(a) != is_timing(b) ? is_timing(a) - is_timing(b) : strcmp(a->stream, b->stream);
}

/* "a, b, c, +40". The profiler's stream is named only where the copy has no other. */
static guint32 list_streams(PvaPrograms *programs, const PopStreamUse *uses, guint n_uses) {
  if (is_timing(&uses[0]))
    return pva_strings_add(programs->strings, TIMING_STREAM);
  g_autoptr(GString) list = g_string_new("");
  guint n_streams = 0;
  for (guint i = 0; i < n_uses && !is_timing(&uses[i]); i++)
    if ((i == 0 || !g_str_equal(uses[i].stream, uses[i - 1].stream)) && n_streams++ < MAX_LISTED_STREAMS)
      g_string_append_printf(list, "%s%s", i ? ", " : "", uses[i].stream);
  if (n_streams > MAX_LISTED_STREAMS)
    g_string_append_printf(list, ", +%u", n_streams - MAX_LISTED_STREAMS);
  return pva_strings_add(programs->strings, list->str);
}

/* A copy's phases are siblings, with at most syncs between them. */
static void share_with_phases(PvaPrograms *programs, const PvaProgram *parent) {
  PvaProgram *begin = NULL;
  guint32 streams = 0;
  for (guint32 n = 0; n < parent->n_children; n++) {
    PvaProgram *child = &programs->programs[pva_programs_child(programs, parent, n)];
    if (child->type == PVA_PROGRAM_STREAM_COPY_MID && begin)
      begin->streams = child->streams;
    else if (child->type == PVA_PROGRAM_STREAM_COPY_END)
      child->streams = streams;
    if (child->type == PVA_PROGRAM_SYNC)
      continue;
    begin = child->type == PVA_PROGRAM_STREAM_COPY_BEGIN ? child : NULL;
    streams = child->type == PVA_PROGRAM_STREAM_COPY_MID ? child->streams : 0;
  }
}

void pop_name_stream_copies(PvaPrograms *programs, GArray *uses) {
  g_array_sort(uses, compare_uses);
  const PopStreamUse *all = (const PopStreamUse *)uses->data;
  for (guint first = 0, end = 0; first < uses->len; first = end) {
    while (end < uses->len && all[end].program == all[first].program)
      end++;
    programs->programs[all[first].program].streams = list_streams(programs, all + first, end - first);
  }
  for (guint32 id = 0; id < programs->n_programs; id++)
    share_with_phases(programs, &programs->programs[id]);
  for (guint32 id = 0; id < programs->n_programs; id++) {
    PvaProgram *program = &programs->programs[id];
    g_autofree char *title = program->streams && !program->name
                                 ? g_strdup_printf("%s (%s)", pva_programs_type_name(programs, id),
                                                   pva_strings_get(programs->strings, program->streams))
                                 : NULL;
    program->title = title ? pva_strings_add(programs->strings, title) : 0;
  }
}
