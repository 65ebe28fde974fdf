/* Chrome trace JSON with no module beside it: XLA's, PyTorch's, or any other. */
#pragma once

#include "pva/formats/format.h"

extern const PvaFormat chrome_format;
