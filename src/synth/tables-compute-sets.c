#include "synth/tables.h"

#include "synth/blob.h"
#include "synth/columns.h"
#include "synth/mapping.h"
#include "synth/runtime.h"

static GByteArray *encode_flops(const SynthModel *model, const SynthProgram *compute_set) {
  if (!model->settings.flops)
    return NULL;
  gsize tiles = (gsize)model->ipus * model->tiles;
  g_autofree guint64 *flops = g_new0(guint64, tiles);
  if (compute_set->flops > 0)
    synth_split(model, compute_set->estimated_cycles_by_tile, compute_set->flops, 2,
                flops + (gsize)compute_set->ipu * model->tiles);
  return synth_column_rle(model, flops, tiles);
}

/* The variables of its tensors on the tiles where it runs, as differences between rising ids. */
static GByteArray *encode_var_ids(const SynthModel *model, const SynthProgram *compute_set,
                                  const guint32 *vertices_by_tile) {
  g_autoptr(GPtrArray) tensors = g_ptr_array_new();
  g_ptr_array_extend(tensors, compute_set->reads, NULL, NULL);
  g_ptr_array_extend(tensors, compute_set->writes, NULL, NULL);
  g_autofree guint64 *ids = g_new(guint64, (gsize)tensors->len * model->tiles * model->settings.replicas);
  gsize count = 0;
  for (guint i = 0; i < tensors->len;) {
    /* Tensors come grouped by IPU, and ids rise with the tile, so each tile's few ids are sorted as they come. */
    guint ipu = ((const SynthTensor *)tensors->pdata[i])->ipu;
    guint end = i;
    while (end < tensors->len && ((const SynthTensor *)tensors->pdata[end])->ipu == ipu)
      end++;
    for (guint tile = 0; tile < model->tiles; tile++) {
      for (guint j = i; j < end && vertices_by_tile[ipu * model->tiles + tile] > 0; j++) {
        const SynthTensor *tensor = tensors->pdata[j];
        guint first = 0;
        if (tensor->bytes_by_tile[tile] == 0 || (g_ptr_array_find(tensors, tensor, &first) && first < j))
          continue;
        gsize position = count++;
        for (; position > 0 && ids[position - 1] > tensor->var_id_by_tile[tile]; position--)
          ids[position] = ids[position - 1];
        ids[position] = tensor->var_id_by_tile[tile];
      }
    }
    i = end;
  }

  gsize total = count * model->settings.replicas;
  for (gsize i = count; i < total; i++)
    ids[i] = ids[i - count] + model->vars_per_replica;
  for (gsize i = total; i-- > 1;)
    ids[i] -= ids[i - 1];
  return synth_blob_rle(ids, total);
}

/* Returns its number of vertices. */
static guint64 write_compute_set(const SynthModel *model, SynthDatabase *database, const SynthProgram *compute_set) {
  const SynthVertexTypeInfo *info = &synth_vertex_types[compute_set->vertex_type];
  guint tiles = model->ipus * model->tiles;
  g_autofree guint32 *by_tile = g_new0(guint32, tiles);
  synth_count_vertices(model, compute_set, by_tile);
  guint64 type = compute_set->vertex_type;
  guint64 vertices = 0;
  for (guint tile = 0; tile < tiles; tile++)
    vertices += (guint64)by_tile[tile] * model->settings.replicas;

  guint id = compute_set->compute_set;
  GByteArray *estimates = synth_column_cycle_ids(model, database, "compilation_cycles_by_tile", compute_set,
                                                 compute_set->estimated_cycles_by_tile, model->settings.replicas);
  SYNTH_INSERT(database, "compute_sets", V_INT(id), V_TEXT(compute_set->name), V_BLOB(synth_blob_plain(&type, 1)),
               V_BLOB(synth_blob_plain(&vertices, 1)), V_NULL, V_NULL, V_NULL, V_INT(vertices * info->edges),
               V_INT(compute_set->compute_set_debug_id), V_BLOB(estimates), V_BLOB(encode_flops(model, compute_set)),
               V_BLOB(encode_var_ids(model, compute_set, by_tile)));
  SYNTH_INSERT(database, "vertex_instances", V_INT(id), V_INT(type),
               V_BLOB(synth_column_of_ipu(model, SYNTH_ALL_IPUS, by_tile, 1)));

  g_autoptr(GByteArray) none = synth_column_of_ipu(model, 0, by_tile, 0);
  SYNTH_INSERT(
      database, "memory_by_compute_set", V_INT(id), V_BLOB(g_byte_array_ref(none)), V_BLOB(g_byte_array_ref(none)),
      V_BLOB(synth_column_of_ipu(model, SYNTH_ALL_IPUS, by_tile, 4 * info->edges)), V_BLOB(g_byte_array_ref(none)),
      V_BLOB(synth_column_of_ipu(model, SYNTH_ALL_IPUS, by_tile, info->data_bytes)));
  return vertices;
}

static void write_vertex_type(const SynthModel *model, SynthDatabase *database, SynthVertexType type) {
  const SynthVertexTypeInfo *info = &synth_vertex_types[type];
  g_autofree char *name = synth_vertex_type_name(type, synth_element_type(model->element_bytes));
  SYNTH_INSERT(database, "vertex_types", V_INT(type), V_TEXT(name), V_INT(info->data_bytes + 4 * info->edges),
               V_TEXT(info->source));

  guint tiles = model->ipus * model->tiles;
  g_autofree guint32 *vertices_by_tile = g_new0(guint32, tiles);
  for (guint i = 0; i < model->compute_sets->len; i++) {
    const SynthProgram *compute_set = model->compute_sets->pdata[i];
    if (compute_set->vertex_type == type)
      synth_count_vertices(model, compute_set, vertices_by_tile);
  }

  /* Code, copy pointers, descriptors, edge pointers, padding and data. A tile has the code once. */
  const guint column_bytes[] = {info->code_bytes, 0, 0, 4 * info->edges, 0, info->data_bytes};
  SynthValue row[1 + G_N_ELEMENTS(column_bytes)] = {V_INT(type)};
  g_autofree guint64 *bytes = g_new(guint64, tiles);
  for (gsize column = 0; column < G_N_ELEMENTS(column_bytes); column++) {
    for (guint tile = 0; tile < tiles; tile++)
      bytes[tile] = (guint64)column_bytes[column] * (column == 0 ? vertices_by_tile[tile] > 0 : vertices_by_tile[tile]);
    row[1 + column] = V_BLOB(synth_column_plain(model, bytes));
  }
  synth_database_insert(database, "memory_by_vertex_type", row, G_N_ELEMENTS(row));
}

void synth_write_compute_sets(const SynthModel *model, SynthDatabase *database) {
  guint64 vertices = 0;
  guint64 edges = 0;
  for (guint i = 0; i < model->compute_sets->len && synth_database_is_ok(database); i++) {
    const SynthProgram *compute_set = model->compute_sets->pdata[i];
    guint64 count = write_compute_set(model, database, compute_set);
    vertices += count;
    edges += count * synth_vertex_types[compute_set->vertex_type].edges;
  }
  for (SynthVertexType type = 0; type < SYNTH_N_VERTEX_TYPES; type++)
    write_vertex_type(model, database, type);
  SYNTH_INSERT(database, "graph_info", V_INT(model->compute_sets->len), V_INT(edges),
               V_INT((guint64)model->vars_per_replica * model->settings.replicas), V_INT(vertices));
}
