cli_sources += files('insights.c')
cli_sources += files('diff.c')
cli_sources += files('check.c')
