/* PopEF: blobs back to back, which hold an executable, its metadata and its weights. */
#pragma once

#include "pva/formats/executable/description.h"

/* Reads `description->file`, but none of its weights or images. */
gboolean exe_read_popef(ExeDescription *description, GError **error);
