/* XLA's dumps: a folder of modules and their stages, or one module's file. */
#pragma once

#include "pva/formats/format.h"

/* A folder opens the final graph of its largest module. */
extern const PvaFormat xla_format;
