#include "synth/runtime.h"

static const struct {
  SynthProgramType type;
  SynthCategory category;
  const char *name;
} exchange_code[] = {
    {SYNTH_DO_EXCHANGE, SYNTH_CATEGORY_INTERNAL_EXCHANGE_CODE, ".text.supervisor.internal_exchange_"},
    {SYNTH_STREAM_COPY_MID, SYNTH_CATEGORY_HOST_EXCHANGE_CODE, ".text.supervisor.host_exchange_"},
    {SYNTH_GLOBAL_EXCHANGE, SYNTH_CATEGORY_GLOBAL_EXCHANGE_CODE, ".text.supervisor.global_exchange_"},
};

static const struct {
  const char *name;
  SynthCategory category;
  guint bytes;
} fixtures[] = {
    {"__stack", SYNTH_CATEGORY_STACK, 2376},
    {"<const>#", SYNTH_CATEGORY_CONSTANT, 8},
    {"multiple_headers_", SYNTH_CATEGORY_HOST_PACKET_HEADER, 48},
    {"profileInfo", SYNTH_CATEGORY_INSTRUMENTATION, 1536},
};

void synth_count_vertices(const SynthModel *model, const SynthProgram *compute_set, guint32 *vertices_by_tile) {
  if (compute_set->ipu != SYNTH_ALL_IPUS)
    vertices_by_tile += (gsize)compute_set->ipu * model->tiles;
  for (guint tile = 0, tiles = synth_program_tiles(model, compute_set); tile < tiles; tile++) {
    if (compute_set->estimated_cycles_by_tile[tile] > 0)
      vertices_by_tile[tile] += synth_vertex_types[compute_set->vertex_type].instances_per_tile;
  }
}

/* Adds an always-live tensor to each IPU, from bytes that cover the replica, and clears those for the next use. */
static void add_everywhere(SynthModel *model, const char *name, SynthCategory category, guint32 *bytes_by_tile) {
  gboolean is_code = category >= SYNTH_CATEGORY_CONTROL_CODE && category <= SYNTH_CATEGORY_GLOBAL_EXCHANGE_CODE;
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    SynthTensor *tensor = synth_model_add_tensor(model, name, ipu, SYNTH_ALWAYS_LIVE | (is_code ? SYNTH_CODE : 0));
    tensor->category = category;
    tensor->pool = category == SYNTH_CATEGORY_CONSTANT ? "<const>" : synth_categories[category].name;
    memcpy(tensor->bytes_by_tile, bytes_by_tile + (gsize)ipu * model->tiles, model->tiles * sizeof(guint32));
  }
  memset(bytes_by_tile, 0, sizeof(guint32) * model->ipus * model->tiles);
}

static void add_control_code(SynthModel *model, guint32 *bytes_by_tile) {
  enum { START_UP_BYTES = 484 };
  g_autofree guint32 *bytes_by_ipu = g_new0(guint32, model->ipus);
  synth_program_add_control_code(model, model->root, bytes_by_ipu);
  for (guint i = 0; i < model->functions->len; i++)
    synth_program_add_control_code(model, model->functions->pdata[i], bytes_by_ipu);
  for (guint tile = 0; tile < model->ipus * model->tiles; tile++)
    bytes_by_tile[tile] = START_UP_BYTES + bytes_by_ipu[tile / model->tiles];
  add_everywhere(model, ".text.poplar_start", SYNTH_CATEGORY_CONTROL_CODE, bytes_by_tile);
}

static void add_vertex_memory(SynthModel *model, guint32 *bytes_by_tile) {
  guint tiles = model->ipus * model->tiles;
  g_autofree guint32 *state_bytes_by_tile = g_new0(guint32, tiles);
  for (SynthVertexType type = 0; type < SYNTH_N_VERTEX_TYPES; type++) {
    const SynthVertexTypeInfo *info = &synth_vertex_types[type];
    g_autofree guint32 *vertices_by_tile = g_new0(guint32, tiles);
    for (guint i = 0; i < model->compute_sets->len; i++) {
      const SynthProgram *compute_set = model->compute_sets->pdata[i];
      if (compute_set->vertex_type == type)
        synth_count_vertices(model, compute_set, vertices_by_tile);
    }
    for (guint tile = 0; tile < tiles; tile++) {
      bytes_by_tile[tile] = vertices_by_tile[tile] > 0 ? info->code_bytes : 0;
      state_bytes_by_tile[tile] += vertices_by_tile[tile] * (info->data_bytes + 4 * info->edges);
    }
    g_autofree char *symbol = g_strdelimit(g_strdup(info->name), ":", '_');
    add_everywhere(model, synth_model_format(model, ".text.__runCodelet_%s", symbol), SYNTH_CATEGORY_VERTEX_CODE,
                   bytes_by_tile);
  }
  add_everywhere(model, "__vertexState", SYNTH_CATEGORY_VERTEX_STATE, state_bytes_by_tile);
}

static void add_exchange_code(SynthModel *model, guint32 *bytes_by_tile) {
  for (gsize kind = 0; kind < G_N_ELEMENTS(exchange_code); kind++) {
    for (guint i = 0; i < model->programs->len; i++) {
      const SynthProgram *program = model->programs->pdata[i];
      if (program->type != exchange_code[kind].type)
        continue;
      guint first_tile = program->ipu == SYNTH_ALL_IPUS ? 0 : program->ipu * model->tiles;
      for (guint tile = 0, tiles = synth_program_tiles(model, program); tile < tiles; tile++)
        bytes_by_tile[first_tile + tile] += program->code_bytes_by_tile[tile];
    }
    add_everywhere(model, exchange_code[kind].name, exchange_code[kind].category, bytes_by_tile);
  }
}

void synth_add_runtime(SynthModel *model) {
  guint tiles = model->ipus * model->tiles;
  g_autofree guint32 *bytes_by_tile = g_new0(guint32, tiles);
  add_control_code(model, bytes_by_tile);
  add_vertex_memory(model, bytes_by_tile);
  add_exchange_code(model, bytes_by_tile);
  for (gsize i = 0; i < G_N_ELEMENTS(fixtures); i++) {
    for (guint tile = 0; tile < tiles; tile++)
      bytes_by_tile[tile] = fixtures[i].bytes;
    add_everywhere(model, fixtures[i].name, fixtures[i].category, bytes_by_tile);
  }
}
