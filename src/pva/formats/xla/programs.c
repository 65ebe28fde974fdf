/* The schedule as a program tree: a program per scheduled instruction, then a sequence per scheduled computation. */
#include "pva/model/programs.h"
#include "pva/formats/xla/hlo/cost.h"
#include "pva/formats/xla/hlo/loops.h"
#include "pva/formats/xla/reader.h"

static PvaProgramType leaf_type(const char *opcode) {
  /* These only give a name to bytes that are there already. */
  static const char *const idle[] = {"parameter", "constant",  "tuple",          "get-tuple-element",
                                     "bitcast",   "after-all", "add-dependency", NULL};
  if (hlo_is_collective(opcode))
    return PVA_PROGRAM_GLOBAL_EXCHANGE;
  if (hlo_is_host_transfer(opcode))
    return PVA_PROGRAM_STREAM_COPY_MID;
  return g_strv_contains(idle, opcode) ? PVA_PROGRAM_UNKNOWN : PVA_PROGRAM_ON_TILE_EXECUTE;
}

static void add_child(PvaPrograms *programs, PvaProgram *program, guint32 child) {
  if (program->n_children++ == 0)
    program->first_child = programs->children->len;
  g_array_append_val(programs->children, child);
}

static void fill_container(PvaPrograms *programs, PvaProgram *program, const HloModule *module,
                           const HloInstruction *instruction, const guint32 *sequences) {
  const HloCall *first = hlo_call(module, instruction->calls.first);
  if (first->kind == PVA_CALL_FUNCTION) {
    program->type = PVA_PROGRAM_CALL;
    program->callee = sequences[first->computation];
    return;
  }
  if (first->kind == PVA_CALL_BRANCH) {
    program->type = PVA_PROGRAM_IF_ELSE;
  } else {
    program->repeat_count = hlo_trip_count(module, instruction);
    program->type = program->repeat_count == PVA_MISSING ? PVA_PROGRAM_REPEAT_WHILE : PVA_PROGRAM_REPEAT;
  }
  for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++)
    if (hlo_call(module, c)->kind >= PVA_CALL_BODY)
      add_child(programs, program, sequences[hlo_call(module, c)->computation]);
}

static void fill_sequence(PvaPrograms *programs, PvaProgram *program, const XlaDump *dump, guint32 id) {
  const HloComputation *computation = hlo_computation(dump->module, id);
  program->type = PVA_PROGRAM_SEQUENCE;
  program->type_name = pva_strings_add(programs->strings, "computation");
  program->name = pva_strings_add(programs->strings, computation->name);
  for (guint32 i = computation->instructions.first; i < computation->instructions.end; i++)
    add_child(programs, program, xla_program(dump, i));
}

PvaPrograms *xla_load_programs(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloModule *module = dump->module;
  guint32 n_programs = dump->scheduled->len;
  g_autofree guint32 *sequences = g_new(guint32, module->computations->len);
  for (guint32 id = 0; id < module->computations->len; id++)
    sequences[id] = hlo_computation(module, id)->is_scheduled ? n_programs++ : PVA_NONE;
  PvaPrograms *programs = pva_programs_new(n_programs, 0, 0);
  programs->max_depth = PVA_MAX_PROGRAM_DEPTH;
  g_autofree guint8 *is_listed = g_new0(guint8, n_programs);
  for (guint32 id = 0; id < dump->scheduled->len; id++) {
    const HloInstruction *instruction = hlo_instruction(module, g_array_index(dump->scheduled, guint32, id));
    PvaProgram *program = &programs->programs[id];
    program->type = leaf_type(instruction->opcode);
    program->stream_ends = program->type == PVA_PROGRAM_STREAM_COPY_MID ? PVA_STREAM_HOST : 0;
    g_autofree char *type = hlo_describe_type(module, instruction);
    program->type_name = pva_strings_add(programs->strings, type);
    program->name = pva_strings_add(programs->strings, instruction->name);
    program->context = id + 1;
    if (hlo_is_container(module, instruction))
      fill_container(programs, program, module, instruction, sequences);
    if (program->callee != PVA_NONE && !is_listed[program->callee]) {
      is_listed[program->callee] = TRUE;
      g_array_append_val(programs->functions, program->callee);
    }
  }
  for (guint32 id = 0; id < module->computations->len; id++)
    if (sequences[id] != PVA_NONE)
      fill_sequence(programs, &programs->programs[sequences[id]], dump, id);
  g_array_append_val(programs->controls, sequences[module->entry]);
  pva_programs_finish(programs);
  return programs;
}
