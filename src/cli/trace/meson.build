cli_sources += files('trace.c')
