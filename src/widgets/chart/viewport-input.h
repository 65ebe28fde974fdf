/* The wheel, drags, pinches, clicks and keys of every chart. */
#pragma once

#include "widgets/chart/viewport.h"

void ts_viewport_add_input(TsViewport *viewport);
