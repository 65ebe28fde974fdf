/* XLA's texts as they arrive: from a terminal, a log, a mail, a word processor or a Python prompt. */
#pragma once

#include "pva/base/basics.h"

/* A copy as XLA wrote it. Every line ends in "\n" alone, a log's prefixes and no-break spaces become plain spaces,
 * typographic quotes become straight, and colour codes are dropped; lines and columns stay as they looked. A module
 * inside a string literal is unquoted. */
char *hlo_text_clean(const char *original);
