cli_sources += files('listing.c', 'operations.c', 'program.c')
