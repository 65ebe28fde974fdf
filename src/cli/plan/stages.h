/* `plan --stages`. */
#pragma once

#include "cli/command.h"

/* `count` is a number, or "least". With `is_alone`, no change was asked for, so the plan's own keys are the split's. */
gboolean ts_cli_stages(TsCli *cli, const char *count, gboolean is_alone, GError **error);
