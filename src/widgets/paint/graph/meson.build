paint_sources += files('boxes.c', 'graph-painter.c', 'key.c', 'lettering.c', 'lines.c', 'pen.c', 'pictures.c')
