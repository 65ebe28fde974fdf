/* The table of formats. */
#pragma once

#include "pva/formats/format.h"

/* In the order in which they are asked. Ends with NULL. */
extern const PvaFormat *const pva_formats[];

/* The format that recognises a file, or NULL. `role` may be NULL. */
const PvaFormat *pva_format_of(const char *path, PvaFileRole *role);
