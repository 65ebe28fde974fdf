cli_sources += files('export.c', 'tables.c')
