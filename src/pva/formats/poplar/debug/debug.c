#include "pva/formats/poplar/debug/debug.h"

#include "pva/formats/poplar/debug/contexts.h"
#include "pva/formats/poplar/debug/frameworks.h"
#include "pva/formats/poplar/debug/match.h"
#include "pva/formats/poplar/profile/profile.h"
#include "pva/io/json-file.h"
#include "pva/model/index.h"

#define SCAN_BUFFER_BYTES (256 << 10)
#define CONTEXT_BUFFER_BYTES 1024
#define MAX_CONTEXT_VALUES 100000
#define ROWS_CHECKED_AT_OPEN 256

void pop_offer_debug(PvaReport *report, const char *reason) {
  PvaOverview *overview = pva_report_edit_overview(report);
  pva_overview_offer(overview, PVA_HAS_DEBUG, !reason, reason);
  pva_overview_offer(overview, PVA_HAS_GRAPH, !reason, reason);
}

static gboolean is_whole(const PopCbor *cbor, PopContextCounts counts) {
  return cbor->status == POP_CBOR_OK && counts.n_read > 0 && counts.n_left_out == 0;
}

gboolean pop_attach_debug(PvaReport *report, const char *path, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  if (!file)
    return FALSE;
  g_autoptr(PvaDebug) start = pva_debug_new();
  g_autoptr(PopCbor) cbor = pop_cbor_new(file, 0, SCAN_BUFFER_BYTES, NULL);
  cbor->end = MIN(cbor->end, SCAN_BUFFER_BYTES);
  PopContextCounts counts = pop_scan_contexts(report, cbor, start);
  pva_debug_finish(start);
  if (!pop_debug_check_match(report, start, pva_file_name(file), is_whole(cbor, counts), ROWS_CHECKED_AT_OPEN, error))
    return FALSE;
  pop_profile(report)->debug_file = pva_file_ref(file);
  pop_offer_debug(report, NULL);
  return TRUE;
}

/* Says why the stream stopped, or why it held nothing. */
static gboolean fail(PopCbor *cbor, GError **error) {
  const char *name = pva_file_name(cbor->file);
  switch (cbor->status) {
  case POP_CBOR_FAILED:
    g_propagate_error(error, g_steal_pointer(&cbor->error));
    return FALSE;
  case POP_CBOR_TOO_DEEP:
    return pva_fail(error, PVA_ERROR_LIMIT, _("“%s” nests more than %d deep, and is not read. Compile again."), name,
                    PVA_MAX_NESTING);
  case POP_CBOR_TOO_LONG:
    return pva_fail(error, PVA_ERROR_LIMIT, _("“%s” has a string of more than %s, and is not read. Compile again."),
                    name, pva_short(PVA_UNIT_BYTES, PVA_MAX_STRING_BYTES).text);
  case POP_CBOR_DAMAGED:
    return pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is damaged at byte %s. Copy it again, or compile again."), name,
                    pva_exact(PVA_UNIT_COUNT, pop_cbor_offset(cbor)).text);
  default:
    return pva_fail(error, PVA_ERROR_DAMAGED,
                    _("“%s” holds no debug contexts. Compile again, and let the program finish."), name);
  }
}

static void warn_of_losses(PvaReport *report, PopCbor *cbor, PopContextCounts counts, gboolean is_sound) {
  const char *name = pva_file_name(cbor->file);
  if (cbor->status == POP_CBOR_CUT_OFF)
    pva_report_warn(report,
                    _("“%s” is cut off after %s contexts, as a killed run leaves it. Shapes and types are shown as far "
                      "as it goes, but the names of files and calls come at its end. Let the program finish."),
                    name, pva_exact(PVA_UNIT_COUNT, counts.n_read).text);
  if (cbor->status == POP_CBOR_DAMAGED)
    pva_report_warn(report,
                    _("“%s” is damaged after %s contexts; the rest is left out. Copy it again, or compile again."),
                    name, pva_exact(PVA_UNIT_COUNT, counts.n_read).text);
  if (counts.n_left_out > 0)
    pva_report_warn(report, _("“%s” is damaged: contexts without a usable id are left out (%s of them)."), name,
                    pva_exact(PVA_UNIT_COUNT, counts.n_left_out).text);
  if (!is_sound)
    pva_report_warn(report, _("“%s” is damaged: chains of calls that loop, or are more than %d long, are cut short."),
                    name, PVA_MAX_NESTING);
}

static gpointer build(PvaReport *report, GError **error) {
  PvaFile *file = pop_profile(report)->debug_file;
  g_autoptr(PvaDebug) debug = pva_debug_new();
  g_autoptr(PopCbor) cbor = pop_cbor_new(file, 0, SCAN_BUFFER_BYTES, pva_report_cancellable(report));
  PopContextCounts counts = pop_scan_contexts(report, cbor, debug);
  if (!pva_file_check(file, error))
    return NULL;
  debug->is_cut_off = cbor->status == POP_CBOR_CUT_OFF || cbor->status == POP_CBOR_DAMAGED;
  if (counts.n_read == 0 || (cbor->status != POP_CBOR_OK && !debug->is_cut_off)) {
    fail(cbor, error);
    return NULL;
  }
  gboolean is_sound = pva_debug_finish(debug);
  if (pop_profile_db(report) &&
      !pop_debug_check_match(report, debug, pva_file_name(file), is_whole(cbor, counts), -1, error))
    return NULL;
  pop_complete_popart_contexts(debug);
  warn_of_losses(report, cbor, counts, is_sound);
  return g_steal_pointer(&debug);
}

/* Most callers go on without debug information and drop the error, so it is a warning too. */
PvaDebug *pop_load_debug(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"debug", build, pva_debug_serialize, (GDestroyNotify)pva_debug_free};
  GError *failure = NULL;
  PvaDebug *debug = pva_report_load_indexed(report, &part, &failure);
  if (debug)
    return debug;
  if (failure->domain == PVA_ERROR)
    pva_report_warn_of(report, failure);
  g_propagate_error(error, failure);
  return NULL;
}

/* Puts the text, or null when the string table is lost, in place of its index. */
static void resolve(const PvaDebug *debug, json_object *object, const char *key) {
  json_object *index = json_object_object_get(object, key);
  if (!json_object_is_type(index, json_type_int))
    return;
  guint64 n = json_object_get_uint64(index);
  const GArray *texts = debug->late_texts;
  json_object_object_add(object, key,
                         n < texts->len
                             ? json_object_new_string(pva_strings_get(debug->strings, g_array_index(texts, guint32, n)))
                             : NULL);
}

json_object *pop_read_context(PvaReport *report, guint32 context, GError **error) {
  const PvaDebug *debug = pva_report_debug(report, error);
  if (!debug)
    return NULL;
  PvaFile *file = pop_profile(report)->debug_file;
  g_autoptr(PopCbor) cbor = pop_cbor_new(file, pva_debug_get(debug, context).offset, CONTEXT_BUFFER_BYTES, NULL);
  guint budget = MAX_CONTEXT_VALUES;
  if (pop_cbor_next(cbor) != POP_TOKEN_MAP)
    pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
  g_autoptr(json_object) keys = pop_cbor_to_json(cbor, &budget);
  if (!pva_file_check(file, error) || (cbor->status != POP_CBOR_OK && !fail(cbor, error)))
    return NULL;
  resolve(debug, keys, "name");
  resolve(debug, json_object_object_get(keys, "location"), "fileName");
  resolve(debug, json_object_object_get(keys, "location"), "functionName");
  return g_steal_pointer(&keys);
}
