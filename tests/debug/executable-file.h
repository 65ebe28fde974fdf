/* Writes the parts of compiled executables. */
#pragma once

#include <glib.h>

/* A GC_EXE_3 without tables, whose tiles are those of an archive.a. */
GByteArray *pack_executable(GBytes *images);
