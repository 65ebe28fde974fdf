/* Parsers of whole files, reached the way a user reaches them: by opening a report. */
#include <glib/gstdio.h>

#include "fuzz/target.h"
#include "graph/messages.h"
#include "pva/analysis/graph/details.h"
#include "pva/analysis/graph/drawing-request.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/prefetch/prefetch.h"
#include "pva/analysis/trace/bsp.h"
#include "pva/analysis/trace/layout.h"
#include "pva/io/cache/cache.h"
#include "pva/model/debug/describe.h"
#include "pva/open/open.h"

#define PIECE_BYTES 4096
#define N_DESCRIBED 8

/* Its start alone, which is a file that was cut off, makes for faster runs. */
static void add_seeds(GPtrArray *seeds, const char *folder, const char *name) {
  GBytes *whole = fuzz_read(folder, name);
  g_ptr_array_add(seeds, whole);
  g_ptr_array_add(seeds, g_bytes_new_from_bytes(whole, 0, MIN(PIECE_BYTES, g_bytes_get_size(whole))));
}

static void prepare_cbor(const char *folder, GPtrArray *seeds) {
  const char *settings[] = {"ipus=1 framework=popart", "ipus=1 framework=poptorch", "ipus=1 execution=0"};
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
    fuzz_synthesize(folder, settings[i]);
    add_seeds(seeds, folder, "debug.cbor");
  }
}

/* The profile stays the same and takes most of a whole visit, so few inputs get one. */
static gboolean run_cbor(const char *folder, const guint8 *data, gsize length) {
  g_autoptr(GBytes) input = g_bytes_new_static(data, length);
  guint hash = g_bytes_hash(input);
  fuzz_write(folder, "debug.cbor", data, length);
  if (hash % 31 == 0)
    return fuzz_visit(folder, "profile.pop", PVA_HAS_DEBUG);
  g_autoptr(PvaReport) report = pva_report_open(folder, NULL, NULL);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  for (guint32 n = 0; debug && n < N_DESCRIBED; n++)
    pva_facts_unref(pva_debug_details(report, (hash + n * 7919) % MAX(debug->n_contexts, 1)));
  for (PvaGraphSource source = PVA_GRAPH_HLO; debug && hash % 3 == 0 && source < PVA_N_GRAPH_SOURCES; source++)
    pva_graph_from(report, source, NULL);
  return debug != NULL;
}

static void prepare_archive(const char *folder, GPtrArray *seeds) {
  g_autofree char *profile = g_build_filename(folder, "profile.pop", NULL);
  fuzz_synthesize(folder, "ipus=1 archive=1");
  g_unlink(profile);
  add_seeds(seeds, folder, "archive.a");
}

static gboolean run_archive(const char *folder, const guint8 *data, gsize length) {
  fuzz_write(folder, "archive.a", data, length);
  return fuzz_visit(folder, "archive.a", PVA_HAS_MEMORY);
}

static void prepare_serialized(const char *folder, GPtrArray *seeds) {
  for (MessageRoot root = MESSAGE_PLAIN; root <= MESSAGE_DOUBLE_FAR; root++)
    g_ptr_array_add(seeds, message_new(root));
}

static gboolean run_serialized(const char *folder, const guint8 *data, gsize length) {
  fuzz_write(folder, "serialized_graph.capnp", data, length);
  g_autoptr(PvaReport) report = pva_report_open(folder, NULL, NULL);
  if (!report)
    return FALSE;
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  PvaDrawingRequest request = {.options = PVA_USUAL_DRAWING, .selected = PVA_NONE};
  g_autoptr(PvaDrawing) drawing = pva_drawing_request_run(&request, question, NULL, NULL);
  pva_drawing_request_clear(&request);
  for (guint32 item = 0; drawing && item < MIN(pva_diagram_count(drawing->diagram), N_DESCRIBED); item++)
    pva_facts_unref(pva_item_facts(drawing->diagram, item));
  g_autofree char *title = NULL;
  g_free(pva_subject_spread(report, PVA_LINK(TENSOR, 0), &title, NULL));
  return pva_report_verdict(report, NULL) && drawing;
}

static gboolean visit_indexed(const char *folder) {
  pva_index_set_threshold(0);
  gboolean is_whole = fuzz_visit(folder, "profile.pop", PVA_HAS_LIVENESS | PVA_HAS_DEBUG | PVA_HAS_TRACE);
  g_autoptr(PvaReport) report = pva_report_open(folder, NULL, NULL);
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  for (guint group = 0; group < PVA_N_PREFETCH_GROUPS; group++)
    pva_prefetch(question, group, NULL);
  const PvaTrace *trace = pva_report_trace(report, NULL);
  g_autoptr(GArray) lanes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint)), 1);
  g_autoptr(PvaBsp) bsp =
      pva_bsp_new(report, lanes, &(PvaBspView){NULL, 0, trace->duration, {0, 4}, 50, 4}, NULL, NULL);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  return is_whole && bsp && pva_report_peek(report, &pva_plain_layout_part);
}

static void prepare_index(const char *folder, GPtrArray *seeds) {
  fuzz_synthesize(folder, "ipus=1");
  visit_indexed(folder);
  fuzz_add_text(seeds, "\x01\x20\x01\x40\x04\x10");
}

/* Every three bytes are a place in each index file and a change to it. The report must load all the same. */
static gboolean run_index(const char *folder, const guint8 *data, gsize length) {
  g_autofree char *any = pva_cache_path("");
  g_autofree char *cache = g_path_get_dirname(any);
  g_autoptr(GDir) dir = g_dir_open(cache, 0, NULL);
  for (const char *name; (name = g_dir_read_name(dir));) {
    gsize size;
    g_autofree guint8 *bytes = g_bytes_unref_to_data(fuzz_read(cache, name), &size);
    for (gsize i = 0; size > 0 && i + 3 <= length; i += 3) {
      gsize place = (data[i] << 8 | data[i + 1]) % size;
      bytes[place] ^= data[i + 2];
      size = data[i + 2] ? size : place;
    }
    fuzz_write(cache, name, bytes, size);
  }
  g_assert_true(visit_indexed(folder));
  return TRUE;
}

const FuzzTarget fuzz_file_targets[] = {
    {"cbor", prepare_cbor, run_cbor},
    {"archive", prepare_archive, run_archive},
    {"serialized-graph", prepare_serialized, run_serialized},
    {"index", prepare_index, run_index},
    {NULL},
};
