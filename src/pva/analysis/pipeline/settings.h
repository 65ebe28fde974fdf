/* What to write in the user's framework to get a split. */
#pragma once

#include "pva/analysis/pipeline/split.h"

/* "PopTorch", "PopART", "TensorFlow", "Poplar" or "JAX"; NULL for any other, which has no settings. */
const char *pva_split_framework(const PvaSplit *split);
/* Code in the framework's language; NULL where there is no framework, or only one stage. */
char *pva_split_settings(const PvaSplit *split);
