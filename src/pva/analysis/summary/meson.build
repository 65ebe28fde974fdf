pva_sources += files('executable.c', 'recording.c', 'summary.c')
