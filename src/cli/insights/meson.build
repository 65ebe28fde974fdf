cli_sources += files('check.c', 'diff.c', 'insights.c', 'telling.c')
