pva_sources += files('debug.c')
