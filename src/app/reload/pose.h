/* How a page's widgets are set, so that a new page can be set alike. It holds no widget. A widget is recognised by its
 * type, its label and how many like it come before, so pages need do nothing for it. */
#pragma once

#include <gtk/gtk.h>

typedef enum {
  TS_POSE_CONTROLS, /* choices, searches, tabs, splitters and sort orders, which decide what is shown */
  TS_POSE_RANGES,   /* zoom and scroll, which need that to be there */
} TsPoseLayer;

typedef GHashTable TsPose;

/* Release it with g_hash_table_unref(). */
TsPose *ts_pose_take(GtkWidget *page);
/* Returns whether anything changed. */
gboolean ts_pose_apply(TsPose *pose, GtkWidget *page, TsPoseLayer layer);
