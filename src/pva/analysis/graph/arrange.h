/* Lays out a scene whose boxes and edges are listed. */
#pragma once

#include "pva/analysis/graph/scene.h"

/* Sets the boxes' areas and the edges' routes, and adds the lines and labels. */
gboolean pva_scene_arrange(PvaScene *scene, GCancellable *cancellable, GError **error);
