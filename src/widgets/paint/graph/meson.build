paint_sources += files('boxes.c', 'graph-painter.c', 'key.c', 'lines.c', 'pictures.c', 'scaled-text.c')
