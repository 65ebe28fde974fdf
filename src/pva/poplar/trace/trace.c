#include "pva/poplar/trace/trace.h"

void pop_offer_trace(PvaReport *report) {
}
PvaTrace *pop_load_trace(PvaReport *report, GError **error) {
  return NULL;
}
PvaReport *pop_find_cache(const PvaPlace *place, GError **error) {
  return NULL;
}
