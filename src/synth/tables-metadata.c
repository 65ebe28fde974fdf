#include "synth/tables.h"

#include "synth/blob.h"
#include "synth/random.h"

typedef struct {
  const char *name;
  const char *value;
  gboolean is_default;
} Option;

static const Option compilation_options[] = {
    {"autoReport.directory", "./", TRUE},
    {"autoReport.outputDebugInfo", "true", FALSE},
    {"autoReport.outputGraphProfile", "true", FALSE},
    {"autoReport.outputLoweredVars", "true", FALSE},
    {"debug.allowOutOfMemory", "true", FALSE},
    {"debug.retainDebugInformation", "true", FALSE},
    {"opt.enableCopyMerging", "true", TRUE},
    {"opt.enableInlining", "true", TRUE},
    {"opt.enableSkipSyncs", "true", TRUE},
    {"opt.enableVariableMerging", "true", TRUE},
    {"opt.internalExchangeOptimisationTarget", "cycles", TRUE},
    {"opt.maxCompilationThreads", "0", TRUE},
    {"opt.useAutoloader", "true", TRUE},
    {"opt.varAllocationMethod", "all", TRUE},
};

static const Option target_options[] = {
    {"GatewayMode", "1", FALSE},       {"InstanceSize", "0", TRUE},  {"IpuLinkConfiguration", "0", TRUE},
    {"IpuLinkDomainSize", "64", TRUE}, {"LinksTopology", "0", TRUE}, {"SyncConfiguration", "0", TRUE},
};

/* The compiler's phases, nested, in the order in which they end. Times are thousandths of the whole. */
static const struct {
  const char *name;
  guint start;
  guint duration;
} phases[] = {
    {"initTarget", 0, 40},
    {"lowerEdges", 41, 90},
    {"computePerfEstimates", 132, 25},
    {"lowerHostExchangeCode", 162, 60},
    {"lowerControlProgram", 224, 110},
    {"lowerCode", 160, 190},
    {"livenessAnalysis", 352, 70},
    {"allocateCode", 428, 30},
    {"allocateData", 460, 210},
    {"allocateAllVariables", 426, 250},
    {"allocateVariables", 424, 260},
    {"compileProgs", 690, 140},
    {"linkObjs", 832, 120},
    {"createExecutable", 686, 310},
};

static void write_target(const SynthModel *model, SynthDatabase *database) {
  const SynthChip *chip = model->chip;
  guint64 replicas = model->settings.replicas;
  guint64 ipus = model->ipus * replicas;
  guint64 ipu_bytes = (guint64)model->tiles * chip->bytes_per_tile;
  GByteArray *elements = g_byte_array_new();
  for (guint64 offset = 0; offset < chip->bytes_per_tile; offset = synth_chip_element_end(chip, offset))
    synth_blob_append(elements, offset);
  const guint64 regions[] = {0, chip->interleaved_offset};

  /* From supervisorInstrFetchDelay on, the constants are a Mk2's. */
  SYNTH_INSERT(database, "target_info", V_INT(ipu_bytes), V_INT(chip->bytes_per_tile), V_INT(chip->clock_hertz),
               V_INT(10), V_INT(ipus), V_INT(ipus * model->tiles), V_INT(model->tiles), V_INT(ipus * ipu_bytes),
               V_INT(replicas), V_INT(model->ipus), V_INT(model->ipus * model->tiles), V_INT(model->ipus * ipu_bytes),
               V_TEXT(chip->architecture), V_TEXT(model->tiles == chip->tiles ? "IPU" : "IPU_MODEL"), V_INT(64),
               V_BLOB(elements), V_INT(chip->interleaved_offset), V_BLOB(synth_blob_plain(regions, 2)),
               V_INT(chip->base_address), V_INT(2), V_INT(6), V_INT(4), V_INT(8), V_INT(4), V_INT(1), V_INT(600),
               V_INT(256), V_INT(5), V_INT(5), V_INT(10), V_INT(64), V_INT(4), V_INT(4), V_INT(4), V_INT(8), V_INT(4),
               V_INT(2), V_INT(chip->conv_units), V_INT(8), V_INT(chip->conv_units), V_INT(0), V_INT(16), V_INT(64),
               V_INT(262144), V_INT(65535), V_INT(4));
  for (guint tile = 0; tile < model->tiles; tile++)
    SYNTH_INSERT(database, "relative_sync_delay", V_INT(tile),
                 V_INT(synth_chip_sync_delay_cycles(chip, model->tiles, tile)));
}

static void write_options(SynthDatabase *database, const char *table, const Option *options, gsize count) {
  for (gsize i = 0; i < count; i++)
    SYNTH_INSERT(database, table, V_TEXT(options[i].name), V_TEXT(options[i].value), V_INT(options[i].is_default));
}

static void write_instrumentation(const SynthSettings *settings, SynthDatabase *database) {
  gboolean has_steps = settings->execution && !settings->lightweight;
  const struct {
    const char *name;
    gboolean is_on;
  } switches[] = {
      {"autoReport.outputArchive", settings->archive}, {"autoReport.outputExecutionProfile", settings->execution},
      {"debug.instrumentCompute", has_steps},          {"debug.instrumentControlFlow", has_steps},
      {"debug.instrumentExternalExchange", has_steps}, {"profiler.includeFlopEstimates", settings->flops},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(switches); i++)
    SYNTH_INSERT(database, "compilation_parameters", V_TEXT(switches[i].name),
                 V_TEXT(switches[i].is_on ? "true" : "false"), V_INT(!switches[i].is_on));
  SYNTH_INSERT(database, "instrumentation_settings", V_INT(has_steps), V_TEXT(has_steps ? "Tile" : NULL),
               V_INT(has_steps), V_INT(has_steps));
}

void synth_write_metadata(const SynthModel *model, SynthDatabase *database) {
  write_target(model, database);
  write_options(database, "compilation_parameters", compilation_options, G_N_ELEMENTS(compilation_options));
  write_options(database, "target_parameters", target_options, G_N_ELEMENTS(target_options));
  write_instrumentation(&model->settings, database);

  SYNTH_INSERT(database, "version_info", V_INT(3), V_INT(8), V_INT(0), V_INT(0), V_TEXT("graph_profile"));
  SYNTH_INSERT(database, "poplar_version", V_TEXT("3.3.0 (synthetic)"), V_TEXT("synthetic"), V_INT(3), V_INT(3),
               V_INT(0));
  SYNTH_INSERT(database, "date_time", V_TEXT("2024-01-01 12:00:00"));
  SYNTH_INSERT(database, "optimization_info", V_TEXT("Constant replication count"), V_REAL(1));
  SYNTH_INSERT(database, "optimization_info", V_TEXT("Merged exact constants count"), V_REAL(0));

  g_autofree char *id =
      g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)&model->settings, sizeof model->settings);
  SYNTH_INSERT(database, "compilation_info", V_TEXT(id));
  if (model->settings.execution)
    SYNTH_INSERT(database, "execution_info", V_TEXT(id));

  guint64 part_microseconds = (guint64)model->programs->len * synth_random_between(model->settings.seed, 0, 90, 110);
  for (gsize i = 0; i < G_N_ELEMENTS(phases); i++)
    SYNTH_INSERT(database, "compilation_trace", V_INT(phases[i].duration * part_microseconds), V_TEXT(phases[i].name),
                 V_INT(86400000000 + phases[i].start * part_microseconds));
}
