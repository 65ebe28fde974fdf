pva_sources += files('description.c', 'format.c', 'popef.c', 'report.c', 'tensorflow.c', 'tiles.c')
