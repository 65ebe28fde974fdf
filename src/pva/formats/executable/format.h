/* Compiled executables, and the folders in which the frameworks cache them. See docs/executables.md. */
#pragma once

#include "pva/formats/format.h"

extern const PvaFormat exe_format;
