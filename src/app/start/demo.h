/* The demo: a synthetic report, generated into the cache folder on first use. */
#pragma once

#include <gio/gio.h>

/* Returns its folder. Blocks. */
char *ts_demo_prepare(GCancellable *cancellable, GError **error);
