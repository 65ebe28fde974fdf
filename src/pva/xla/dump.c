#include "pva/xla/dump.h"

PvaReport *xla_find_file(const PvaPlace *place, GError **error) {
  return NULL;
}
PvaReport *xla_find_dump(const PvaPlace *place, GError **error) {
  return NULL;
}
