/* XLA's dumps: a folder of modules and their stages, or one module's file. */
#pragma once

#include "pva/formats/format.h"

/* A folder opens the final graph of the module that took the most time, or else needs the most memory. */
extern const PvaFormat xla_format;
