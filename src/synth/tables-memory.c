#include "synth/tables.h"

#include "synth/allocator.h"
#include "synth/blob.h"
#include "synth/columns.h"

/* In the order of the tables' columns. */
typedef enum { INTERLEAVED, NON_INTERLEAVED, OVERFLOWED, N_REGIONS } Region;

enum {
  BIT_ALLOCATED = 1 << 0,
  BIT_CONSTANT = 1 << 1,
  BIT_ALWAYS_LIVE = 1 << 2,
  BIT_EXECUTABLE = 1 << 3,
  BIT_VERTEX_CODE = 1 << 4,
  BIT_INTERLEAVED = 1 << 7,
};

enum { EMPTY_NAME_ID = 0, CATEGORY_COLUMNS = 2 * N_REGIONS };

typedef struct {
  SynthModel *model;
  SynthDatabase *database;
  guint64 region_from[N_REGIONS];
  guint64 region_to[N_REGIONS];
  GHashTable *name_ids;    /* by the name's address */
  guint64 *category_bytes; /* by category, column and tile of the first replica */
  guint next_var_id;
  guint first_var_id_of_replica;
  guint fullest_tile;
  guint64 fullest_tile_bytes;
} Writer;

static guint64 *category_column(const Writer *writer, guint category, guint column) {
  return writer->category_bytes +
         ((gsize)category * CATEGORY_COLUMNS + column) * writer->model->ipus * writer->model->tiles;
}

static guint64 bytes_in_region(const Writer *writer, Region region, guint64 offset, guint64 end_offset) {
  guint64 from = MAX(offset, writer->region_from[region]);
  guint64 to = MIN(end_offset, writer->region_to[region]);
  return to > from ? to - from : 0;
}

static guint name_id(Writer *writer, const char *name) {
  guint id = GPOINTER_TO_UINT(g_hash_table_lookup(writer->name_ids, name));
  if (id == EMPTY_NAME_ID) {
    id = g_hash_table_size(writer->name_ids) + 1;
    g_hash_table_insert(writer->name_ids, (gpointer)name, GUINT_TO_POINTER(id));
    SYNTH_INSERT(writer->database, "vars_string_table", V_INT(id), V_TEXT(name));
  }
  return id;
}

/* As in real files, a constant is always live without the bit that says so. */
static guint bitset(const SynthTensor *tensor) {
  if (tensor->category == SYNTH_CATEGORY_CONSTANT)
    return BIT_ALLOCATED | BIT_CONSTANT;
  return BIT_ALLOCATED | ((tensor->flags & SYNTH_ALWAYS_LIVE) ? BIT_ALWAYS_LIVE : 0) |
         ((tensor->flags & SYNTH_CODE) ? BIT_EXECUTABLE : 0) |
         (tensor->category == SYNTH_CATEGORY_VERTEX_CODE ? BIT_VERTEX_CODE : 0) |
         ((tensor->flags & SYNTH_INTERLEAVED) ? BIT_INTERLEAVED : 0);
}

/* Ids go from the last variable allocated to the first, so that neither order can be mistaken for the other. */
static void write_variables(Writer *writer, const SynthTileLayout *layout, guint tile) {
  guint tile_on_ipu = tile % writer->model->tiles;
  guint first_id = writer->next_var_id;
  GByteArray *order = g_byte_array_new();
  for (guint i = 0; i < layout->count; i++) {
    guint id = first_id + layout->count - 1 - i;
    layout->variables[i].tensor->var_id_by_tile[tile_on_ipu] = id - writer->first_var_id_of_replica;
    synth_blob_append(order, id);
  }
  SYNTH_INSERT(writer->database, "allocation_order_by_tile", V_INT(tile), V_BLOB(order));

  char suffix[16];
  g_snprintf(suffix, sizeof suffix, "%u", tile);
  for (guint i = layout->count; i-- > 0;) {
    const SynthVariable *variable = &layout->variables[i];
    const SynthTensor *tensor = variable->tensor;
    GByteArray *constraints = NULL;
    if (tensor->apart_from != NULL && tensor->apart_from->bytes_by_tile[tile_on_ipu] > 0) {
      guint64 other_id = writer->first_var_id_of_replica + tensor->apart_from->var_id_by_tile[tile_on_ipu];
      constraints = synth_blob_plain(&other_id, 1);
    }
    gboolean is_runtime = tensor->pool != NULL && (tensor->flags & SYNTH_ALWAYS_LIVE);
    SYNTH_INSERT(writer->database, "vars_info", V_INT(writer->next_var_id++), V_INT(tile),
                 V_INT(name_id(writer, tensor->lowered_name)), V_NULL, V_TEXT(is_runtime ? "" : suffix),
                 V_INT(variable->end_offset - variable->offset), V_INT(SYNTH_ALIGNMENT_BYTES), V_INT(variable->offset),
                 V_INT(tensor->category), V_INT(tensor->eq_class), V_BLOB(constraints), V_NULL,
                 V_INT_IF(tensor->maker != NULL, tensor->unlowered_id), V_INT(bitset(tensor)));
  }

  /* Every real tile has a constant that was never allocated. */
  SYNTH_INSERT(writer->database, "vars_info", V_INT(writer->next_var_id++), V_INT(tile), V_INT(EMPTY_NAME_ID), V_NULL,
               V_TEXT(""), V_INT(0), V_INT(4), V_INT(0), V_INT(SYNTH_CATEGORY_CONSTANT), V_INT(0), V_NULL, V_NULL,
               V_NULL, V_INT(BIT_CONSTANT));
}

static void write_tile_totals(Writer *writer, const SynthTileLayout *layout, guint tile) {
  gboolean is_first_replica = tile < writer->model->ipus * writer->model->tiles;
  guint64 bytes[N_REGIONS] = {0};
  guint64 with_gaps[N_REGIONS] = {0};
  guint64 covered_to = 0;
  for (guint i = 0; i < layout->count; i++) {
    const SynthVariable *variable = layout->by_offset[i];
    for (Region region = 0; region < N_REGIONS; region++) {
      guint64 own_bytes = bytes_in_region(writer, region, variable->offset, variable->end_offset);
      if (own_bytes == 0)
        continue;
      bytes[region] += bytes_in_region(writer, region, MAX(variable->offset, covered_to), variable->end_offset);
      with_gaps[region] = MAX(with_gaps[region], bytes_in_region(writer, region, 0, variable->end_offset));
      if (is_first_replica)
        category_column(writer, variable->tensor->category, 2 * region + variable->is_overlapped)[tile] += own_bytes;
    }
    covered_to = MAX(covered_to, variable->end_offset);
  }

  SYNTH_INSERT(writer->database, "memory_by_tile", V_INT(tile), V_INT(bytes[INTERLEAVED]),
               V_INT(with_gaps[INTERLEAVED]), V_INT(bytes[NON_INTERLEAVED]), V_INT(with_gaps[NON_INTERLEAVED]),
               V_INT(bytes[OVERFLOWED]), V_INT(with_gaps[OVERFLOWED]),
               V_INT(bytes[INTERLEAVED] + bytes[NON_INTERLEAVED] + bytes[OVERFLOWED]), V_INT(layout->end_offset),
               V_INT(layout->always_live_bytes), V_INT(layout->not_always_live_max_bytes));
  if (layout->end_offset > writer->fullest_tile_bytes) {
    writer->fullest_tile_bytes = layout->end_offset;
    writer->fullest_tile = tile;
  }
}

static void write_categories(const Writer *writer) {
  for (guint id = 0; id < SYNTH_N_CATEGORIES; id++)
    SYNTH_INSERT(writer->database, "var_categories", V_INT(id), V_TEXT(synth_categories[id].name),
                 V_TEXT(synth_categories[id].description));
  for (guint id = SYNTH_N_CATEGORIES; id-- > 0;) {
    SynthValue row[1 + CATEGORY_COLUMNS] = {V_TEXT(synth_categories[id].name)};
    for (guint column = 0; column < CATEGORY_COLUMNS; column++)
      row[1 + column] = V_BLOB(synth_column_plain(writer->model, category_column(writer, id, column)));
    synth_database_insert(writer->database, "memory_by_category", row, G_N_ELEMENTS(row));
  }
}

void synth_write_memory(SynthModel *model, SynthDatabase *database) {
  const SynthChip *chip = model->chip;
  g_autoptr(GHashTable) name_ids = g_hash_table_new(NULL, NULL);
  g_autofree guint64 *category_bytes =
      g_new0(guint64, (gsize)SYNTH_N_CATEGORIES * CATEGORY_COLUMNS * model->ipus * model->tiles);
  Writer writer = {
      .model = model,
      .database = database,
      .region_from = {chip->interleaved_offset, 0, chip->bytes_per_tile},
      .region_to = {chip->bytes_per_tile, chip->interleaved_offset, G_MAXUINT64},
      .name_ids = name_ids,
      .category_bytes = category_bytes,
  };
  SYNTH_INSERT(database, "vars_string_table", V_INT(EMPTY_NAME_ID), V_TEXT(""));

  for (guint ipu = 0; ipu < model->ipus * model->settings.replicas && synth_database_is_ok(database); ipu++) {
    if (ipu % model->ipus == 0)
      writer.first_var_id_of_replica = writer.next_var_id;
    g_autoptr(SynthAllocator) allocator = synth_allocator_new(model, ipu % model->ipus);
    for (guint tile = 0; tile < model->tiles && synth_database_is_ok(database); tile++) {
      SynthTileLayout layout = synth_allocator_place(allocator, tile);
      write_variables(&writer, &layout, ipu * model->tiles + tile);
      write_tile_totals(&writer, &layout, ipu * model->tiles + tile);
    }
  }
  model->vars_per_replica = writer.next_var_id - writer.first_var_id_of_replica;
  write_categories(&writer);
  SYNTH_INSERT(database, "memory_liveness_tiles", V_INT(0), V_INT(writer.fullest_tile));
}
