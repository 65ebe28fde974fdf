cli_sources += files('verify.c')
