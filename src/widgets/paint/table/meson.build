paint_sources += files('places.c', 'row.c', 'table-painter.c')
