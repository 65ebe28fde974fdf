#include "pva/poplar/debug/debug.h"

void pop_offer_debug(PvaReport *report) {
}
PvaDebug *pop_load_debug(PvaReport *report, GError **error) {
  return NULL;
}
struct json_object *pop_read_context(PvaReport *report, guint32 context, GError **error) {
  return NULL;
}
