/* The *.xplane.pb of XLA's profiler, where no dump lies beside it. */
#pragma once

#include "pva/formats/format.h"

extern const PvaFormat xplane_format;
