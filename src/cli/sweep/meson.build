cli_sources += files('list.c')
