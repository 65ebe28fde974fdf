/* The protocol buffer in which TensorFlow described an executable before it took up PopEF. */
#pragma once

#include "pva/formats/executable/description.h"

gboolean exe_read_tensorflow(ExeDescription *description, PvaFile *file, gint64 offset, gint64 end, GError **error);
