pva_sources += files('dump.c')
