cli_sources += files('program.c')
cli_sources += files('operations.c')
