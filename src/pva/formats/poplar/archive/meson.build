pva_sources += files('archive.c', 'images.c')
