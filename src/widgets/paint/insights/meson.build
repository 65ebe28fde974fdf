paint_sources += files('story-painter.c')
