paint_sources += files('column-geometry.c', 'row.c', 'table-painter.c')
