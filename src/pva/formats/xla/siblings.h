/* Where a dump's report stands among the modules, stages and memory spaces of its folder. */
#pragma once

#include "pva/formats/xla/dump.h"

/* Sets the report's path and title, lists its siblings and its module's stages, and says why it was chosen. */
void xla_describe_choice(PvaReport *report, const XlaChoice *choice);
