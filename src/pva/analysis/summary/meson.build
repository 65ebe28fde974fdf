pva_sources += files('summary.c')
