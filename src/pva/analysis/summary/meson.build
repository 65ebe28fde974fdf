pva_sources += files('executable.c', 'summary.c')
