/* The JSON in an instruction's `backend_config`. Its members have moved between versions, so they are found by name. */
#pragma once

#include "pva/formats/xla/hlo/module.h"
#include "pva/io/json-file.h"

/* NULL when there is none, or it is not JSON. All the others take NULL. */
json_object *hlo_backend_config(const HloModule *module, const HloInstruction *instruction);
/* The first member of that name, at any depth; or NULL. */
json_object *hlo_config_find(json_object *config, const char *key);
/* Such a member as a number, which may be written as a string. */
gint64 hlo_config_number(json_object *config, const char *key, gint64 fallback);
/* Such a member as a list of numbers. Returns how many it has stored. */
guint hlo_config_list(json_object *config, const char *key, gint64 numbers[HLO_MAX_RANK]);
