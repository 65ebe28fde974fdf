#include "pva/model/programs.h"

#include "pva/model/reader.h"

static const struct {
  const char *name;
  PvaInk ink;
} types[PVA_N_PROGRAM_TYPES] = {
    {"Unknown", PVA_INK_GAPS},
    {"Sequence", PVA_INK_GROUP},
    {"OnTileExecute", PVA_INK_COMPUTE},
    {"Repeat", PVA_INK_CONTROL},
    {"RepeatWhile", PVA_INK_CONTROL},
    {"OnTileSwitch", PVA_INK_CONTROL},
    {"OnEveryTileSwitch", PVA_INK_CONTROL},
    {"IfElse", PVA_INK_CONTROL},
    {"DoExchange", PVA_INK_EXCHANGE},
    {"GlobalExchange", PVA_INK_GLOBAL_EXCHANGE},
    {"StreamCopyBegin", PVA_INK_STREAM_BEGIN},
    {"StreamCopyMid", PVA_INK_STREAM_HOST},
    {"StreamCopyEnd", PVA_INK_STREAM_END},
    {"WriteUndef", PVA_INK_GAPS},
    {"Sync", PVA_INK_SYNC},
    {"SetLocalConsensus", PVA_INK_CONTROL},
    {"SetLocalConsensusFromVar", PVA_INK_CONTROL},
    {"GetGlobalConsensus", PVA_INK_CONTROL},
    {"Sans", PVA_INK_SYNC_ANS},
    {"Call", PVA_INK_CONTROL},
    {"SyncAns", PVA_INK_SYNC_ANS},
    {"CodeCopy", PVA_INK_EXCHANGE},
    {"Block", PVA_INK_GROUP},
};

PVA_DEFINE_READER_PART(PvaPrograms, programs, PVA_HAS_PROGRAMS, N_("Reading programs"))

const char *pva_program_type_name(PvaProgramType type) {
  return types[type].name;
}

PvaProgramType pva_program_type_from_name(const char *name) {
  for (guint type = 0; type < PVA_N_PROGRAM_TYPES; type++)
    if (g_strcmp0(types[type].name, name) == 0)
      return type;
  return PVA_PROGRAM_UNKNOWN;
}

PvaInk pva_program_ink(const PvaProgram *program) {
  if (!program)
    return PVA_INK_NONE;
  if (program->stream_ends & PVA_STREAM_REMOTE_BUFFER)
    return program->stream_ends & PVA_STREAM_HOST ? PVA_INK_STREAM_MIXED : PVA_INK_STREAM_REMOTE;
  return types[program->type].ink;
}

gboolean pva_program_moves_data(const PvaProgram *program) {
  return program->type == PVA_PROGRAM_DO_EXCHANGE || program->type == PVA_PROGRAM_GLOBAL_EXCHANGE ||
         program->type == PVA_PROGRAM_STREAM_COPY_MID;
}

const char *pva_programs_type_name(const PvaPrograms *programs, guint32 id) {
  const PvaProgram *program = pva_programs_get(programs, id);
  if (!program)
    return NULL;
  return program->type_name ? pva_strings_get(programs->strings, program->type_name) : types[program->type].name;
}

const char *pva_programs_title(const PvaPrograms *programs, guint32 id) {
  const PvaProgram *program = pva_programs_get(programs, id);
  if (!program)
    return _("(unknown program)");
  guint32 title = program->name ? program->name : program->title;
  return title ? pva_strings_get(programs->strings, title) : pva_programs_type_name(programs, id);
}

PvaPrograms *pva_programs_new(guint32 n_programs, guint32 n_compute_sets, guint32 n_vertex_types) {
  PvaPrograms *programs = g_new(PvaPrograms, 1);
  *programs = (PvaPrograms){
      .max_depth = PVA_MAX_NESTING,
      .n_programs = n_programs,
      .programs = g_new(PvaProgram, n_programs + 1),
      .children = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .controls = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .functions = g_array_new(FALSE, FALSE, sizeof(guint32)),
      .n_compute_sets = n_compute_sets,
      .compute_sets = g_new0(PvaComputeSet, n_compute_sets + 1),
      .vertex_groups = g_array_new(FALSE, FALSE, sizeof(PvaVertexGroup)),
      .n_vertex_types = n_vertex_types,
      .vertex_types = g_new(PvaVertexType, n_vertex_types + 1),
      .strings = pva_strings_new(),
  };
  for (guint32 i = 0; i < n_programs; i++)
    programs->programs[i] = (PvaProgram){.parent = PVA_NONE,
                                         .compute_set = PVA_NONE,
                                         .callee = PVA_NONE,
                                         .row = PVA_NONE,
                                         .detail_row = PVA_NONE,
                                         .repeat_count = PVA_MISSING,
                                         .code_bytes = PVA_MISSING};
  for (guint32 i = 0; i < n_compute_sets; i++)
    programs->compute_sets[i].program = PVA_NONE;
  for (guint32 i = 0; i < n_vertex_types; i++)
    programs->vertex_types[i] = (PvaVertexType){"", NULL, PVA_MISSING};
  return programs;
}

void pva_programs_free(PvaPrograms *programs) {
  g_free(programs->programs);
  g_array_unref(programs->children);
  g_array_unref(programs->controls);
  g_array_unref(programs->functions);
  g_free(programs->compute_sets);
  g_array_unref(programs->vertex_groups);
  g_free(programs->vertex_types);
  pva_strings_free(programs->strings);
  g_free(programs);
}

typedef struct {
  PvaPrograms *programs;
  guint16 *heights; /* 0 before a program is visited, OPEN during */
  gboolean is_sound;
} Check;

#define OPEN G_MAXUINT16

static gboolean may_enter(Check *check, guint32 id, guint depth, guint *height);

static void check_program(Check *check, guint32 id, guint depth) {
  PvaPrograms *programs = check->programs;
  PvaProgram *program = &programs->programs[id];
  guint height = 0;
  guint32 n_kept = 0;
  check->heights[id] = OPEN;
  for (guint32 i = 0; i < program->n_children; i++) {
    guint32 child = pva_programs_child(programs, program, i);
    if (!may_enter(check, child, depth + 1, &height))
      continue;
    g_array_index(programs->children, guint32, program->first_child + n_kept++) = child;
    if (programs->programs[child].parent == PVA_NONE)
      programs->programs[child].parent = id;
  }
  program->n_children = n_kept;
  if (program->callee != PVA_NONE && !may_enter(check, program->callee, depth + 1, &height))
    program->callee = PVA_NONE;
  check->heights[id] = height + 1;
}

static gboolean may_enter(Check *check, guint32 id, guint depth, guint *height) {
  if (id < check->programs->n_programs && check->heights[id] == 0 && depth < check->programs->max_depth)
    check_program(check, id, depth);
  if (id >= check->programs->n_programs || check->heights[id] == 0 ||
      depth + check->heights[id] > check->programs->max_depth)
    return check->is_sound = FALSE;
  *height = MAX(*height, check->heights[id]);
  return TRUE;
}

gboolean pva_programs_finish(PvaPrograms *programs) {
  g_autofree guint16 *heights = g_new0(guint16, programs->n_programs + 1);
  Check check = {programs, heights, TRUE};
  guint height = 0;
  for (guint i = 0; i < programs->controls->len; i++)
    if (!may_enter(&check, g_array_index(programs->controls, guint32, i), 0, &height))
      g_array_remove_index(programs->controls, i--);
  for (guint i = 0; i < programs->functions->len; i++) {
    guint32 *function = &g_array_index(programs->functions, guint32, i);
    if (*function != PVA_NONE && !may_enter(&check, *function, 0, &height))
      *function = PVA_NONE;
  }
  for (guint32 id = 0; id < programs->n_programs; id++) {
    may_enter(&check, id, 0, &height);
    PvaProgram *program = &programs->programs[id];
    if (program->compute_set == PVA_NONE)
      continue;
    if (program->compute_set >= programs->n_compute_sets) {
      program->compute_set = PVA_NONE;
      check.is_sound = FALSE;
      continue;
    }
    PvaComputeSet *compute_set = &programs->compute_sets[program->compute_set];
    compute_set->program = MIN(compute_set->program, id);
    program->name = program->name ? program->name : compute_set->name;
  }
  return check.is_sound;
}
