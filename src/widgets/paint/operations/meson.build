paint_sources += files('pictures.c')
