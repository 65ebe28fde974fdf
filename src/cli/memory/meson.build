cli_sources += files('memory.c')
cli_sources += files('liveness.c')
