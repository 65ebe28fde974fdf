#include "synth/tables.h"

#include "synth/blob.h"
#include "synth/columns.h"

/* Listing a variable for every tile of every exchange would double a report's size. */
enum { MAX_LISTED_TILES = 64, MAX_DESCRIBED_TILES = 4 };

typedef struct {
  const SynthModel *model;
  SynthDatabase *database;
  guint programs_by_type[SYNTH_N_PROGRAM_TYPES];
  guint next_regions_id;
} Writer;

/* The variables on one side of an exchange. */
typedef struct {
  guint id; /* in exchange_target */
  GString *text;
} Regions;

static void regions_clear(Regions *regions) {
  g_string_free(regions->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Regions, regions_clear)

static Regions write_regions(Writer *writer, SynthTensor *const *tensors, guint count) {
  const SynthModel *model = writer->model;
  Regions regions = {writer->next_regions_id++, g_string_new(NULL)};
  SYNTH_INSERT(writer->database, "exchange_target", V_INT(regions.id));
  for (guint i = 0; i < count; i++) {
    const SynthTensor *tensor = tensors[i];
    g_string_append_printf(regions.text, "%s%s:", i > 0 ? "; " : "", synth_categories[tensor->category].name);
    for (guint tile = 0, listed = 0; tile < model->tiles && listed < MAX_LISTED_TILES; tile++) {
      if (tensor->bytes_by_tile[tile] == 0)
        continue;
      char range[24];
      g_snprintf(range, sizeof range, "[0,%u)", tensor->bytes_by_tile[tile]);
      SYNTH_INSERT(writer->database, "exchange_regions", V_INT(regions.id), V_INT(tensor->var_id_by_tile[tile]),
                   V_TEXT(range));
      if (listed < MAX_DESCRIBED_TILES)
        g_string_append_printf(regions.text, "%s %s%u%s", listed > 0 ? "," : "", tensor->lowered_name,
                               tensor->ipu * model->tiles + tile, range);
      listed++;
    }
  }
  return regions;
}

/* The blobs that all three kinds of transfer have. */
typedef struct {
  SynthValue received_by_tile, sent_by_tile, received_by_ipu, sent_by_ipu, busiest_by_ipu, estimates;
} Traffic;

static SynthValue encode_estimates(const Writer *writer, const SynthProgram *program) {
  return V_BLOB(synth_column_cycle_ids(writer->model, writer->database, "compilation_cycles_by_tile", program,
                                       program->estimated_cycles_by_tile, writer->model->settings.replicas));
}

static Traffic encode_traffic(const Writer *writer, const SynthProgram *program) {
  const SynthModel *model = writer->model;
  g_autofree guint64 *received = g_new0(guint64, model->ipus);
  g_autofree guint64 *sent = g_new0(guint64, model->ipus);
  g_autofree guint64 *busiest = g_new0(guint64, model->ipus);
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    const guint32 *in = synth_program_values_on_ipu(model, program, program->received_bytes_by_tile, ipu);
    const guint32 *out = synth_program_values_on_ipu(model, program, program->sent_bytes_by_tile, ipu);
    for (guint tile = 0; in != NULL && tile < model->tiles; tile++) {
      received[ipu] += in[tile];
      sent[ipu] += out[tile];
      busiest[ipu] = MAX(busiest[ipu], (guint64)in[tile] + out[tile]);
    }
  }
  return (Traffic){
      V_BLOB(synth_column_of_ipu(model, program->ipu, program->received_bytes_by_tile, 1)),
      V_BLOB(synth_column_of_ipu(model, program->ipu, program->sent_bytes_by_tile, 1)),
      V_BLOB(synth_column_rle(model, received, model->ipus)),
      V_BLOB(synth_column_rle(model, sent, model->ipus)),
      V_BLOB(synth_column_rle(model, busiest, model->ipus)),
      encode_estimates(writer, program),
  };
}

static void write_exchange(Writer *writer, const SynthProgram *program, guint index) {
  Traffic traffic = encode_traffic(writer, program);
  g_auto(Regions) from = write_regions(writer, (SynthTensor *const *)program->reads->pdata, program->reads->len);
  g_auto(Regions) to = write_regions(writer, (SynthTensor *const *)program->writes->pdata, program->writes->len);
  if (program->type == SYNTH_DO_EXCHANGE)
    SYNTH_INSERT(writer->database, "program_type_do_exchange", V_INT(index), traffic.received_by_tile,
                 traffic.sent_by_tile,
                 V_BLOB(synth_column_of_ipu(writer->model, program->ipu, program->code_bytes_by_tile, 1)), V_NULL,
                 V_TEXT(from.text->str), V_TEXT(to.text->str), traffic.received_by_ipu, traffic.sent_by_ipu,
                 traffic.busiest_by_ipu, traffic.estimates, V_INT(from.id), V_INT(to.id));
  else
    SYNTH_INSERT(writer->database, "program_type_global_exchange", V_INT(index), traffic.received_by_tile,
                 traffic.sent_by_tile, V_NULL, V_TEXT(from.text->str), V_TEXT(to.text->str), traffic.received_by_ipu,
                 traffic.sent_by_ipu, traffic.busiest_by_ipu, traffic.estimates, V_INT(from.id), V_INT(to.id),
                 V_TEXT("External"));
}

static void write_stream_copy(Writer *writer, const SynthProgram *program, guint index) {
  Traffic traffic = encode_traffic(writer, program);
  SYNTH_INSERT(writer->database, "program_type_stream_copy_mid", V_INT(index), traffic.received_by_tile,
               traffic.sent_by_tile, V_NULL, traffic.received_by_ipu, traffic.sent_by_ipu, traffic.busiest_by_ipu,
               traffic.estimates);
  for (guint i = 0; i < program->streams->len; i++) {
    const SynthStream *stream = &g_array_index(program->streams, SynthStream, i);
    g_auto(Regions) regions = write_regions(writer, &stream->tensor, 1);
    SYNTH_INSERT(writer->database, stream->to_host ? "host_exchange_to_host" : "host_exchange_from_host", V_INT(index),
                 V_TEXT(stream->name), V_TEXT(regions.text->str), V_INT(stream->is_remote_buffer), V_INT(regions.id));
  }
}

static GByteArray *encode_tiles_sitting_out(const SynthModel *model, const SynthProgram *program) {
  GByteArray *blob = g_byte_array_new();
  for (guint ipu = 0; ipu < model->ipus * model->settings.replicas; ipu++) {
    for (guint tile = program->first_tile; tile < program->end_tile; tile++)
      synth_blob_append(blob, ipu * model->tiles + tile);
  }
  return blob;
}

/* The program's row in the table of its type, if that has one. */
static void write_details(Writer *writer, const SynthProgram *program, guint index) {
  SynthDatabase *database = writer->database;
  const char *table = synth_program_types[program->type].table;
  switch (program->type) {
  case SYNTH_ON_TILE_EXECUTE:
    SYNTH_INSERT(database, table, V_INT(index), V_INT(program->compute_set));
    break;
  case SYNTH_REPEAT:
    SYNTH_INSERT(database, table, V_INT(index), V_INT(program->iterations));
    break;
  case SYNTH_CALL:
    SYNTH_INSERT(database, table, V_NULL, V_INT(index), V_INT(program->function));
    break;
  case SYNTH_SYNC:
    SYNTH_INSERT(database, table, V_INT(index), V_TEXT("Internal"));
    break;
  case SYNTH_SANS:
  case SYNTH_SYNC_ANS:
    SYNTH_INSERT(database, table, V_INT(index), V_BLOB(encode_tiles_sitting_out(writer->model, program)));
    break;
  case SYNTH_CODE_COPY:
    SYNTH_INSERT(database, table, V_INT(index), encode_estimates(writer, program), V_NULL);
    break;
  case SYNTH_DO_EXCHANGE:
  case SYNTH_GLOBAL_EXCHANGE:
    write_exchange(writer, program, index);
    break;
  case SYNTH_STREAM_COPY_MID:
    write_stream_copy(writer, program, index);
    break;
  default:
    break;
  }
}

/* The tiles of an IPU have the same control code, so each IPU is one RLE group. */
static GByteArray *encode_control_code(const SynthModel *model, const SynthProgram *program) {
  g_autofree guint32 *bytes_by_ipu = g_new0(guint32, model->ipus);
  synth_program_add_control_code(model, program, bytes_by_ipu);
  GByteArray *blob = g_byte_array_new();
  for (guint replica = 0; replica < model->settings.replicas; replica++) {
    for (guint ipu = 0; ipu < model->ipus; ipu++) {
      synth_blob_append(blob, 2UL * model->tiles);
      synth_blob_append(blob, bytes_by_ipu[ipu]);
    }
  }
  return blob;
}

static void write_program(Writer *writer, const SynthProgram *program) {
  const SynthProgramTypeInfo *type = &synth_program_types[program->type];
  guint index = writer->programs_by_type[program->type]++;
  if (index == 0)
    SYNTH_INSERT(writer->database, "program_types", V_INT(type->variant), V_TEXT(type->name), V_TEXT(type->table));
  write_details(writer, program, index);

  GByteArray *children = g_byte_array_new();
  for (guint i = 0; i < program->children->len; i++)
    synth_blob_append(children, ((const SynthProgram *)program->children->pdata[i])->id);
  SYNTH_INSERT(writer->database, "programs", V_NULL, V_INT(program->id), V_INT(type->variant),
               V_INT_IF(type->table != NULL, index), V_BLOB(children),
               V_TEXT(program->type == SYNTH_ON_TILE_EXECUTE ? NULL : program->name), V_INT(program->debug_id),
               V_BLOB(encode_control_code(writer->model, program)));
}

void synth_write_programs(const SynthModel *model, SynthDatabase *database) {
  Writer writer = {model, database};
  for (guint id = 0; id < model->programs->len && synth_database_is_ok(database); id++)
    write_program(&writer, model->programs->pdata[id]);
  SYNTH_INSERT(database, "control_programs", V_NULL, V_INT(0), V_INT(model->root->id));
  for (guint i = 0; i < model->functions->len; i++)
    SYNTH_INSERT(database, "function_programs", V_NULL, V_INT(i),
                 V_INT(((const SynthProgram *)model->functions->pdata[i])->id));
}
