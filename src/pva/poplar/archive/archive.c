#include "pva/poplar/archive/archive.h"

PvaReport *pop_find_archive(const PvaPlace *place, GError **error) {
  return NULL;
}
