pva_sources += files('format.c', 'modules.c')
