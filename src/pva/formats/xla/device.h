/* What a dump says of the device that a module was compiled for. */
#pragma once

#include "pva/formats/xla/catalog.h"
#include "pva/model/overview.h"

/* Sets the target's type and architecture, and the device's kind, name, capacity and bandwidth, as far as known. */
void xla_describe_device(PvaOverview *overview, const PvaFolder *folder, const GPtrArray *catalog,
                         const XlaStage *stage, const HloModule *module);
