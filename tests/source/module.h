/* Small HLO modules whose source lines a test chooses. */
#pragma once

#include "support/support.h"

/* Writes `folder`/model.hlo, and returns its path. `calls` is a list such as "dot:3 tanh:4": each is an instruction on
 * a 4x4 matrix, made at that line of `file`. */
const char *test_module(const char *folder, const char *file, const char *calls);
/* Sets when a file was last written, in seconds from now. */
void test_set_age(const char *path, int seconds);
