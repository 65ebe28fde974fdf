cli_sources += files('export.c')
