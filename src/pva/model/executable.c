#include "pva/model/executable.h"

#include "pva/model/reader.h"

const PvaExecutable *pva_report_executable(const PvaReport *report) {
  return pva_report_reader(report)->get_executable ? pva_report_reader(report)->get_executable(report) : NULL;
}

const char *pva_host_role_key(PvaHostRole role) {
  static const char *const keys[] = {"input", "output", "weight"};
  return keys[role];
}
