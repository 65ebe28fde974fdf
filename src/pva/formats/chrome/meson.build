pva_sources += files('json-scanner.c', 'parse.c')
