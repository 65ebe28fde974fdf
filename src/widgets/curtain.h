/* Goes on showing its child's last picture for a moment, while the next is not worth painting. So a page appears whole
 * instead of piece by piece, and a slow layout and a full paint do not fall into one frame. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_CURTAIN (ts_curtain_get_type())
G_DECLARE_FINAL_TYPE(TsCurtain, ts_curtain, TS, CURTAIN, AdwBin)

/* This and the next do nothing outside a curtain. It stays down until no answer is awaited, or for a few frames. */
void ts_curtain_lower(GtkWidget *descendant);
/* Says that `descendant` will change again once it has been laid out. */
void ts_curtain_expect_change(GtkWidget *descendant);
/* Whether the last frame showed the child as it is to be. */
gboolean ts_curtain_is_open(TsCurtain *self);
/* What is on screen, also while a redraw is pending. NULL before the first frame. */
GskRenderNode *ts_curtain_get_picture(TsCurtain *self);
