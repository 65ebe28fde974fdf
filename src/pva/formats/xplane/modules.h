/* The modules that a profile holds, each of which opens as a dump's would. */
#pragma once

#include "pva/formats/events/xplane-contents.h"
#include "pva/formats/selector.h"
#include "pva/formats/xla/trace/capture.h"

/* Opens the one that the selector names, or else that took the most time. `file` is the capture's first, decompressed,
 * and `contents` are its own, with some module. */
PvaReport *xplane_open_module(const char *path, XlaCapture *capture, PvaFile *file, const XplaneContents *contents,
                              const PvaSelector *selector, GError **error);
/* What opens it. */
char *xplane_module_location(const char *path, const XplaneModule *module);
