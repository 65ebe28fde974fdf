pva_sources += files('format.c', 'pytorch.c')
