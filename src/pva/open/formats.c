#include "pva/open/formats.h"

#include "pva/formats/chrome/format.h"
#include "pva/formats/executable/format.h"
#include "pva/formats/poplar/debug/alone.h"
#include "pva/formats/poplar/format.h"
#include "pva/formats/xla/format.h"
#include "pva/formats/xplane/format.h"

const PvaFormat *const pva_formats[] = {&exe_cache_format,  &pop_format,       &xla_format,
                                        &xplane_format,     &chrome_format,    &exe_format,
                                        &pop_legacy_format, &pop_debug_format, NULL};

const PvaFormat *pva_format_of(const char *path, PvaFileRole *role) {
  for (const PvaFormat *const *format = pva_formats; *format; format++) {
    PvaFileRole found = (*format)->recognise(path);
    if (role)
      *role = found;
    if (found != PVA_ROLE_NONE)
      return *format;
  }
  return NULL;
}
