#include "pva/open/unread.h"

#include "pva/io/file.h"

/* From each end of a file: a log has its failure last. */
#define SEARCHED_BYTES ((gint64)1 << 20)

#define RECORD_XLA N_("Run the program with XLA_FLAGS=--xla_dump_to=DIR, and open the folder DIR.")
#define RECORD_POPLAR                                                                                                  \
  N_("Run the program with "                                                                                           \
     "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\",\"debug.allowOutOfMemory\":\"true\"}', "                     \
     "and open the folder that it writes.")

/* The first that matches counts. */
static const struct {
  const char *pattern;
  const char *what; /* takes the file's name */
  const char *remedy;
} kinds[] = {
    {"Ran out of memory in memory space|XLA:TPU compile permanent error",
     N_("“%s” is the log of a TPU compilation that failed. It lists at most the largest buffers."),
     N_("Run the program with XLA_FLAGS=--xla_dump_to=DIR, and open the folder DIR. A compilation that fails leaves no "
        "buffer assignment, so dump the largest batch or model that still compiles.")},
    {"RESOURCE_EXHAUSTED|ResourceExhaustedError|BufferAssignment OOM Debugging",
     N_("“%s” is the log of an XLA program that ran out of memory. It lists at most the largest buffers."), RECORD_XLA},
    {"(?:poplar|graph|stream)_\\w*memory_allocation_error|Out of memory on tile",
     N_("“%s” is the log of a Poplar program that ran out of memory."), RECORD_POPLAR},
    {"\\AML\\xefR|= \"?(?:stablehlo|mhlo|vhlo)\\.\\w|\\bmhlo\\.num_partitions",
     N_("“%s” is StableHLO or other MLIR, which describes a program before XLA has compiled it."),
     N_("Run the program with XLA_FLAGS=--xla_dump_to=DIR, and open the folder DIR; or in JAX save "
        "lowered.compile().as_text().")},
    {"\\A\\{ lambda ", N_("“%s” is a jaxpr, which describes a program before XLA has compiled it."), RECORD_XLA},
    {"\\A; ModuleID = |^\\.target sm_", N_("“%s” is the code of kernels, as LLVM IR or PTX."), RECORD_XLA},
};

static gboolean explain_part(PvaFile *file, gint64 offset, GError **error) {
  g_autofree char *bytes = g_malloc0(SEARCHED_BYTES + 1);
  gssize length = pva_file_read(file, offset, bytes, SEARCHED_BYTES, NULL);
  for (guint i = 0; length > 0 && i < G_N_ELEMENTS(kinds); i++) {
    g_autoptr(GRegex) regex = g_regex_new(kinds[i].pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    if (g_regex_match_full(regex, bytes, length, 0, 0, NULL, NULL)) {
      g_autofree char *what = g_strdup_printf(_(kinds[i].what), pva_file_name(file));
      return !pva_fail(error, PVA_ERROR_NOT_A_REPORT, "%s %s", what, _(kinds[i].remedy));
    }
  }
  return FALSE;
}

gboolean pva_explain_unread(const char *path, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, NULL);
  gint64 last_part = file ? pva_file_size(file) - SEARCHED_BYTES : 0;
  return file && ((last_part > 0 && explain_part(file, last_part, error)) || explain_part(file, 0, error));
}
