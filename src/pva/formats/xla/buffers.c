#include "pva/formats/xla/buffers.h"

/* TensorFlow and PyTorch name the operation that made an argument, and give its type too. So may a compiler pass. */
static const char *argument_name(const HloModule *module, const HloBuffer *buffer) {
  const HloInstruction *parameter =
      hlo_is_argument(module, buffer) ? hlo_instruction(module, buffer->instruction) : NULL;
  const char *name = parameter && !parameter->shape->is_tuple && !parameter->op_type ? parameter->op_name : NULL;
  return name && *name && name[strcspn(name, "/[")] != '/' && !g_str_equal(name, "XLA_Args") ? name : NULL;
}

const char **xla_name_buffers(const HloModule *module, const HloAssignment *assignment) {
  const char **names = g_new(const char *, assignment->buffers->len + 1);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    names[id] = argument_name(module, hlo_buffer(assignment, id));
    if (names[id] && !g_hash_table_add(seen, (gpointer)names[id]))
      g_hash_table_add(repeated, (gpointer)names[id]);
  }
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    if (!names[id] || g_hash_table_contains(repeated, names[id]))
      names[id] = hlo_buffer(assignment, id)->name;
  return names;
}

/* Whether it stands for the values that reach a loop or leave a branch. */
static gboolean joins_values(const HloModule *module, const HloBuffer *buffer) {
  const HloInstruction *instruction = hlo_instruction(module, buffer->instruction);
  return hlo_is_container(module, instruction) || hlo_is(instruction, "parameter");
}

gboolean xla_buffer_is_written_in_slices(const HloModule *module, const HloBuffer *buffer) {
  return buffer->instruction != PVA_NONE &&
         hlo_is(hlo_instruction(module, hlo_find_definition(module, hlo_buffer_value(buffer)).instruction),
                "dynamic-update-slice");
}

static gboolean takes_over(const HloModule *module, const HloBuffer *earlier, const HloBuffer *later) {
  return earlier->address == later->address && earlier->bytes == later->bytes &&
         earlier->live.end > later->live.first &&
         (joins_values(module, earlier) || joins_values(module, later) ||
          xla_buffer_is_written_in_slices(module, later));
}

guint32 *xla_chain_buffers(const HloModule *module, const HloAssignment *assignment) {
  g_autoptr(GPtrArray) buffers = hlo_assignment_sort_by_place(assignment);
  guint32 *chains = g_new0(guint32, assignment->buffers->len + 1);
  for (guint n = 1; n < buffers->len; n++) {
    const HloBuffer *earlier = buffers->pdata[n - 1];
    const HloBuffer *later = buffers->pdata[n];
    if (earlier->instruction == PVA_NONE || later->instruction == PVA_NONE || later->donor != PVA_NONE ||
        !takes_over(module, earlier, later))
      continue;
    guint32 *chain = &chains[earlier - hlo_buffer(assignment, 0)];
    *chain = *chain ? *chain : n;
    chains[later - hlo_buffer(assignment, 0)] = *chain;
  }
  return chains;
}

gboolean xla_buffer_needs_context(const HloModule *module, const HloBuffer *buffer) {
  if (buffer->instruction == PVA_NONE || !hlo_is_scheduled(module, buffer->instruction))
    return FALSE;
  HloValue value = hlo_buffer_value(buffer);
  return value.depth > 0 || hlo_stacks_rounds(hlo_instruction(module, hlo_find_definition(module, value).instruction));
}
