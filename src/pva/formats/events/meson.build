pva_sources += files('log.c')
