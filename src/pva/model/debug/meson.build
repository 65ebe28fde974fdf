pva_sources += files('build.c', 'debug.c', 'describe.c', 'framework.c')
