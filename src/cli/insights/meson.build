cli_sources += files('check-reports.c', 'check.c', 'diff.c', 'insights.c', 'story-output.c')
