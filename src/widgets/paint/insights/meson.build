paint_sources += files('pictures.c', 'story-painter.c')
