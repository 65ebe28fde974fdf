pva_sources += files('trace.c')
