cli_sources += files('summary.c')
