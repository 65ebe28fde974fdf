paint_sources += files('boxes.c', 'graph-painter.c', 'color-key.c', 'edges.c', 'scaled-text.c')
