/* The buffer assignment as memory, categories, variables, liveness and tensors. */
#include "pva/model/memory.h"
#include "pva/formats/xla/buffers.h"
#include "pva/formats/xla/hlo/layout.h"
#include "pva/formats/xla/reader.h"
#include "pva/model/categories.h"
#include "pva/model/tensors.h"

static gboolean is_always_live(const HloAssignment *assignment, const HloBuffer *buffer) {
  return buffer->live.first == 0 && buffer->live.end == assignment->steps->len && buffer->live.end > 0;
}

/* What overwrites a donated argument takes no memory of its own. */
static gint64 own_bytes(const HloBuffer *buffer) {
  return buffer->donor == PVA_NONE ? buffer->bytes : 0;
}

static gint64 always_live_bytes(const HloAssignment *assignment) {
  gint64 bytes = 0;
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    if (is_always_live(assignment, hlo_buffer(assignment, id)))
      bytes = pva_add(bytes, own_bytes(hlo_buffer(assignment, id)));
  return bytes;
}

/* Per step, on one device. */
static gint64 *not_always_live_bytes(const HloAssignment *assignment) {
  gint64 *bytes = hlo_assignment_live_bytes(assignment);
  gint64 always_live = always_live_bytes(assignment);
  for (guint32 step = 0; step < assignment->steps->len; step++)
    bytes[step] = MAX(bytes[step] - always_live, 0);
  return bytes;
}

PvaMemory *xla_load_memory(PvaReport *report, GError **error) {
  const HloAssignment *assignment = xla_dump(report)->assignment;
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, 0, error);
  if (!variables)
    return NULL;
  guint32 n_steps = assignment->steps->len;
  g_autofree gint64 *curve = not_always_live_bytes(assignment);
  gint64 covered = pva_variables_covered(variables);
  gint64 always_live = n_steps ? MIN(always_live_bytes(assignment), covered) : PVA_MISSING;
  gint64 peak = n_steps ? curve[pva_peak_of(curve, n_steps)] : PVA_MISSING;
  PvaMemory *memory = pva_memory_new(pva_report_target(report));
  for (guint32 device = 0; device < memory->n_tiles; device++) {
    memory->bytes[PVA_MEMORY_TOTAL][device] = covered;
    memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][device] = assignment->bytes;
    memory->bytes[PVA_MEMORY_ALWAYS_LIVE][device] = always_live;
    memory->bytes[PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK][device] = peak;
  }
  pva_memory_finish(memory);
  return memory;
}

PvaCategories *xla_load_categories(PvaReport *report, GError **error) {
  static const char *const texts[HLO_N_PURPOSES][2] = {
      {"parameter", N_("The module’s arguments, with those that are donated to a result")},
      {"output", N_("The module’s results; other buffers may use the space first")},
      {"temporary", N_("Space that intermediate results take turns in")},
      {"constant", N_("Values that are compiled into the module")},
      {"thread-local", N_("Scalars inside reductions and other applied functions")},
  };
  PvaCategories *categories = pva_categories_new(HLO_N_PURPOSES);
  for (guint purpose = 0; purpose < HLO_N_PURPOSES; purpose++) {
    PvaCategory *category = &categories->categories[purpose];
    category->name = texts[purpose][0];
    category->description = _(texts[purpose][1]);
    pva_per_tile_append(&category->bytes[PVA_REGION_NON_INTERLEAVED][0], 0, pva_report_target(report)->n_tiles,
                        hlo_assignment_sum(xla_dump(report)->assignment, purpose));
  }
  return categories;
}

gboolean xla_read_variables(PvaReport *report, PvaVariables *variables, GError **error) {
  const HloAssignment *assignment = xla_dump(report)->assignment;
  g_autofree const char **names = xla_name_buffers(xla_dump(report)->module, assignment);
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(assignment, id);
    HloPurpose purpose = hlo_allocation(assignment, buffer->allocation)->purpose;
    PvaVariable variable = {.id = id,
                            .category = purpose,
                            .live_class = id,
                            .tensor = id,
                            .flags = purpose == HLO_CONSTANT ? PVA_VARIABLE_CONSTANT : 0,
                            .offset = buffer->address,
                            .bytes = buffer->bytes,
                            .name = pva_strings_keep(variables->strings, names[id])};
    g_array_append_val(variables->variables, variable);
  }
  return TRUE;
}

PvaLiveness *xla_load_liveness(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloAssignment *assignment = dump->assignment;
  PvaLiveness *liveness = pva_liveness_new(assignment->steps->len, assignment->buffers->len);
  g_autofree gint64 *curve = not_always_live_bytes(assignment);
  for (guint32 step = 0; step < liveness->n_steps; step++) {
    liveness->steps[step] =
        (PvaLivenessStep){xla_program(dump, g_array_index(assignment->steps, guint32, step)), PVA_NONE};
    liveness->not_always_live[step] = pva_multiply(curve[step], pva_report_target(report)->n_tiles);
    PvaLivenessDelta delta = {PVA_NONE, step, curve[step] - (step ? curve[step - 1] : 0)};
    g_array_append_val(liveness->device_deltas, delta);
  }
  for (guint32 id = 0; id < liveness->n_classes; id++) {
    const HloBuffer *buffer = hlo_buffer(assignment, id);
    liveness->classes[id].is_always_live = is_always_live(assignment, buffer);
    if (!liveness->classes[id].is_always_live && buffer->live.first < buffer->live.end)
      g_array_append_vals(liveness->ranges, &(PvaLiveRange){id, buffer->live}, 1);
  }
  pva_liveness_finish(liveness);
  return liveness;
}

/* Per step, by how much the sizes of the live buffers exceed the addresses that they cover. */
static gint64 *shared_bytes(const HloAssignment *assignment) {
  g_autofree gint64 *changes = g_new0(gint64, assignment->steps->len + 1);
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(assignment, id);
    if (buffer->live.first >= buffer->live.end || is_always_live(assignment, buffer))
      continue;
    changes[buffer->live.first] = pva_add(changes[buffer->live.first], own_bytes(buffer));
    changes[buffer->live.end] = pva_add(changes[buffer->live.end], -own_bytes(buffer));
  }
  gint64 *bytes = not_always_live_bytes(assignment);
  gint64 sum = 0;
  for (guint32 step = 0; step < assignment->steps->len; step++) {
    sum = pva_add(sum, changes[step]);
    bytes[step] = pva_subtract(sum, bytes[step]);
  }
  return bytes;
}

static void note_padding(PvaTensors *tensors, PvaTensor *tensor, const HloModule *module, const HloBuffer *buffer) {
  const HloShape *shape = hlo_buffer_shape(module, buffer);
  if (!shape || shape->is_tuple || shape->bytes > own_bytes(buffer) || !hlo_layout_has_large_padding(shape))
    return;
  g_autofree char *padding = hlo_layout_explain_padding(shape);
  tensor->padding_bytes = shape->padding_bytes;
  tensor->padding = pva_strings_keep(tensors->strings, padding);
}

static PvaTensorKind kind_of(const XlaDump *dump, const HloBuffer *buffer) {
  const HloAllocation *allocation = hlo_allocation(dump->assignment, buffer->allocation);
  if (hlo_is_argument(dump->module, buffer))
    return PVA_TENSOR_ARGUMENT;
  if (allocation->purpose == HLO_CONSTANT)
    return PVA_TENSOR_CONSTANT;
  if (allocation->purpose != HLO_OUTPUT && !allocation->is_output)
    return PVA_TENSOR_INTERNAL;
  return buffer->live.end == dump->assignment->steps->len ? PVA_TENSOR_RESULT : PVA_TENSOR_BORROWER;
}

static void note_overwriting(PvaTensors *tensors, const HloAssignment *assignment) {
  g_autoptr(GPtrArray) buffers = hlo_assignment_sort_by_place(assignment);
  for (guint32 n = 0; n < buffers->len; n++) {
    const HloBuffer *buffer = buffers->pdata[n];
    const HloBuffer *earlier = n ? buffers->pdata[n - 1] : NULL;
    PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, buffer - hlo_buffer(assignment, 0));
    gboolean overlaps = earlier && earlier->address == buffer->address && earlier->bytes == buffer->bytes &&
                        earlier->live.end > buffer->live.first;
    tensor->overwrites = buffer->donor != PVA_NONE || overlaps;
    tensor->overwritten = buffer->donor != PVA_NONE ? buffer->donor
                          : overlaps                ? earlier - hlo_buffer(assignment, 0)
                                                    : 0;
  }
}

PvaTensors *xla_load_tensors(PvaReport *report, GError **error) {
  const XlaDump *dump = xla_dump(report);
  const HloAssignment *assignment = dump->assignment;
  g_autofree const char **names = xla_name_buffers(dump->module, assignment);
  g_autofree guint32 *chains = xla_chain_buffers(dump->module, assignment);
  PvaTensors *tensors = pva_tensors_new(assignment->buffers->len, pva_report_target(report)->n_tiles);
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    const HloBuffer *buffer = hlo_buffer(assignment, id);
    PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, id);
    *tensor = (PvaTensor){pva_strings_keep(tensors->strings, names[id]), xla_buffer_needs_context(dump->module, buffer)
                                                                             ? xla_buffer_context(dump, id)
                                                                             : xla_context(dump, buffer->instruction)};
    tensor->chain = chains[id];
    tensor->kind = kind_of(dump, buffer);
    tensor->is_stack = xla_buffer_is_written_in_slices(dump->module, buffer);
    note_padding(tensors, tensor, dump->module, buffer);
    pva_tensors_hold(tensors, 0, (PvaHolding){id, id, own_bytes(buffer)});
    pva_tensors_hold(tensors, PVA_NONE, (PvaHolding){id, id, pva_multiply(own_bytes(buffer), tensors->n_tiles)});
  }
  for (guint32 device = 1; tensors->holdings[0] && device < tensors->n_tiles; device++)
    tensors->holdings[device] = g_array_ref(tensors->holdings[0]);
  note_overwriting(tensors, assignment);
  tensors->shared_bytes = shared_bytes(assignment);
  pva_tensors_finish(tensors);
  return tensors;
}
