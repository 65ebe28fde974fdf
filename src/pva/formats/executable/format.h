/* Compiled executables, and the folders in which the frameworks cache them. See docs/executables.md. */
#pragma once

#include "pva/formats/format.h"

extern const PvaFormat exe_format;
/* A folder whose executables are named by their hashes. PopART puts profiles there too, so it is tried before those. */
extern const PvaFormat exe_cache_format;
