pva_sources += files('archive.c')
